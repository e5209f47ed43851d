package safefile

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"
	"github.com/google/renameio/v2"
)

// ErrOutside marks a path that a symlink or ".." takes out of the folder it must stay in.
var ErrOutside = errors.New("leads outside the project")

// Write replaces path with data, durably and all at once, creating folders as needed. It reports
// false and touches nothing when the file already holds data. An existing file keeps its
// permissions; a new one gets perm. A symlink at path is replaced, not followed.
func Write(path string, data []byte, perm fs.FileMode) (changed bool, err error) {
	if old, err := Read(path, int64(len(data))); err == nil && bytes.Equal(old, data) {
		return false, nil
	}
	dir := filepath.Dir(path)
	if err := os.MkdirAll(dir, perm|(perm&0o444)>>2); err != nil {
		return false, err
	}
	if err := renameio.WriteFile(path, data, perm, renameio.WithTempDir(dir)); err != nil {
		return false, fmt.Errorf("write %s: %w", path, err)
	}
	syncFolder(dir)
	return true, nil
}

func syncFolder(dir string) {
	if folder, err := os.Open(dir); err == nil {
		_ = folder.Sync() // some file systems cannot sync a folder; the file is whole either way
		_ = folder.Close()
	}
}

// RemoveLeftovers deletes the temporary files that a killed Write left in dir, for the file names
// that ours accepts. Call it while holding the lock that their writers take.
func RemoveLeftovers(dir string, ours func(name string) bool) {
	const fewestDigits = 12 // of the random number that follows the name
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		rest, hidden := strings.CutPrefix(entry.Name(), ".")
		name := strings.TrimRight(rest, "0123456789")
		if hidden && len(rest)-len(name) >= fewestDigits && entry.Type().IsRegular() && ours(name) {
			_ = os.Remove(filepath.Join(dir, entry.Name()))
		}
	}
}

// Lock takes an exclusive lock on the file at path, waiting at most wait. The kernel releases it
// if the process dies, so a lock is never stale.
func Lock(path string, wait time.Duration) (func(), error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return nil, err
	}
	return acquire(flock.New(path, flock.SetFlag(os.O_CREATE|os.O_RDONLY|noWait)), wait)
}

// LockFolder is Lock on a folder that exists. It leaves no file behind.
func LockFolder(dir string, wait time.Duration) (func(), error) {
	return acquire(flock.New(dir, flock.SetFlag(os.O_RDONLY|folderOnly)), wait)
}

func acquire(lock *flock.Flock, wait time.Duration) (func(), error) {
	path := lock.Path()
	unlock := func() { _ = lock.Unlock() }
	locked, err := lock.TryLock()
	if err == nil && !locked {
		// Waiters sleep in the kernel. Polling would take the processor from the holder.
		result, gaveUp := make(chan error), make(chan struct{})
		go func() {
			select {
			case result <- lock.Lock():
			case <-gaveUp:
				unlock()
			}
		}()
		select {
		case err = <-result:
		case <-time.After(wait):
			close(gaveUp)
			return nil, fmt.Errorf("another tkg has held %s for %s; try again when it is done", path, wait)
		}
	}
	if err != nil {
		return nil, fmt.Errorf("lock %s: %w", path, err)
	}
	return unlock, nil
}

// Inside resolves the symlinks in path, which need not exist yet, and returns the real path if it
// lies in root. A cloned repository may hold symlinks that point anywhere.
func Inside(root, path string) (string, error) {
	realRoot, err := resolve(root)
	if err != nil {
		return "", err
	}
	realPath, err := resolve(path)
	if err != nil {
		return "", err
	}
	if rel, err := filepath.Rel(realRoot, realPath); err != nil || !filepath.IsLocal(rel) {
		return "", fmt.Errorf("%s %w", path, ErrOutside)
	}
	return realPath, nil
}

// Real returns the absolute path, free of symlinks, of something that exists.
func Real(path string) (string, error) {
	path, err := filepath.Abs(path)
	if err == nil {
		_, err = os.Stat(path) // unlike EvalSymlinks, it names the path of a symlink loop
	}
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(path)
}

func resolve(path string) (string, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	resolved, err := Real(path)
	if !errors.Is(err, fs.ErrNotExist) {
		return resolved, err
	}
	if _, err := os.Readlink(path); err == nil { // anything else has only just been made
		return "", fmt.Errorf("%s is a broken symlink; remove it or restore its target", path)
	}
	parent, err := resolve(filepath.Dir(path))
	return filepath.Join(parent, filepath.Base(path)), err
}

// Within reports whether path is dir or lies in it. Both are clean, and are compared as text.
func Within(dir, path string) bool {
	rest, found := strings.CutPrefix(path, dir)
	return found && dir != "" && (rest == "" || rest[0] == '/' || dir[len(dir)-1] == '/')
}
