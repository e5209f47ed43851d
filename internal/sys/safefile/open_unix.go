//go:build unix

package safefile

import (
	"errors"
	"io/fs"
	"os"
	"slices"
	"syscall"
)

// These flags keep a FIFO from hanging an open.
const (
	noWait     = syscall.O_NONBLOCK
	folderOnly = syscall.O_DIRECTORY
)

// OpenFile is os.OpenFile, but does not wait for the other end of a FIFO.
func OpenFile(path string, flag int, perm fs.FileMode) (*os.File, error) {
	return os.OpenFile(path, flag|noWait, perm)
}

// OpenFolder opens dir for listing, and fails at once on anything that is not a folder.
func OpenFolder(dir string) (*os.File, error) { return os.OpenFile(dir, os.O_RDONLY|folderOnly, 0) }

// IsAbsent reports whether err says that nothing is at a path, as when it leads through a file.
func IsAbsent(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
}

// IsSystemError reports whether the system refused a call, which says nothing of a file's content.
func IsSystemError(err error) bool {
	_, refused := errors.AsType[syscall.Errno](err)
	return refused
}

// ReadInto is Read using buf's memory when it is large enough.
func ReadInto(buf []byte, path string, limit int64) ([]byte, error) {
	// O_NONBLOCK keeps a FIFO from hanging the open. os.Open would add five system calls a file.
	fd, err := syscall.Open(path, syscall.O_RDONLY|syscall.O_NONBLOCK|syscall.O_CLOEXEC, 0)
	if err == nil {
		buf, err = readRegular(buf, fd, limit)
		_ = syscall.Close(fd)
	} else if errors.Is(err, syscall.ENOTDIR) { // nothing exists under a file
		err = syscall.ENOENT
	}
	if err != nil {
		return nil, &fs.PathError{Op: "read", Path: path, Err: err}
	}
	return buf, nil
}

func readRegular(buf []byte, fd int, limit int64) ([]byte, error) {
	var stat syscall.Stat_t
	if err := syscall.Fstat(fd, &stat); err != nil {
		return nil, err
	}
	if stat.Mode&syscall.S_IFMT != syscall.S_IFREG {
		return nil, ErrNotRegular
	}
	if stat.Size > limit {
		return nil, tooLarge(limit)
	}
	buf = slices.Grow(buf[:0], int(stat.Size))
	for len(buf) < int(stat.Size) {
		n, err := syscall.Read(fd, buf[len(buf):stat.Size])
		switch {
		case errors.Is(err, syscall.EINTR):
		case err != nil:
			return nil, err
		case n == 0:
			return buf, nil
		default:
			buf = buf[:len(buf)+n]
		}
	}
	return buf, nil
}
