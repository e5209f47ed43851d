// Package statefile keeps records of passing events, private to the user. It never waits for the
// disk, since an agent is waiting for it.
package statefile

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/terraphim/tkg/internal/sys/safefile"
	"github.com/terraphim/tkg/internal/sys/stamp"
)

// Write replaces the file's text.
func Write(path, text string) error { return write(path, os.O_TRUNC, text) }

// Append adds to the file in one write, so that processes do not mix their lines.
func Append(path, text string) error { return write(path, os.O_APPEND, text) }

// Overwrite is Write for a text that may end in spaces. It pads the text to the file's length, since some file
// systems start for the disk as soon as a file is emptied or replaced.
func Overwrite(path, text string) error {
	return write(path, 0, text+strings.Repeat(" ", max(0, int(stamp.Of(path).Size)-len(text))))
}

func write(path string, mode int, text string) error {
	mode |= os.O_WRONLY | os.O_CREATE
	file, err := safefile.OpenFile(path, mode, 0o600)
	if errors.Is(err, fs.ErrNotExist) {
		_ = os.MkdirAll(filepath.Dir(path), 0o700) // the open reports a failure
		file, err = safefile.OpenFile(path, mode, 0o600)
	}
	if err != nil {
		return err
	}
	_, err = file.WriteString(text)
	return errors.Join(err, file.Close())
}

// ModTime is zero if there is no such file.
func ModTime(path string) time.Time {
	info, err := os.Stat(path)
	if err != nil {
		return time.Time{}
	}
	return info.ModTime()
}
