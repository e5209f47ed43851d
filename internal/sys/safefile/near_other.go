//go:build unix && !linux

package safefile

import "golang.org/x/sys/unix"

const folderHandle = unix.O_RDONLY
