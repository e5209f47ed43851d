package index

import (
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/edsrzf/mmap-go"

	"github.com/terraphim/tkg/internal/sys/cachefile"
	"github.com/terraphim/tkg/internal/sys/project"
	"github.com/terraphim/tkg/internal/sys/safefile"
)

const (
	segmentSuffix = ".seg"
	// ownerFile names the tree that a cache folder is about, so that it can go when the tree does.
	ownerFile = "tree"
	// writeSize keeps the kernel from caching a segment in huge pieces, all of which a query would map.
	writeSize = 32 << 10
	// abandonedAfter is the age at which a temporary file must be one whose writer died.
	abandonedAfter = time.Hour
)

// segmentFile is a segment's place on disk.
type segmentFile struct {
	path   string
	info   fs.FileInfo
	mapped mmap.MMap
}

func segmentDir(root string) string { return filepath.Join(project.CacheDir(root), "index") }

// loadSegments maps the segments of root's index in name order, and removes those it cannot use.
func loadSegments(root string) []*segment {
	dir := segmentDir(root)
	entries, _ := os.ReadDir(dir)
	var segments []*segment
	for _, entry := range entries {
		path := filepath.Join(dir, entry.Name())
		if !strings.HasSuffix(path, segmentSuffix) {
			if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > abandonedAfter {
				_ = os.Remove(path)
			}
		} else if s := loadSegment(path); s != nil {
			segments = append(segments, s)
		} else {
			_ = os.Remove(path)
		}
	}
	return segments
}

func loadSegment(path string) *segment {
	file, err := safefile.Open(path)
	if err != nil {
		return nil
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return nil
	}
	mapped, err := mmap.Map(file, mmap.RDONLY, 0)
	if err != nil {
		return nil
	}
	s := parseSegment(mapped)
	if s == nil {
		_ = mapped.Unmap()
		return nil
	}
	s.file = &segmentFile{path: path, info: info, mapped: mapped}
	return s
}

// storeSegment saves a new segment and maps it. Where that fails, or root is "", it stays in memory.
func storeSegment(root string, parts [][]byte) *segment {
	if root != "" {
		// Names sort by age, so that two processes agree on which of two copies of a file to keep.
		name := fmt.Sprintf("%016x-%08x%s", time.Now().UnixNano(), rand.Uint32(), segmentSuffix)
		path := filepath.Join(segmentDir(root), name)
		if err := cachefile.Put(path, writesOf(parts)...); err == nil {
			if s := loadSegment(path); s != nil {
				return s
			}
		}
	}
	return parseSegment(slices.Concat(parts...))
}

// writesOf cuts parts at each multiple of writeSize in their file.
func writesOf(parts [][]byte) (writes [][]byte) {
	offset := 0
	for _, part := range parts {
		for len(part) > 0 {
			n := min(len(part), writeSize-offset%writeSize)
			writes, part, offset = append(writes, part[:n]), part[n:], offset+n
		}
	}
	return writes
}

// overwritten reports whether something has written into the file since it was mapped. Reading the
// mapping of a truncated file would kill the process.
func (f *segmentFile) overwritten() bool {
	now, err := os.Stat(f.path)
	return err == nil && (now.Size() != f.info.Size() || !now.ModTime().Equal(f.info.ModTime()))
}

func (s *segment) close() {
	if s.file != nil {
		_ = s.file.mapped.Unmap()
	}
}

func (s *segment) discard() {
	s.close()
	if s.file != nil {
		_ = os.Remove(s.file.path)
	}
}

// sweep marks root's cache as its own, and removes the caches of trees that are gone.
func sweep(root string) {
	if owner := filepath.Join(project.CacheDir(root), ownerFile); !exists(owner) {
		_ = cachefile.Put(owner, []byte(root))
	}
	entries, _ := os.ReadDir(project.CacheHome())
	for _, entry := range entries {
		dir := filepath.Join(project.CacheHome(), entry.Name())
		tree, err := safefile.Read(filepath.Join(dir, ownerFile), 64<<10)
		if err == nil && dir == project.CacheDir(string(tree)) && !exists(string(tree)) {
			_ = os.RemoveAll(dir)
		}
	}
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return !errors.Is(err, fs.ErrNotExist)
}
