//go:build unix

package stamp

import (
	"encoding/binary"
	"errors"
	"io/fs"
	"time"

	"github.com/zeebo/xxh3"
	"golang.org/x/sys/unix"
)

const (
	workingDir = unix.AT_FDCWD
	noFollow   = unix.AT_SYMLINK_NOFOLLOW
	// File times come from a clock that ticks every 10 ms at the slowest, or from one in whole
	// seconds, or in pairs of them on FAT.
	fineTick   = 15 * time.Millisecond
	coarseTick = 2 * time.Second
)

func at(dirFD int, path string, flags int, now time.Time) Info {
	var stat unix.Stat_t
	if err := unix.Fstatat(dirFD, path, &stat, flags); err != nil {
		return Info{Stamp: Absent, Denied: errors.Is(err, fs.ErrPermission)}
	}
	info := Info{Size: stat.Size, Kind: Other}
	switch stat.Mode & unix.S_IFMT {
	case unix.S_IFREG:
		info.Kind, info.Linked = Regular, stat.Nlink > 1
	case unix.S_IFDIR:
		info.Kind = Dir
	}
	tick := fineTick
	if stat.Ctim.Nsec == 0 {
		tick = coarseTick
	}
	// A change time far ahead of our clock comes from another machine's, and still shows changes.
	if age := time.Duration(now.UnixNano() - stat.Ctim.Nano()); age < tick && age > -time.Minute {
		return info
	}
	var fields [32]byte
	binary.LittleEndian.PutUint64(fields[0:], uint64(stat.Size))
	binary.LittleEndian.PutUint64(fields[8:], uint64(stat.Mtim.Nano()))
	binary.LittleEndian.PutUint64(fields[16:], uint64(stat.Ctim.Nano()))
	binary.LittleEndian.PutUint64(fields[24:], stat.Ino)
	info.Stamp = Stamp(xxh3.Hash(fields[:]) | 2) // never Unsure or Absent
	return info
}
