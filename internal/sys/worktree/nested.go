package worktree

import (
	"context"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/terraphim/tkg/internal/sys/parallel"
	"github.com/terraphim/tkg/internal/sys/project"
	"github.com/terraphim/tkg/internal/sys/safefile"
)

// Omission is a folder whose files a listing lacks.
type Omission struct{ Path, Why string }

// ListNested is List, with the files of the checked-out submodules and other repositories inside
// dir. Each follows its own ignore rules.
func ListNested(dir string) (Listing, error) {
	listing, err := List(dir)
	if err == nil && len(listing.Repositories) > 0 {
		listing.addNested(dir, project.CacheDir(dir))
		slices.Sort(listing.Paths)
		slices.Sort(listing.Dirs)
		listing.Dirs = slices.Compact(listing.Dirs)
	}
	return listing, err
}

// addNested keeps the inner lists beside the outer one's, so that they are removed with it.
func (l *Listing) addNested(top, cacheDir string) {
	inner := make([]Listing, len(l.Repositories))
	parallel.Each(len(inner), func(_, i int) { inner[i] = listInner(top, l.Repositories[i], cacheDir) })
	for i, dir := range l.Repositories {
		for _, file := range inner[i].Paths {
			l.Paths = append(l.Paths, dir+"/"+file)
		}
		for _, sub := range inner[i].Dirs {
			l.Dirs = append(l.Dirs, path.Join(dir, sub))
		}
		for _, omitted := range inner[i].Omitted {
			l.Omitted = append(l.Omitted, Omission{path.Join(dir, omitted.Path), omitted.Why})
		}
		l.Rules = append(l.Rules, inner[i].Rules...)
	}
}

func listInner(outer, dir, cacheDir string) Listing {
	top := filepath.Join(outer, dir)
	omit := func(why string) Listing { return Listing{Omitted: []Omission{{".", why}}} }
	if !safefile.Exists(filepath.Join(top, ".git")) {
		return omit("a submodule that is not checked out")
	}
	if common, isLinked := linkedTo(top); isLinked && common == commonDir(outer) {
		return omit("another work tree of this repository") // it would repeat every result
	}
	cachePath := filepath.Join(cacheDir, fmt.Sprintf("files-%016x", xxh3.HashString(top)))
	listing, err := repository{top: top, isNested: true}.list(cachePath)
	if err != nil {
		return omit("a repository that git cannot read")
	}
	listing.addNested(top, cacheDir)
	return listing
}

// linkedTo returns git's folder for the repository that top is a linked work tree of.
func linkedTo(top string) (common string, isLinked bool) {
	gitDir := GitDir(top)
	if !safefile.Exists(filepath.Join(gitDir, "commondir")) {
		return "", false
	}
	common, err := safefile.Real(filepath.Join(gitDir, "..", ".."))
	return common, err == nil
}

func commonDir(top string) string {
	if common, isLinked := linkedTo(top); isLinked {
		return common
	}
	common, _ := safefile.Real(GitDir(top))
	return common
}

// repository is a work tree to ask git about.
type repository struct {
	top      string
	isNested bool
}

// outerVariables are those that a hook sets for the outer repository.
var outerVariables = []string{"GIT_DIR", "GIT_INDEX_FILE", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY"}

func (r repository) git(ctx context.Context, stdin []byte, args ...string) ([]byte, error) {
	if !r.isNested {
		return gitWith(ctx, nil, r.top, stdin, args...)
	}
	env := slices.DeleteFunc(os.Environ(), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return slices.Contains(outerVariables, name)
	})
	// A repository that came in an archive has its maker's settings, and this one names a program to run.
	return gitWith(ctx, env, r.top, stdin, append([]string{"-c", "core.fsmonitor="}, args...)...)
}
