package safefile

import "golang.org/x/sys/unix"

// folderHandle opens a folder only to reach what is in it, which costs less than to open it for reading.
const folderHandle = unix.O_PATH
