package anchors

import (
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/terraphim/tkg/internal/sys/worktree"
	"github.com/terraphim/tkg/kgbuild"
	"github.com/terraphim/tkg/thesaurus"
)

// checkedView is the work tree, with the files that were just checked. It reads the graph's files only once,
// so that graphHash is true of all that is made from it.
type checkedView struct {
	diskView
	files        []worktree.File
	conceptFiles []kgbuild.File
	// others holds the graph's other files, by path.
	others map[string][]byte
}

func newCheckedView(graph kgbuild.Graph, files []worktree.File, concepts []kgbuild.File) (*checkedView, error) {
	v := &checkedView{diskView{graph}, files, concepts, map[string][]byte{}}
	limits := map[string]int64{
		graph.Thesaurus:      thesaurus.MaxFileBytes,
		kgbuild.LockFile:     maxLockBytes,
		kgbuild.SettingsFile: kgbuild.MaxSettingsBytes,
	}
	for path, limit := range limits {
		data, err := graph.Read(path, limit)
		if err != nil {
			return nil, err
		}
		v.others[path] = data
	}
	return v, nil
}

func (v *checkedView) code(wanted func(path string) bool) (*code, error) {
	c := &code{root: v.graph.Root}
	isLeftOut := func(file worktree.File) bool { return !c.takes(file.Path, wanted) }
	c.addFiles(slices.DeleteFunc(slices.Clone(v.files), isLeftOut))
	return c, c.addSparse(wanted)
}

func (v *checkedView) concepts() ([]kgbuild.File, []*kgbuild.Fault, error) {
	return v.conceptFiles, nil, nil
}

func (v *checkedView) read(path string, _ int64) ([]byte, error) { return v.others[path], nil }

func (v *checkedView) lock() ([]byte, Lock, error) { return readLock(v) }

func (v *checkedView) graphHash() (sum uint64) {
	for _, file := range v.conceptFiles {
		sum += xxh3.HashSeed(file.Data, xxh3.HashString(file.Path))
	}
	for path, data := range v.others {
		sum += xxh3.HashSeed(data, xxh3.HashString(path))
	}
	return sum
}
