package index

import (
	"encoding/binary"
	"os"
	"path/filepath"
	"slices"
	"sort"

	"github.com/zeebo/xxh3"

	"github.com/terraphim/tkg/internal/sys/cachefile"
	"github.com/terraphim/tkg/internal/sys/project"
	"github.com/terraphim/tkg/internal/sys/stamp"
)

// saved is the cache file. It holds each folder's name and stamp, the number of documents, the table and the records.
type saved struct {
	folders map[string]stamp.Stamp
	count   int
	// table is sorted. An entry is the low half of a term's or an id's hash, and then the offset of a record.
	table []byte
	// records holds, in order of name, each file's name, id, problem, time, stamp and terms.
	records []byte
}

const entrySize = 8

func (s Source) cache() (path, format string) {
	return filepath.Join(project.CacheDir(s.Dir), s.Name), s.Name + s.Version
}

// Purge removes all that is cached of the source's folder, and so every trace of a file that has gone. It
// then saves this one index of the files that remain, which spares the next hook reading them all.
func Purge(source Source) error {
	ix := Open(source)
	err := os.RemoveAll(project.CacheDir(source.Dir))
	if err == nil && len(ix.Documents) > 0 {
		ix.save()
	}
	return err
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

func (s Source) load() saved {
	d, found := cachefile.Map(s.cache())
	if !found {
		return saved{}
	}
	folders := map[string]stamp.Stamp{}
	for range d.Count() {
		name := d.String()
		folders[name] = stamp.Stamp(d.Uint64())
	}
	return saved{folders, d.Count(), d.Blob(), d.Blob()}
}

func decodeDocument(d *cachefile.Decoder) Document {
	return Document{d.String(), d.String(), d.String(), int64(d.Uint64()), stamp.Stamp(d.Uint64()), d.Blob()}
}

func (s saved) documents() []Document {
	all, d := make([]Document, s.count), cachefile.NewDecoder(s.records)
	for i := range all {
		all[i] = decodeDocument(d)
	}
	return all
}

// find returns the documents that have one of the terms, or one of them as their id.
func (s saved) find(terms []string) (found []*Document) {
	entry := func(i int) uint64 { return binary.BigEndian.Uint64(s.table[i*entrySize:]) }
	size, seen := len(s.table)/entrySize, map[uint32]bool{}
	for _, term := range terms {
		first := xxh3.HashString(term) << 32
		at := sort.Search(size, func(i int) bool { return entry(i) >= first })
		for ; at < size && entry(at)>>32 == first>>32; at++ {
			offset := uint32(entry(at))
			d := decodeDocument(cachefile.NewDecoder(s.records[offset:]))
			if !seen[offset] && (d.ID == term || d.Count(term) > 0) {
				found, seen[offset] = append(found, &d), true
			}
		}
	}
	return found
}

func (ix *Index) save() {
	var records cachefile.Encoder
	var entries []uint64
	for _, d := range ix.Documents {
		if offset := uint64(len(records.Bytes)); ix.source.Keyed && len(ix.Documents) > Large {
			entries = append(entries, xxh3.HashString(d.ID)<<32|offset)
			for term := range slices.Chunk(d.terms, termSize) {
				entries = append(entries, binary.LittleEndian.Uint64(term)<<32|offset)
			}
		}
		records.String(d.Name)
		records.String(d.ID)
		records.String(d.Problem)
		records.Uint64(uint64(d.Time))
		records.Uint64(uint64(d.stamp))
		records.Blob(d.terms)
	}
	slices.Sort(entries)
	table, _ := binary.Append(nil, binary.BigEndian, entries) // numbers always encode

	e := new(cachefile.Encoder)
	e.Int(len(ix.folders))
	for name, seen := range ix.folders {
		e.String(name)
		e.Uint64(uint64(seen))
	}
	e.Int(len(ix.Documents))
	e.Blob(table)
	e.Blob(records.Bytes)
	path, format := ix.source.cache()
	cachefile.Save(path, format, e)
}
