// Package index finds a store's learnings without reading them. For each file it keeps the id and
// the count of each term in one cache file, keyed by the file's stamp.
package index

import (
	"cmp"
	"encoding/binary"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/zeebo/xxh3"

	"github.com/terraphim/tkg/internal/sys/parallel"
	"github.com/terraphim/tkg/internal/sys/safefile"
	"github.com/terraphim/tkg/internal/sys/stamp"
)

const (
	// Large is the most files that are always checked one by one, at a few microseconds each.
	Large = 100

	termSize = 12
	// batchSize is how many files are read before what is known so far is saved.
	batchSize = 5000
)

// Source says what to index.
type Source struct {
	// Dir holds the folders that hold the files.
	Dir string
	// Name names the cache file, and Version changes whenever Read would give other terms.
	Name, Version string
	// Read is called concurrently, with a path from Dir.
	Read func(name string) (Content, error)
	// Keyed gives a large index a table of its terms, for OpenQuickly. It suits documents that have few.
	Keyed bool
}

// Content is what Source.Read finds in a file.
type Content struct {
	ID     string
	Time   time.Time
	Counts map[string]int
}

// Document is what the index knows of one file.
type Document struct {
	Name, ID string
	// Problem says why the file cannot be read.
	Problem string
	// Time is that of the Content, in Unix microseconds.
	Time  int64
	stamp stamp.Stamp
	// terms are sorted, and each is a hash in 8 bytes and a count in 4.
	terms []byte
}

// Count returns how often the document holds term.
func (d *Document) Count(term string) int { return d.count(xxh3.HashString(term)) }

func (d *Document) count(hash uint64) int {
	size := len(d.terms) / termSize
	hashAt := func(i int) uint64 { return binary.LittleEndian.Uint64(d.terms[i*termSize:]) }
	// Hashes are spread evenly, so one lies near its share of the way through them.
	at := int(hash >> 32 * uint64(size) >> 32)
	for at > 0 && hashAt(at-1) >= hash {
		at--
	}
	for at < size && hashAt(at) < hash {
		at++
	}
	if at == size || hashAt(at) != hash {
		return 0
	}
	return int(binary.LittleEndian.Uint32(d.terms[at*termSize+8:]))
}

// Index is the documents of a Source. They are numbered by their place.
type Index struct {
	Documents []Document
	source    Source
	folders   map[string]stamp.Stamp
	// saved stands in for Documents if OpenQuickly has left them in the cache.
	saved *saved
}

// Posting is a document that holds a term.
type Posting struct{ Document, Count int }

// Postings returns the documents that hold term, in order.
func (ix *Index) Postings(term string) (list []Posting) {
	hash := xxh3.HashString(term)
	for number := range ix.Documents {
		if count := ix.Documents[number].count(hash); count > 0 {
			list = append(list, Posting{number, count})
		}
	}
	return list
}

// Find returns the documents that hold any of the terms. It suits documents that have few.
func (ix *Index) Find(terms []string) (found []*Document) {
	if ix.saved != nil {
		return ix.saved.find(terms)
	}
	wanted := make(map[uint64]bool, len(terms))
	for _, term := range terms {
		wanted[xxh3.HashString(term)] = true
	}
	for i := range ix.Documents {
		for term := range slices.Chunk(ix.Documents[i].terms, termSize) {
			if wanted[binary.LittleEndian.Uint64(term)] {
				found = append(found, &ix.Documents[i])
				break
			}
		}
	}
	return found
}

// NamesOf returns the files that hold the id.
func (ix *Index) NamesOf(id string) (names []string) {
	if ix.saved != nil {
		for _, d := range ix.saved.find([]string{id}) {
			names = append(names, d.Name)
		}
	}
	for i := range ix.Documents {
		if ix.Documents[i].ID == id {
			names = append(names, ix.Documents[i].Name)
		}
	}
	return names
}

// Replace reads a file that this process has written, in place of all that held the id.
func (ix *Index) Replace(id, name string) {
	ix.Documents = slices.DeleteFunc(ix.Documents, func(d Document) bool { return d.ID == id })
	ix.Documents = append(ix.Documents, ix.read(name, stamp.Unsure))
}

// Open returns the index, reading only the files that have changed since it was last opened.
func Open(source Source) *Index { return source.open(false) }

// OpenQuickly is Open for Find and NamesOf alone. While no folder has changed, a large index checks no file
// and has no Documents. So it finds a file that was overwritten in place by its old terms, until the next Open.
func OpenQuickly(source Source) *Index { return source.open(true) }

func (s Source) open(quickly bool) *Index {
	cached := s.load()
	ix := &Index{source: s, folders: cached.folders}
	sameFolders := s.hasFolders(cached.folders)
	if quickly && sameFolders && len(cached.table) > 0 {
		ix.saved = &cached
		return ix
	}
	ix.Documents = cached.documents()
	var names []string
	if sameFolders {
		names = make([]string, len(ix.Documents))
		for i := range ix.Documents {
			names[i] = ix.Documents[i].Name
		}
	} else {
		names, ix.folders = list(s.Dir, anyName)
	}
	changed := ix.update(names)
	if changed || !sameFolders && len(names) > 0 {
		ix.save()
	}
	return ix
}

// OpenNamed returns the index of at least the files whose names pass. If those are few, it reads them and no cache.
func OpenNamed(source Source, passes func(name string) bool) *Index {
	const few = 16
	names, _ := list(source.Dir, passes)
	if len(names) > few {
		return Open(source)
	}
	ix := &Index{source: source}
	ix.update(names)
	return ix
}

func anyName(string) bool { return true }

// list returns the markdown files in the folders of dir, sorted, and the stamp of each folder. A
// symlink or an unreadable folder is listed as a file, so that reading it names the fault.
func list(dir string, passes func(name string) bool) (names []string, folders map[string]stamp.Stamp) {
	folders = map[string]stamp.Stamp{".": stamp.Of(dir).Stamp}
	entries, err := os.ReadDir(dir)
	if err != nil && !safefile.IsAbsent(err) {
		names = append(names, ".")
	}
	for _, entry := range entries {
		switch folder := entry.Name(); {
		case strings.HasPrefix(folder, "."):
		case entry.IsDir():
			folders[folder] = stamp.Of(filepath.Join(dir, folder)).Stamp
			files, err := safefile.Names(filepath.Join(dir, folder))
			if err != nil {
				names = append(names, folder)
			}
			for _, file := range files {
				if !strings.HasPrefix(file, ".") && strings.HasSuffix(file, ".md") && passes(file) {
					names = append(names, folder+"/"+file)
				}
			}
		case entry.Type() == fs.ModeSymlink && !strings.HasSuffix(folder, ".md"):
			names = append(names, folder)
		}
	}
	slices.Sort(names)
	return names, folders
}

// Files returns what an index of dir would read.
func Files(dir string) []string {
	names, _ := list(dir, anyName)
	return names
}

// update makes the documents those of the named files, and reports whether it read any.
func (ix *Index) update(names []string) bool {
	old, infos := ix.Documents, stamp.All(ix.source.Dir, names)
	if !slices.EqualFunc(old, names, func(d Document, name string) bool { return d.Name == name }) {
		ix.Documents = make([]Document, len(names))
	}
	var stale []int
	for i, name := range names {
		for len(old) > 0 && old[0].Name < name {
			old = old[1:]
		}
		if len(old) > 0 && old[0].Name == name && old[0].stamp.Same(infos[i].Stamp) {
			ix.Documents[i] = old[0]
		} else {
			ix.Documents[i], stale = Document{Name: name, stamp: stamp.Unsure}, append(stale, i)
		}
	}
	for batch := range slices.Chunk(stale, batchSize) {
		parallel.Each(len(batch), func(_, job int) {
			i := batch[job]
			ix.Documents[i] = ix.read(names[i], infos[i].Stamp)
		})
		if len(batch) == batchSize {
			// A hook may run out of time. With no folders, this cache passes for no whole one.
			(&Index{Documents: ix.Documents, source: ix.source}).save()
		}
	}
	return len(stale) > 0
}

func (ix *Index) read(name string, seen stamp.Stamp) Document {
	content, err := ix.source.Read(name)
	d := Document{Name: name, ID: content.ID, Time: content.Time.UnixMicro(), stamp: seen}
	if safefile.IsSystemError(err) {
		d.stamp = stamp.Unsure // the system's refusal says nothing lasting about the file
	}
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathError.Err
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		d.Problem = err.Error()
	}
	byHash := func(a, b string) int { return cmp.Compare(xxh3.HashString(a), xxh3.HashString(b)) }
	for _, term := range slices.SortedFunc(maps.Keys(content.Counts), byHash) {
		d.terms = binary.LittleEndian.AppendUint64(d.terms, xxh3.HashString(term))
		d.terms = binary.LittleEndian.AppendUint32(d.terms, uint32(content.Counts[term]))
	}
	return d
}
