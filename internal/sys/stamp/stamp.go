// Package stamp tells whether files changed without reading them. Every cache in tkg is keyed by
// these stamps, so the one hard case, a change too recent for the clock to show, is handled once.
package stamp

import (
	"slices"
	"time"

	"github.com/terraphim/tkg/internal/sys/parallel"
	"github.com/terraphim/tkg/internal/sys/safefile"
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
	// Linked marks a file that has other names, through which it can change with no event in its folder.
	Linked bool
}

// Of describes path, following symlinks.
func Of(path string) Info { return at(workingDir, path, 0, time.Now()) }

// Since describes path as Of does, but is Unsure of any change at or after start. It is for a
// stamp that has to be taken after the read.
func Since(path string, start time.Time) Info { return at(workingDir, path, 0, start) }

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
	parallel.Ranges(len(paths), 512, func(_, i, to int) {
		for neighbours := range slices.Chunk(paths[i:to], 64) {
			near := safefile.OpenNear(root, neighbours)
			for _, path := range neighbours {
				dir, name := near.Locate(path)
				found(i, at(dir, name, noFollow, now))
				i++
			}
			near.Close()
		}
	})
}
