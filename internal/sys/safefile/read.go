// Package safefile is how tkg touches files that matter: bounded reads that cannot hang, writes
// that are whole or absent, and locks that die with their process.
package safefile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
)

var (
	// ErrTooLarge marks input past its limit.
	ErrTooLarge = errors.New("too large")
	// ErrNotRegular marks a folder, FIFO or device where a file was expected.
	ErrNotRegular = errors.New("not a regular file")
)

// Open is os.Open, but does not wait for a FIFO's writer.
func Open(path string) (*os.File, error) { return OpenFile(path, os.O_RDONLY, 0) }

// Exists reports whether anything is at path, even a broken symlink.
func Exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// Resolve follows the symlinks in as much of an absolute path as exists.
func Resolve(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	at := strings.LastIndexByte(path, '/')
	if at <= 0 {
		return filepath.Clean(path)
	}
	return filepath.Join(Resolve(path[:at]), path[at+1:])
}

// Read returns a regular file of at most limit bytes.
func Read(path string, limit int64) ([]byte, error) { return ReadInto(nil, path, limit) }

// ReadAll drains a stream, such as standard input, of at most limit bytes.
func ReadAll(r io.Reader, limit int64) ([]byte, error) {
	var buf bytes.Buffer
	if file, ok := r.(*os.File); ok {
		if info, err := file.Stat(); err == nil {
			buf.Grow(int(min(info.Size(), limit)) + bytes.MinRead)
		}
	}
	if _, err := buf.ReadFrom(io.LimitReader(r, limit+1)); err != nil {
		return nil, err
	}
	if int64(buf.Len()) > limit {
		return nil, tooLarge(limit)
	}
	return buf.Bytes(), nil
}

func tooLarge(limit int64) error {
	if limit >= 1<<20 {
		return fmt.Errorf("%w: the limit is %d MiB", ErrTooLarge, limit>>20)
	}
	return fmt.Errorf("%w: the limit is %d KiB", ErrTooLarge, limit>>10)
}

// Names lists a folder in no order, which for a large one is much faster than os.ReadDir. One that
// does not exist is empty.
func Names(dir string) ([]string, error) {
	folder, err := OpenFolder(dir)
	if IsAbsent(err) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	defer func() { _ = folder.Close() }()
	return folder.Readdirnames(-1)
}
