package discard

import (
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/terraphim/tkg/internal/sys/safefile"
)

// The limits of the store. Older copies go to make room, but never one from the last day.
const (
	CopyLife     = 7 * 24 * time.Hour
	MaxStoreSize = 512 << 20
	leastLife    = 24 * time.Hour
)

const (
	copySuffix = ".tar"
	lockWait   = 2 * time.Second
)

// Store is the folder that holds the copies. Only its user can read it.
type Store string

// IsEmpty reports whether the line destroys nothing that needs a copy.
func (r *Review) IsEmpty() bool { return len(r.doomed.members) == 0 && r.unkept == nil }

// Save keeps what the reviewed line would destroy, if anything. about gives its command and folder.
func (r *Review) Save(store Store, about Copy) error {
	_, err := store.save(&r.doomed, about)
	return cmp.Or(r.unkept, err)
}

func (s Store) save(c *contents, about Copy) (id string, err error) {
	if len(c.members) == 0 {
		return "", nil
	}
	about.Time = time.Now()
	id, data, err := c.encode(about)
	if err != nil {
		return "", err
	}
	unlock, err := safefile.Lock(filepath.Join(string(s), "lock"), lockWait)
	if err != nil {
		return "", err
	}
	defer unlock()
	safefile.RemoveLeftovers(string(s), func(name string) bool { return strings.HasSuffix(name, copySuffix) })
	if !s.makeRoom(int64(len(data))) {
		return "", fmt.Errorf("the last day's copies fill the %d MiB of %s", MaxStoreSize>>20, s)
	}
	_, err = safefile.Write(s.path(id), data, 0o600)
	return id, err
}

// Expire removes the copies that have had their time.
func (s Store) Expire() { s.makeRoom(0) }

func (s Store) makeRoom(needed int64) (fits bool) {
	files := s.files()
	for _, file := range files {
		needed += file.Size()
	}
	for _, file := range slices.Backward(files) {
		age := time.Since(file.ModTime())
		if age < leastLife || age < CopyLife && needed <= MaxStoreSize {
			break
		}
		if err := os.Remove(filepath.Join(string(s), file.Name())); err == nil {
			needed -= file.Size()
		}
	}
	return needed <= MaxStoreSize
}

// files returns the copies, newest first.
func (s Store) files() (files []fs.FileInfo) {
	entries, _ := os.ReadDir(string(s))
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && strings.HasSuffix(entry.Name(), copySuffix) {
			files = append(files, info)
		}
	}
	slices.SortFunc(files, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	return files
}

func (s Store) path(id string) string { return filepath.Join(string(s), id+copySuffix) }

// List returns the copies, newest first, and the faults of those that cannot be read.
func (s Store) List() (copies []Copy, faults []error) {
	for _, file := range s.files() {
		if about, _, err := readCopy(filepath.Join(string(s), file.Name()), false); err != nil {
			faults = append(faults, err)
		} else {
			copies = append(copies, about)
		}
	}
	slices.SortStableFunc(copies, func(a, b Copy) int { return b.Time.Compare(a.Time) })
	return copies, faults
}

// find returns the path of the one copy whose id starts with prefix.
func (s Store) find(prefix string) (string, error) {
	isOther := func(file fs.FileInfo) bool { return !strings.HasPrefix(file.Name(), prefix) }
	files := slices.DeleteFunc(s.files(), isOther)
	switch len(files) {
	case 0:
		return "", fmt.Errorf("no copy has the id %q; `tkg restore` lists them", prefix)
	case 1:
		return filepath.Join(string(s), files[0].Name()), nil
	}
	return "", fmt.Errorf("%d copies have an id that starts with %q; give more of it", len(files), prefix)
}
