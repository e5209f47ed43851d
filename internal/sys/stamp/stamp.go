// Package stamp tells whether files changed without reading them. Every cache in tkg is keyed by
// these stamps, so the one hard case, a change too recent for the clock to show, is handled once.
package stamp

import (
	"encoding/binary"
	"errors"
	"io/fs"
	"strings"
	"time"

	"github.com/zeebo/xxh3"
	"golang.org/x/sys/unix"

	"github.com/terraphim/tkg/internal/sys/parallel"
)

// Stamp stands for one version of a file: its size, times and inode.
type Stamp uint64

const (
	// Unsure marks a file changed so recently that another change might leave its times as they are.
	Unsure Stamp = 0
	// Absent marks a path where nothing can be found.
	Absent Stamp = 1
)

// Same reports whether both stamps surely stand for the same content.
func (s Stamp) Same(other Stamp) bool { return s == other && s != Unsure }

// Kind is what a path names.
type Kind uint8

// The kinds. Other covers symlinks, FIFOs and devices.
const (
	Missing Kind = iota
	Regular
	Dir
	Other
)

// Info describes a path. Take it before reading the file.
type Info struct {
	Stamp Stamp
	Size  int64
	Kind  Kind
	// Denied marks a path that is Missing only because a folder on the way may not be entered.
	Denied bool
}

// Of describes path, following symlinks.
func Of(path string) Info { return at(unix.AT_FDCWD, path, 0, time.Now()) }

// Since describes path as Of does, but is Unsure of any change at or after start. It is for a
// stamp that has to be taken after the read.
func Since(path string, start time.Time) Info { return at(unix.AT_FDCWD, path, 0, start) }

// All describes paths, which are slash-separated and relative to root, in parallel and without
// following a final symlink. It is fastest when they are sorted.
func All(root string, paths []string) []Info {
	infos := make([]Info, len(paths))
	Each(root, paths, func(i int, info Info) { infos[i] = info })
	return infos
}

// Each is All for callers that keep the results in a shape of their own. It calls found concurrently.
func Each(root string, paths []string, found func(i int, info Info)) {
	now := time.Now()
	rootFD, err := openDir(unix.AT_FDCWD, root)
	if err == nil {
		defer closeDir(rootFD)
	}
	parallel.Ranges(len(paths), 512, func(_, from, to int) {
		for from < to {
			dir := paths[from][:strings.LastIndexByte(paths[from], '/')+1]
			end := from + 1
			for end < to && strings.HasPrefix(paths[end], dir) && strings.IndexByte(paths[end][len(dir):], '/') < 0 {
				end++
			}
			// Opening the folder spares the kernel walking down to it for each file.
			dirFD, skip := rootFD, 0
			if end-from >= worthOpening && dir != "" {
				if fd, err := openDir(rootFD, dir); err == nil {
					dirFD, skip = fd, len(dir)
				}
			}
			for ; from < end; from++ {
				found(from, at(dirFD, paths[from][skip:], unix.AT_SYMLINK_NOFOLLOW, now))
			}
			if skip > 0 {
				closeDir(dirFD)
			}
		}
	})
}

const (
	worthOpening = 6
	// File times come from a clock that ticks every 10 ms at the slowest, or from one in whole
	// seconds, or in pairs of them on FAT.
	fineTick   = 15 * time.Millisecond
	coarseTick = 2 * time.Second
)

func openDir(dirFD int, path string) (int, error) {
	return unix.Openat(dirFD, path, unix.O_RDONLY|unix.O_DIRECTORY|unix.O_CLOEXEC, 0)
}

func closeDir(fd int) { _ = unix.Close(fd) }

func at(dirFD int, path string, flags int, now time.Time) Info {
	var stat unix.Stat_t
	if err := unix.Fstatat(dirFD, path, &stat, flags); err != nil {
		return Info{Stamp: Absent, Denied: errors.Is(err, fs.ErrPermission)}
	}
	info := Info{Size: stat.Size, Kind: Other}
	switch stat.Mode & unix.S_IFMT {
	case unix.S_IFREG:
		info.Kind = Regular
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
