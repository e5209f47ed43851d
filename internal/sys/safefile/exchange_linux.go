package safefile

import (
	"errors"
	"os"

	"golang.org/x/sys/unix"
)

// exchange swaps two files at once, or returns errors.ErrUnsupported.
func exchange(a, b string) error {
	err := unix.Renameat2(unix.AT_FDCWD, a, unix.AT_FDCWD, b, unix.RENAME_EXCHANGE)
	if errors.Is(err, unix.EINVAL) || errors.Is(err, unix.EPERM) { // from a file system, or a container's filter
		return errors.ErrUnsupported
	}
	return os.NewSyscallError("rename "+b, err)
}

// isOpenForWriting asks for a read lease, which the kernel refuses while any process could still write.
func isOpenForWriting(path string) bool {
	file, err := Open(path)
	if err != nil {
		return false
	}
	defer file.Close() // which ends the lease
	_, err = unix.FcntlInt(file.Fd(), unix.F_SETLEASE, unix.F_RDLCK)
	return errors.Is(err, unix.EAGAIN)
}
