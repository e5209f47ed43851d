//go:build unix

package safefile

import (
	"cmp"
	"errors"
	"io"
	"io/fs"
	"os"
	"slices"
	"syscall"

	"golang.org/x/sys/unix"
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
	file, size, err := openRegular(unix.AT_FDCWD, path, 0)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	if size > limit {
		return nil, &fs.PathError{Op: "read", Path: path, Err: tooLarge(limit)}
	}
	buf = slices.Grow(buf[:0], int(size))
	n, err := io.ReadFull(file, buf[:size])
	if IsSystemError(err) { // any other says only that the file has shrunk
		return nil, &fs.PathError{Op: "read", Path: path, Err: err}
	}
	return buf[:n], nil
}

// OpenRegular opens a regular file for reading. A symlink does not count as one.
func OpenRegular(path string) (file io.ReadCloser, size int64, err error) {
	return openRegularAt(unix.AT_FDCWD, path)
}

func openRegularAt(dir int, path string) (file io.ReadCloser, size int64, err error) {
	file, size, err = openRegular(dir, path, syscall.O_NOFOLLOW)
	if errors.Is(err, syscall.ELOOP) || errors.Is(err, syscall.ENXIO) { // a symlink, or a socket
		err = &fs.PathError{Op: "read", Path: path, Err: ErrNotRegular}
	}
	return file, size, err
}

// descriptor is an open file. An os.File would add five system calls to each.
type descriptor int

func openRegular(dir int, path string, flags int) (descriptor, int64, error) {
	fd, err := unix.Openat(dir, path, syscall.O_RDONLY|syscall.O_CLOEXEC|noWait|flags, 0)
	if errors.Is(err, syscall.ENOTDIR) { // nothing exists under a file
		err = syscall.ENOENT
	}
	if err != nil {
		return -1, 0, &fs.PathError{Op: "read", Path: path, Err: err}
	}
	var stat syscall.Stat_t
	err = syscall.Fstat(fd, &stat)
	if err == nil && stat.Mode&syscall.S_IFMT == syscall.S_IFREG {
		return descriptor(fd), stat.Size, nil
	}
	_ = syscall.Close(fd)
	return -1, 0, &fs.PathError{Op: "read", Path: path, Err: cmp.Or(err, ErrNotRegular)}
}

func (d descriptor) Read(buf []byte) (int, error) {
	for {
		switch n, err := syscall.Read(int(d), buf); {
		case errors.Is(err, syscall.EINTR):
		case err != nil:
			return 0, err
		case n == 0 && len(buf) > 0:
			return 0, io.EOF
		default:
			return n, nil
		}
	}
}

func (d descriptor) Close() error { return syscall.Close(int(d)) }
