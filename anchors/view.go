package anchors

import (
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/terraphim/tkg/internal/sys/project"
	"github.com/terraphim/tkg/internal/sys/safefile"
	"github.com/terraphim/tkg/internal/sys/worktree"
	"github.com/terraphim/tkg/kgbuild"
)

// ErrChanged says that a person kept saving a concept file while it was being refreshed.
var ErrChanged = safefile.ErrChanged

// view is a project as the work tree or git's index has it. Paths are from the project's root.
type view interface {
	code(wanted func(path string) bool) (*code, error)
	concepts() (files []kgbuild.File, skipped []*kgbuild.Fault, err error)
	// read returns nil for a file that is not there.
	read(path string, limit int64) ([]byte, error)
	// lock returns the lock's file and every term known to be tkg's.
	lock() ([]byte, Lock, error)
	apply(*Plan) error
	close()
}

func openView(graph kgbuild.Graph, staged bool) (view, error) {
	if !staged {
		return diskView{graph}, nil
	}
	index, err := worktree.ReadIndex(graph.Root)
	if err != nil {
		return nil, err
	}
	return newStagedView(graph, index)
}

func checkedOut(root string) bool {
	_, err := os.Stat(filepath.Join(root, project.DirName))
	return err == nil
}

type diskView struct{ graph kgbuild.Graph }

func (v diskView) code(wanted func(string) bool) (*code, error) {
	return codeOnDisk(v.graph.Root, wanted)
}

func (v diskView) concepts() ([]kgbuild.File, []*kgbuild.Fault, error) { return v.graph.Files() }

func (v diskView) read(path string, limit int64) ([]byte, error) { return v.graph.Read(path, limit) }

func (v diskView) close() {}

func (v diskView) lock() ([]byte, Lock, error) { return readLock(v) }

// removeLeftovers clears up after a run that was killed, and so left this plan something to do.
func (v diskView) removeLeftovers(plan *Plan) {
	dirs := map[string]bool{}
	for _, file := range plan.Files {
		dirs[path.Dir(file.Path)] = true
	}
	for dir := range dirs {
		if resolved, err := safefile.Inside(v.graph.Root, v.graph.Abs(dir)); err == nil {
			safefile.RemoveLeftovers(resolved, func(name string) bool {
				file := path.Join(dir, name)
				return v.graph.Holds(file) || file == kgbuild.LockFile || file == v.graph.Thesaurus
			})
		}
	}
}

func readLock(v view) ([]byte, Lock, error) {
	data, err := v.read(kgbuild.LockFile, maxLockBytes)
	if err != nil {
		return nil, nil, err
	}
	lock, err := ParseLock(data)
	return data, lock, err
}

// apply lists a term in the lock before adding it to a concept, and unlists it only after removing
// it. So wherever a run is cut short, no term of tkg's passes for a person's.
func (v diskView) apply(plan *Plan) error {
	v.removeLeftovers(plan)
	if at := slices.IndexFunc(plan.Files, func(f File) bool { return f.Path == kgbuild.LockFile }); at > 0 {
		if _, err := v.graph.Write(kgbuild.LockFile, plan.bothLocks.over(plan.Files[at].Old)); err != nil {
			return err
		}
	}
	for _, file := range plan.Files {
		var err error
		if v.graph.Holds(file.Path) && file.Old != nil { // a person may be saving it
			err = v.graph.Replace(file.Path, file.Old, file.New)
		} else {
			_, err = v.graph.Write(file.Path, file.New)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
