package anchors

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/terraphim/tkg/internal/sys/project"
	"github.com/terraphim/tkg/internal/sys/safefile"
	"github.com/terraphim/tkg/internal/sys/worktree"
	"github.com/terraphim/tkg/kgbuild"
	"github.com/terraphim/tkg/thesaurus"
)

type stagedView struct {
	graph   kgbuild.Graph
	index   *worktree.Index
	objects *worktree.Objects
}

func newStagedView(graph kgbuild.Graph, index *worktree.Index) (*stagedView, error) {
	if at := slices.IndexFunc(index.Entries, func(e worktree.Entry) bool { return e.Unmerged }); at >= 0 {
		return nil, fmt.Errorf("%s is not merged yet; resolve and stage it, or refresh without --staged",
			index.Entries[at].Path)
	}
	return &stagedView{graph, index, index.Objects()}, nil
}

func (v *stagedView) close() { v.objects.Close() }

func (v *stagedView) code(func(string) bool) (*code, error) {
	return stagedCode(v.graph.Root, v.index, v.objects), nil
}

func (v *stagedView) concepts() (files []kgbuild.File, skipped []*kgbuild.Fault, err error) {
	files, skipped, err = v.graph.FilesIn(v.index, v.objects)
	if errors.Is(err, kgbuild.ErrNoGraph) {
		err = fmt.Errorf("%w: nothing in %s is staged; `git add` it", err, v.graph.Dir)
	}
	files = slices.DeleteFunc(files, func(file kgbuild.File) bool { return v.isIntended(file.Path, file.Data) })
	return files, skipped, err
}

// isIntended reports whether a staged file is only the placeholder of `git add -N`, which a commit leaves out.
func (v *stagedView) isIntended(file string, data []byte) bool {
	if len(data) > 0 {
		return false
	}
	target, _ := v.index.Resolve(file)
	intended, _ := v.index.OnlyIntended(target) // if git cannot say, the file counts as empty
	return intended
}

// read takes a generated file that git ignores from the work tree, the only place where it lives.
func (v *stagedView) read(file string, limit int64) ([]byte, error) {
	data, found, err := v.index.ReadFile(v.objects, file, limit)
	if err != nil || found && !v.isIntended(file, data) {
		return data, err
	}
	if onDisk, err := v.graph.Read(file, limit); onDisk == nil || err != nil {
		return nil, err
	} else if ignored, err := v.index.Ignores(file); ignored || err != nil {
		return onDisk, err
	}
	return nil, nil
}

// lock also trusts the work tree's lock: a person may have refreshed and staged only the concept.
func (v *stagedView) lock() ([]byte, Lock, error) {
	data, staged, err := readLock(v)
	if err != nil {
		return nil, nil, err
	}
	if onDisk, err := v.graph.Read(kgbuild.LockFile, maxLockBytes); err == nil && !bytes.Equal(onDisk, data) {
		if unstaged, err := ParseLock(onDisk); err == nil {
			staged = staged.union(unstaged.within(v.graph.Folder))
		}
	}
	return data, staged, nil
}

// apply changes the work tree first. If the run is then cut short the commit fails, and the next
// one plans the same change.
func (v *stagedView) apply(plan *Plan) error {
	if err := carry(plan, diskView{v.graph}, v.inCheckout); err != nil || plan.options.NoStage {
		return err
	}
	if err := v.stage(plan); err != nil {
		return err
	}
	index, err := v.index.AfterCommit()
	if index == nil || err != nil {
		return err
	}
	next, err := newStagedView(v.graph, index)
	if err != nil {
		return err
	}
	defer next.close()
	return carry(plan, stageOnly{next}, func(string) bool { return true })
}

// stageOnly is an index that is changed without the work tree.
type stageOnly struct{ *stagedView }

func (v stageOnly) apply(plan *Plan) error { return v.stage(plan) }

// inCheckout reports whether a sparse checkout, if this is one, includes the file.
func (v *stagedView) inCheckout(file string) bool {
	if entry, tracked := v.index.Lookup(file); tracked {
		return !entry.Sparse
	}
	return checkedOut(v.graph.Root)
}

func (v *stagedView) stage(plan *Plan) error {
	contents := map[string][]byte{}
	var sparse []string
	for _, file := range plan.Files {
		target, err := v.index.Resolve(file.Path)
		if err != nil {
			return err
		} else if target == "" {
			return fmt.Errorf("%s %w", file.Path, safefile.ErrOutside)
		}
		if _, tracked := v.index.Lookup(target); !tracked {
			if ignored, err := v.index.Ignores(target); err != nil {
				return err
			} else if ignored {
				continue
			}
		}
		contents[target] = file.New
		if !v.inCheckout(target) {
			sparse = append(sparse, target)
		}
	}
	return v.index.Stage(contents, sparse)
}

// carry makes a plan's change in another view. Where that view's files differ from those that the
// plan saw, it adds and removes the same terms and leaves the rest as it is.
func carry(plan *Plan, to view, present func(path string) bool) error {
	same := *plan
	same.Files = slices.DeleteFunc(slices.Clone(plan.Files), func(file File) bool { return !present(file.Path) })
	for _, file := range same.Files {
		if now, err := to.read(file.Path, thesaurus.MaxFileBytes); err != nil {
			return err
		} else if bytes.Equal(now, file.Old) {
			continue
		}
		other, err := loadState(plan.graph, to)
		if errors.Is(err, kgbuild.ErrNoGraph) {
			return nil
		} else if err != nil {
			return err
		}
		replayed, err := other.replay(plan)
		if err != nil {
			return err
		}
		return to.apply(replayed)
	}
	return to.apply(&same)
}

// StagedGraphs returns the graphs of the project at the absolute path root, as kgbuild.Graphs does,
// even when a sparse checkout leaves its .terraphim folder out.
func StagedGraphs(root string) ([]kgbuild.Graph, error) {
	if checkedOut(root) {
		return kgbuild.Graphs(root)
	}
	index, err := worktree.ReadIndex(filepath.Join(root, project.DirName))
	if err != nil || len(index.Entries) == 0 {
		return nil, err
	}
	temporary, err := os.MkdirTemp("", "tkg-roles-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(temporary)
	standIn := filepath.Join(temporary, filepath.Base(root))
	if err := copySettings(index, filepath.Join(standIn, project.DirName)); err != nil {
		return nil, err
	}
	graphs, err := kgbuild.Graphs(standIn)
	for i := range graphs {
		graphs[i].Root = root
	}
	return graphs, err
}

// copySettings checks out the roles and thesauri, which say where the graphs are.
func copySettings(index *worktree.Index, dir string) error {
	objects := index.Objects()
	defer objects.Close()
	err := os.MkdirAll(dir, 0o700)
	for _, entry := range index.Entries {
		if err == nil && entry.IsFile() && path.Ext(entry.Path) == ".json" && !strings.Contains(entry.Path, "/") {
			var data []byte
			if data, err = objects.Read(entry.Object, thesaurus.MaxFileBytes); err == nil {
				err = os.WriteFile(filepath.Join(dir, entry.Path), data, 0o600)
			}
		}
	}
	return err
}
