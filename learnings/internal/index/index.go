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
	"sort"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/terraphim/tkg/internal/sys/parallel"
	"github.com/terraphim/tkg/internal/sys/safefile"
	"github.com/terraphim/tkg/internal/sys/stamp"
)

const (
	// Large is the most files that are always checked one by one, at a few microseconds each.
	Large = 200

	termSize = 12
)

// Source says what to index.
type Source struct {
	// Dir holds the folders that hold the files.
	Dir string
	// Name names the cache file, and Version changes whenever Read would give other terms.
	Name, Version string
	// Read is called concurrently, with a path from Dir.
	Read func(name string) (id string, counts map[string]int, err error)
	// Summary also keeps a large index's terms in a small cache of their own.
	Summary bool
	// Wanted are the terms of one look-up that must cost little. While no folder has changed, a large
	// index then checks no file, and so misses one that is overwritten in place until it is opened
	// without them. If its summary has none of them, it is not even read.
	Wanted []string
}

// Document is what the index knows of one file.
type Document struct {
	Name, ID string
	// Problem says why the file cannot be read.
	Problem string
	stamp   stamp.Stamp
	// terms are sorted, and each is a hash in 8 bytes and a count in 4.
	terms []byte
}

// Count returns how often the document holds term.
func (d *Document) Count(term string) int {
	hash, size := xxh3.HashString(term), len(d.terms)/termSize
	hashAt := func(i int) uint64 { return binary.LittleEndian.Uint64(d.terms[i*termSize:]) }
	at := sort.Search(size, func(i int) bool { return hashAt(i) >= hash })
	if at == size || hashAt(at) != hash {
		return 0
	}
	return int(binary.LittleEndian.Uint32(d.terms[at*termSize+8:]))
}

// Index is the documents of a Source. They are numbered by their place.
type Index struct {
	Documents []Document
	// Skipped is set if the documents were left out, since none has a wanted term.
	Skipped bool
	source  Source
	folders map[string]stamp.Stamp
}

// Posting is a document that holds a term.
type Posting struct{ Document, Count int }

// Postings returns the documents that hold term, in order.
func (ix *Index) Postings(term string) (list []Posting) {
	for number := range ix.Documents {
		if count := ix.Documents[number].Count(term); count > 0 {
			list = append(list, Posting{number, count})
		}
	}
	return list
}

// Find returns the documents that hold any of the terms. It suits documents that have few.
func (ix *Index) Find(terms []string) (found []*Document) {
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

// Replace reads a file that this process has written, in place of all that held the id.
func (ix *Index) Replace(id, name string) {
	ix.Documents = slices.DeleteFunc(ix.Documents, func(d Document) bool { return d.ID == id })
	ix.Documents = append(ix.Documents, ix.read(name, stamp.Unsure))
}

// Open returns the index, reading only the files that have changed since it was last opened.
func Open(source Source) *Index {
	ix := &Index{source: source}
	if source.Wanted != nil && source.lacksWanted() {
		ix.Skipped = true
		return ix
	}
	ix.load()
	sameFolders := source.hasFolders(ix.folders)
	if sameFolders && source.Wanted != nil && len(ix.Documents) > Large {
		return ix
	}
	var names []string
	if sameFolders {
		for i := range ix.Documents {
			names = append(names, ix.Documents[i].Name)
		}
	} else {
		names, ix.folders = list(source.Dir)
	}
	changed := ix.update(names)
	if changed || !sameFolders && len(names) > 0 {
		ix.save()
	}
	return ix
}

// list returns the markdown files in the folders of dir, sorted, and the stamp of each folder. A
// symlink or an unreadable folder is listed as a file, so that reading it names the fault.
func list(dir string) (names []string, folders map[string]stamp.Stamp) {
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
			files, err := os.ReadDir(filepath.Join(dir, folder))
			if err != nil {
				names = append(names, folder)
			}
			for _, file := range files {
				if !strings.HasPrefix(file.Name(), ".") && strings.HasSuffix(file.Name(), ".md") {
					names = append(names, folder+"/"+file.Name())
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
	names, _ := list(dir)
	return names
}

// update makes the documents those of the named files, and reports whether it read any.
func (ix *Index) update(names []string) bool {
	old, infos := ix.Documents, stamp.All(ix.source.Dir, names)
	ix.Documents = make([]Document, len(names))
	var stale []int
	for i, name := range names {
		for len(old) > 0 && old[0].Name < name {
			old = old[1:]
		}
		if len(old) > 0 && old[0].Name == name && old[0].stamp.Same(infos[i].Stamp) {
			ix.Documents[i] = old[0]
		} else {
			stale = append(stale, i)
		}
	}
	parallel.Each(len(stale), func(_, job int) {
		i := stale[job]
		ix.Documents[i] = ix.read(names[i], infos[i].Stamp)
	})
	return len(stale) > 0
}

func (ix *Index) read(name string, seen stamp.Stamp) Document {
	id, counts, err := ix.source.Read(name)
	d := Document{Name: name, ID: id, stamp: seen}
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
	for _, term := range slices.SortedFunc(maps.Keys(counts), byHash) {
		d.terms = binary.LittleEndian.AppendUint64(d.terms, xxh3.HashString(term))
		d.terms = binary.LittleEndian.AppendUint32(d.terms, uint32(counts[term]))
	}
	return d
}
