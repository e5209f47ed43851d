//go:build unix

package safefile

import (
	"io"
	"strings"

	"golang.org/x/sys/unix"
)

// Near reaches some neighbouring files from the deepest folder that they share. That spares the kernel
// most of each path, and threads do not contend for one descriptor.
type Near struct {
	root, shared string
	fd           int // -1 if the folder cannot be opened
}

// OpenNear takes slash-separated paths from root. The result must be closed.
func OpenNear(root string, paths []string) Near {
	near := Near{root: root, fd: -1}
	if len(paths) < 2 {
		return near
	}
	near.shared = folderOf(paths[0])
	for _, path := range paths[1:] {
		for !strings.HasPrefix(path, near.shared) {
			near.shared = folderOf(near.shared[:len(near.shared)-1])
		}
	}
	if fd, err := unix.Open(root+"/"+near.shared, folderHandle|unix.O_DIRECTORY|unix.O_CLOEXEC, 0); err == nil {
		near.fd = fd
	}
	return near
}

// folderOf keeps the last slash.
func folderOf(path string) string { return path[:strings.LastIndexByte(path, '/')+1] }

// Locate returns, for one of the paths, a folder's descriptor and the path from there.
func (n Near) Locate(path string) (dir int, name string) {
	if n.fd < 0 {
		return unix.AT_FDCWD, n.root + "/" + path
	}
	return n.fd, path[len(n.shared):]
}

// OpenRegular is the function of that name, for one of the paths.
func (n Near) OpenRegular(path string) (file io.ReadCloser, size int64, err error) {
	return openRegularAt(n.Locate(path))
}

// Close releases the folder.
func (n Near) Close() {
	if n.fd >= 0 {
		_ = unix.Close(n.fd)
	}
}
