//go:build unix

// Package socket places Unix sockets where only the user can reach them.
package socket

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"github.com/zeebo/xxh3"
)

// maxPath fits sun_path on every system.
const maxPath = 103

// Path is that of the socket name in dir, unless that lies too deep for a socket.
func Path(dir, name string) string {
	path := filepath.Join(dir, name)
	if len(path) <= maxPath {
		return path
	}
	return fmt.Sprintf("/tmp/tkg-%d/%016x", os.Getuid(), xxh3.HashString(path))
}

// CheckPrivate makes sure that nobody else can reach, or have made, a socket in dir.
func CheckPrivate(dir string) error {
	info, err := os.Lstat(dir)
	if err != nil {
		return err
	}
	stat, ok := info.Sys().(*syscall.Stat_t)
	if !ok || int(stat.Uid) != os.Getuid() || !info.IsDir() || info.Mode().Perm()&0o077 != 0 {
		return fmt.Errorf("%s is not a folder that only you can use; remove it", dir)
	}
	return nil
}

// NobodyListens reports whether a dial failed for want of a server.
func NobodyListens(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ECONNREFUSED)
}
