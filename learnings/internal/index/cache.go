package index

import (
	"cmp"
	"encoding/binary"
	"path/filepath"
	"slices"
	"sort"

	"github.com/zeebo/xxh3"

	"github.com/terraphim/tkg/internal/sys/cachefile"
	"github.com/terraphim/tkg/internal/sys/project"
	"github.com/terraphim/tkg/internal/sys/stamp"
)

// Both caches start with each folder's name and stamp. The index then holds, in order of name, each
// file's name, id, problem, stamp and terms. The summary holds the sorted low halves of all the terms' hashes.
const summarySuffix = ".summary"

func (s Source) cache(suffix string) (path, format string) {
	return filepath.Join(project.CacheDir(s.Dir), s.Name+suffix), s.Name + suffix + s.Version
}

// hasFolders reports whether the source's folders are these, with no file added, removed or renamed since.
func (s Source) hasFolders(folders map[string]stamp.Stamp) bool {
	for name, seen := range folders {
		if !stamp.Of(filepath.Join(s.Dir, name)).Stamp.Same(seen) {
			return false
		}
	}
	return len(folders) > 0
}

// lacksWanted reports whether the summary shows that no document has a wanted term.
func (s Source) lacksWanted() bool {
	d, found := cachefile.Load(s.cache(summarySuffix))
	if !found || !s.hasFolders(decodeFolders(d)) {
		return false
	}
	hashes := d.Blob()
	return !slices.ContainsFunc(s.Wanted, func(term string) bool {
		wanted := uint32(xxh3.HashString(term))
		_, found := sort.Find(len(hashes)/4, func(i int) int {
			return cmp.Compare(wanted, binary.LittleEndian.Uint32(hashes[4*i:]))
		})
		return found
	})
}

func decodeFolders(d *cachefile.Decoder) map[string]stamp.Stamp {
	folders := map[string]stamp.Stamp{}
	for range d.Count() {
		name := d.String()
		folders[name] = stamp.Stamp(d.Uint64())
	}
	return folders
}

func (ix *Index) encodeFolders() *cachefile.Encoder {
	e := new(cachefile.Encoder)
	e.Int(len(ix.folders))
	for name, seen := range ix.folders {
		e.String(name)
		e.Uint64(uint64(seen))
	}
	return e
}

func (ix *Index) load() {
	d, found := cachefile.Map(ix.source.cache(""))
	if !found {
		return
	}
	ix.folders = decodeFolders(d)
	ix.Documents = make([]Document, d.Count())
	for i := range ix.Documents {
		ix.Documents[i] = Document{d.String(), d.String(), d.String(), stamp.Stamp(d.Uint64()), d.Blob()}
	}
}

func (ix *Index) save() {
	if ix.source.Summary && len(ix.Documents) > Large {
		ix.saveSummary() // first, so that a kill never leaves it behind the index
	}
	e := ix.encodeFolders()
	e.Int(len(ix.Documents))
	for _, d := range ix.Documents {
		e.String(d.Name)
		e.String(d.ID)
		e.String(d.Problem)
		e.Uint64(uint64(d.stamp))
		e.String(string(d.terms))
	}
	path, format := ix.source.cache("")
	cachefile.Save(path, format, e)
}

func (ix *Index) saveSummary() {
	var hashes []uint32
	for _, d := range ix.Documents {
		for term := range slices.Chunk(d.terms, termSize) {
			hashes = append(hashes, binary.LittleEndian.Uint32(term))
		}
	}
	slices.Sort(hashes)
	blob, _ := binary.Append(nil, binary.LittleEndian, slices.Compact(hashes)) // numbers always encode
	e := ix.encodeFolders()
	e.String(string(blob))
	path, format := ix.source.cache(summarySuffix)
	cachefile.Save(path, format, e)
}
