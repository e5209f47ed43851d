package codemap

import (
	"context"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/zeebo/xxh3"

	"github.com/terraphim/tkg/anchors"
	"github.com/terraphim/tkg/internal/code/lang"
	"github.com/terraphim/tkg/internal/sys/worktree"
)

// Options adjust Build. The zero value checks every file.
type Options struct {
	// Files is for a caller that already knows the project's files. It may leave them out of its answer if
	// their fingerprint is the known one.
	Files    func(known uint64) (worktree.State, error)
	Progress anchors.Progress
}

// Build returns the map of a graph and of the work tree as it is now. If ctx ends first, the next call goes on
// from there.
func Build(ctx context.Context, source Source, options Options) (*Map, error) {
	if options.Files == nil {
		options.Files = func(uint64) (worktree.State, error) { return worktree.StateOf(source.root) }
	}
	cache := cacheOf(source)
	cached, known := cache.loadMap()
	// Files outside a sparse checkout are mined from git's index, so they change with no stamp to show it.
	sparse := worktree.IsSparse(source.root)
	if sparse {
		known = 0
	}
	tree, err := options.Files(known)
	if err != nil {
		return nil, err
	}
	if known != 0 && tree.Fingerprint == known {
		return cached, nil
	}

	run := &update{Options: options, source: source, files: tree.Files}
	var storing sync.WaitGroup
	defer storing.Wait()
	storing.Go(func() { run.old = cache.loadFacts() })
	run.graph, err = source.graph()
	storing.Wait()
	if err != nil {
		return nil, err
	}
	facts, err := run.facts(ctx, sparse)
	if err != nil {
		return nil, err
	}
	if err := ctx.Err(); err != nil {
		cache.saveFacts(facts)
		return nil, err
	}
	m := join(source.name, run.graph, &facts)
	// Saving a few thousand readings takes as long as reading one file, which the next call can do again.
	const readingsPerFile = 2000
	if facts.shape != run.old.shape || run.filesRead >= len(facts.readings)/readingsPerFile {
		storing.Go(func() { cache.saveFacts(facts) })
	}
	cache.saveMap(m, tree.Fingerprint)
	return m, nil
}

// facts are what the files say of a graph's names, with what it takes to bring that up to date.
type facts struct {
	// graph, vocabulary and goCode stand for the versions of those that the facts are true of.
	graph, vocabulary, goCode uint64
	// shape is what shapeOf gave when the readings' contributions were worked out.
	shape uint64
	// versions has one for each of the project's files, in order of path. It is 0 for one to read again.
	versions []uint64
	// definitions are all that bear a name which some concept has a definition of, in order of file and line.
	definitions []anchors.Identifier
	// readings are those of the files that say anything, in order of path.
	readings []reading
}

// update brings old facts up to date.
type update struct {
	Options
	source Source
	graph  graph
	files  []worktree.File
	old    facts
	// changed holds the paths of the code and docs that are new, or differ from the old facts.
	changed map[string]bool
	// filesRead counts those that were mined or read.
	filesRead int
}

func (u *update) facts(ctx context.Context, mineAll bool) (facts, error) {
	now := facts{graph: u.source.version, vocabulary: xxh3.Hash(u.graph.vocabulary.Bytes()), shape: u.old.shape}
	now.versions = make([]uint64, len(u.files))
	for i, file := range u.files {
		now.versions[i] = file.Version()
	}
	u.changed = u.changedFiles(now.versions)

	// What a Go type implements depends on the interfaces and methods in every other file.
	asksImpl := u.graph.asksImpl()
	for i, file := range u.files {
		if asksImpl && strings.HasSuffix(file.Path, ".go") {
			now.goCode += now.versions[i]
			mineAll = mineAll || u.changed[file.Path]
		}
	}
	mineAll = mineAll || now.graph != u.old.graph || now.goCode != u.old.goCode
	var err error
	now.definitions, err = u.definitions(mineAll)
	if err != nil {
		return facts{}, err
	}
	now.readings = u.readings(ctx, now)
	return now, nil
}

func (u *update) changedFiles(versions []uint64) map[string]bool {
	// Most edits leave both ends of a long list alone, and those need no set.
	old, from, to := u.old.versions, 0, len(versions)
	for len(old) > 0 && from < to && old[0] == versions[from] && old[0] != 0 {
		old, from = old[1:], from+1
	}
	for len(old) > 0 && from < to && old[len(old)-1] == versions[to-1] && versions[to-1] != 0 {
		old, to = old[:len(old)-1], to-1
	}
	known := make(map[uint64]bool, len(old))
	for _, version := range old {
		known[version] = version != 0
	}
	changed := map[string]bool{}
	for i := from; i < to; i++ {
		if file := u.files[i].Path; !known[versions[i]] && lang.LanguageOf(file).Class != lang.Other {
			changed[file] = true
		}
	}
	return changed
}

// isUnchanged reports whether a file of the old facts is still there, as it was.
func (u *update) isUnchanged(file string) bool {
	byPath := func(f worktree.File, wanted string) int { return strings.Compare(f.Path, wanted) }
	_, exists := slices.BinarySearchFunc(u.files, file, byPath)
	return exists && !u.changed[file]
}

// stemOf returns a file's name without its folder or extensions.
func stemOf(file string) string {
	stem, _, _ := strings.Cut(path.Base(file), ".")
	return stem
}
