package anchors

import (
	"encoding/binary"
	"errors"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/zeebo/xxh3"

	"github.com/terraphim/tkg/internal/code/lang"
	"github.com/terraphim/tkg/internal/code/symbols"
	"github.com/terraphim/tkg/internal/sys/parallel"
	"github.com/terraphim/tkg/internal/sys/safefile"
	"github.com/terraphim/tkg/internal/sys/worktree"
	"github.com/terraphim/tkg/kgbuild"
)

// Progress is told how many of the files to be read are done. Calls do not overlap.
type Progress func(done, total int)

// code is a project's source files, in the work tree or as staged.
type code struct {
	root     string
	files    []source // sorted by path, and then the folders that cannot be read
	total    int      // how many files could be mined, with those that were not wanted
	unmined  map[string]int
	objects  *worktree.Objects
	progress Progress

	// The caches, loaded once they are worth it.
	byContent *table // a content's key to what was mined from it
	contentOf *table // a file's version to its content's key
	// parsed maps a content's key to its outcome in this run, for a file's copies.
	parsed sync.Map
}

type source struct {
	// path ends in a slash if it stands for the unknown files of a folder that cannot be read.
	path string
	// version stands for this content at this path, or is 0.
	version uint64
	// object is git's id for a file that is read from git and not from the disk.
	object string
}

func stagedSource(entry worktree.Entry) source {
	return source{entry.Path, xxh3.HashStringSeed(entry.Path, xxh3.HashString(entry.Object)), entry.Object}
}

func codeOnDisk(root string, wanted func(path string) bool) (*code, error) {
	c := &code{root: root}
	listing, err := worktree.List(root)
	if err != nil {
		return nil, err
	}
	c.unmined = lang.Unmined(listing.Paths)
	paths := slices.DeleteFunc(listing.Paths, func(path string) bool { return !c.takes(path, wanted) })
	c.addFiles(worktree.Stat(root, paths))
	for _, dir := range listing.Closed {
		c.files = append(c.files, source{path: dir + "/"})
	}
	return c, c.addSparse(wanted)
}

// takes counts a file if it could be mined, and reports whether it is wanted too.
func (c *code) takes(path string, wanted func(path string) bool) bool {
	if !symbols.Reads(path) {
		return false
	}
	c.total++
	return wanted(path)
}

func (c *code) addFiles(files []worktree.File) {
	c.files = slices.Grow(c.files, len(files))
	for _, file := range files {
		c.files = append(c.files, source{path: file.Path, version: file.Version()})
	}
}

// addSparse adds the files outside a sparse checkout, which are still the project's.
func (c *code) addSparse(wanted func(path string) bool) error {
	if !worktree.IsSparse(c.root) {
		return nil
	}
	index, err := worktree.ReadIndex(c.root)
	if err != nil {
		return err
	}
	for _, entry := range index.Entries {
		if entry.Sparse && entry.IsFile() && symbols.Reads(entry.Path) && wanted(entry.Path) {
			c.files, c.total = append(c.files, stagedSource(entry)), c.total+1
		}
	}
	slices.SortStableFunc(c.files, func(a, b source) int { return strings.Compare(a.path, b.path) })
	c.files = slices.CompactFunc(c.files, func(a, b source) bool { return a.path == b.path })
	c.objects = index.Objects()
	return nil
}

func stagedCode(root string, index *worktree.Index, objects *worktree.Objects) *code {
	c := &code{root: root, objects: objects, files: make([]source, 0, len(index.Entries))}
	for _, entry := range index.Entries {
		if entry.IsFile() && symbols.Reads(entry.Path) {
			c.files = append(c.files, stagedSource(entry))
		}
	}
	c.total = len(c.files)
	return c
}

// mine calls found, concurrently, with what each of files holds. It returns why any could not be read.
func (c *code) mine(files []source, found func(i int, m symbols.File)) []failure {
	// Loading and saving a thousand files' symbols costs about as much as parsing one.
	if c.byContent == nil && len(files) > c.total/1000 {
		c.byContent, c.contentOf = loadTable(c.root, "symbols", ""), loadTable(c.root, "contents", "")
	}
	workers, results := make([]worker, parallel.Workers()), make([]outcome, len(files))
	var reporting sync.Mutex
	done := 0
	order := languagesFirst(files)
	parallel.Each(len(files), func(w, job int) {
		i := order[job]
		results[i] = c.mineOne(&workers[w], files[i])
		if results[i].err == nil {
			found(i, symbols.FromBytes(results[i].encoded))
		}
		if c.progress != nil {
			reporting.Lock()
			defer reporting.Unlock()
			done++
			c.progress(done, len(files))
		}
	})
	for i := range workers {
		workers[i].miner.Close()
	}
	var unread []failure
	for i, result := range results {
		if result.err != nil {
			unread = append(unread, failure{files[i].path, result.err})
			continue
		}
		c.byContent.put(result.content, result.encoded)
		c.contentOf.put(files[i].version, binary.LittleEndian.AppendUint64(nil, result.content))
	}
	return unread
}

// languagesFirst orders the files' positions so that one of each kind leads. The workers then compile
// different queries at once, instead of waiting for each other, which saves a small project a sixth.
func languagesFirst(files []source) []int {
	order, seen := make([]int, len(files)), map[string]bool{}
	for i, file := range files {
		order[i] = i
		if extension := path.Ext(file.path); !seen[extension] {
			order[i], order[len(seen)] = order[len(seen)], i
			seen[extension] = true
		}
	}
	return order
}

// close saves the caches.
func (c *code) close() {
	c.objects.Close()
	c.byContent.save(c.total)
	c.contentOf.save(2 * c.total) // a file has one version on disk and one staged
}

type worker struct {
	miner  symbols.Miner
	buffer []byte
}

type outcome struct {
	content uint64
	encoded []byte
	err     error
}

func (c *code) mineOne(w *worker, file source) outcome {
	contentKey := func(object string) uint64 { return xxh3.HashString(object + symbols.PathKey(file.path)) }
	var content uint64
	if file.object != "" {
		content = contentKey(file.object)
	} else if key, known := c.contentOf.get(file.version); known {
		content = binary.LittleEndian.Uint64(key)
	}
	if encoded, cached := c.byContent.get(content); cached {
		return outcome{content: content, encoded: encoded}
	}
	var err error
	if file.object != "" {
		w.buffer, err = c.objects.Read(file.object, symbols.MaxSize)
	} else {
		w.buffer, err = safefile.ReadInto(w.buffer, filepath.Join(c.root, file.path), symbols.MaxSize)
		content = contentKey(worktree.ObjectID(w.buffer))
	}
	if encoded, cached := c.byContent.get(content); cached || err != nil {
		return outcome{content, encoded, err}
	}
	if earlier, isCopy := c.parsed.Load(content); isCopy {
		return earlier.(outcome)
	}
	parsed, err := w.miner.Mine(file.path, w.buffer)
	if parsed.Generated {
		err = nil // rules pass over such a file, so it is no reason to keep anchors
	}
	result := outcome{content, parsed.Bytes(), err}
	c.parsed.Store(content, result)
	return result
}

type failure struct {
	path string
	err  error
}

// faultsOf only counts the files that a partial clone lacks, which may be most of them.
func faultsOf(failures []failure) (faults []*kgbuild.Fault, absent int) {
	for _, f := range failures {
		if errors.Is(f.err, worktree.ErrNoObject) {
			absent++
			continue
		}
		if withPath, ok := errors.AsType[*fs.PathError](f.err); ok {
			f.err = withPath.Err
		}
		faults = append(faults, &kgbuild.Fault{
			Path: f.path, Problem: "not mined: " + f.err.Error(),
			Remedy: "anchors that it could define are kept until it is fixed, or left out with anchors-in::",
		})
	}
	return faults, absent
}
