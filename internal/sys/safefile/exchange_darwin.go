package safefile

import (
	"os"

	"golang.org/x/sys/unix"
)

// exchange swaps two files at once, or returns errors.ErrUnsupported.
func exchange(a, b string) error {
	return os.NewSyscallError("rename "+b, unix.RenamexNp(a, b, unix.RENAME_SWAP))
}

// isOpenForWriting cannot be told on this system.
func isOpenForWriting(string) bool { return false }
