package safefile

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/google/renameio/v2"
)

// ErrChanged says that someone saved a file while tkg was changing it, and that their save stands.
var ErrChanged = errors.New("was saved while tkg was changing it; run this again")

// closeWait is how long a program that has just opened a file for writing may take to close it.
const closeWait = 2 * time.Second

// Replace is Write for a file that people edit, and that held old when it was read. A check before the
// rename would leave a moment in which a save is lost. So it swaps the two files, looks at what it has
// taken out, and swaps back if that is not old.
func Replace(path string, old, data []byte) error {
	changed := fmt.Errorf("%s %w", path, ErrChanged)
	dir := filepath.Dir(path)
	fresh, err := renameio.NewPendingFile(path, renameio.WithTempDir(dir), renameio.WithExistingPermissions())
	if err != nil {
		return err
	}
	aside := fresh.Name()
	defer os.Remove(aside)
	_, err = fresh.Write(data)
	if err := errors.Join(err, fresh.Sync(), fresh.Close()); err != nil {
		return fmt.Errorf("write %s: %w", path, err)
	}
	if !holds(path, old) {
		return changed
	}
	err = exchange(aside, path)
	switch {
	case errors.Is(err, errors.ErrUnsupported):
		err = os.Rename(aside, path)
		syncFolder(dir)
		return err
	case err != nil:
		return err
	}
	syncFolder(dir)
	if !isOpenForWriting(aside) && holds(aside, old) {
		return nil
	}
	if err := exchange(aside, path); err != nil {
		return errors.Join(err, keep(aside, path))
	}
	return cmp.Or(rescue(aside, path, data), changed)
}

func holds(path string, data []byte) bool {
	now, err := Read(path, int64(len(data)))
	return err == nil && bytes.Equal(now, data)
}

// rescue keeps a second save, which reached tkg's version in the moment that it stood at path.
func rescue(aside, path string, written []byte) error {
	for start := time.Now(); isOpenForWriting(aside) && time.Since(start) < closeWait; {
		time.Sleep(time.Millisecond)
	}
	now, err := os.ReadFile(aside)
	added, onlyAdded := bytes.CutPrefix(now, written)
	switch {
	case err != nil || !onlyAdded:
		return keep(aside, path)
	case len(added) == 0:
		return nil
	}
	file, err := OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
	if err == nil {
		_, err = file.Write(added)
		err = errors.Join(err, file.Close())
	}
	if err != nil {
		return keep(aside, path)
	}
	return nil
}

// keep gives a save that cannot go back a name of its own. It always returns an error, which says where.
func keep(aside, path string) error {
	kept := fmt.Sprintf("%s.saved-%d", path, time.Now().UnixNano())
	if err := os.Rename(aside, kept); err != nil {
		return err
	}
	return fmt.Errorf("%s was saved twice while tkg was changing it; one save is in %s, for you to merge", path, kept)
}
