// Package worktree answers which files a project has. Inside git that is what
// `git ls-files -co --exclude-standard` lists, since no library matches git's ignore rules or reads
// every index format; the answer is cached until something that could change it does.
package worktree

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"sort"
	"strings"

	"github.com/terraphim/tkg/internal/sys/parallel"
	"github.com/terraphim/tkg/internal/sys/project"
	"github.com/terraphim/tkg/internal/sys/stamp"
)

// File is a regular file. Its Path is slash-separated and relative to the scanned folder.
type File struct {
	Path  string
	Size  int64
	Stamp stamp.Stamp
	// Linked is as in stamp.Info.
	Linked bool
}

// Listing names what a folder holds, relative to it and sorted.
type Listing struct {
	// Paths may include symlinks and files that are gone, such as those outside a sparse checkout.
	Paths []string
	// Dirs are the folders in which a listed file could appear; "." is the folder itself.
	Dirs []string
	// Rules are the absolute paths of the files that decide what is listed. They need not exist.
	Rules []string
	// Closed are the folders outside git that could not be read, so that their files are unknown.
	Closed []string
	// Repositories are the submodules and other repositories inside. Only ListNested lists their
	// files, and Omitted has those for which it did not.
	Repositories []string
	Omitted      []Omission
}

// Scan returns the regular files under the absolute path dir that keep accepts, sorted by path.
// A nil keep accepts all.
func Scan(dir string, keep func(path string) bool) ([]File, error) {
	listing, err := List(dir)
	if err != nil {
		return nil, err
	}
	if keep != nil {
		listing.Paths = slices.DeleteFunc(listing.Paths, func(path string) bool { return !keep(path) })
	}
	return Stat(dir, listing.Paths), nil
}

// Stat returns those of paths that are regular files under dir, in order. A path in a folder that
// may not be entered is kept, so that it counts as unreadable and not as deleted.
func Stat(dir string, paths []string) []File {
	files := make([]File, len(paths))
	stamp.Each(dir, paths, func(i int, info stamp.Info) {
		if info.Kind == stamp.Regular || info.Denied {
			files[i] = File{Path: paths[i], Size: info.Size, Stamp: info.Stamp, Linked: info.Linked}
		}
	})
	return slices.DeleteFunc(files, func(f File) bool { return f.Path == "" })
}

// List lists the absolute path dir. Outside git, and in a folder that git ignores, it lists
// everything whose name does not start with a dot.
func List(dir string) (Listing, error) {
	dir, err := filepath.EvalSymlinks(dir)
	if err != nil {
		return Listing{}, err
	}
	top, inGit := Top(dir)
	if !inGit {
		return walk(dir)
	}
	whole, err := repository{top: top}.list(filepath.Join(project.CacheDir(top), "files"))
	if err != nil || dir == top {
		return whole, err
	}
	sub := filepath.ToSlash(strings.TrimPrefix(dir[len(top):], string(filepath.Separator)))
	if _, seen := slices.BinarySearch(whole.Dirs, sub); !seen {
		return walk(dir)
	}
	dirs := append(relativeTo(whole.Dirs, sub), ".")
	slices.Sort(dirs)
	return Listing{
		Paths: relativeTo(whole.Paths, sub), Dirs: dirs, Rules: whole.Rules,
		Repositories: relativeTo(whole.Repositories, sub),
	}, nil
}

// Under returns the range of n sorted paths that lie inside the folder dir.
func Under(dir string, n int, pathAt func(int) string) (from, to int) {
	if dir == "." {
		return 0, n
	}
	first, past := dir+"/", dir+string(rune('/'+1))
	return sort.Search(n, func(i int) bool { return pathAt(i) >= first }),
		sort.Search(n, func(i int) bool { return pathAt(i) >= past })
}

func relativeTo(sorted []string, dir string) []string {
	from, to := Under(dir, len(sorted), func(i int) string { return sorted[i] })
	inside := make([]string, 0, to-from)
	for _, path := range sorted[from:to] {
		inside = append(inside, path[len(dir)+1:])
	}
	return inside
}

func walk(root string) (Listing, error) {
	if _, err := os.ReadDir(root); err != nil {
		return Listing{}, err
	}
	var listing Listing
	for level := []string{"."}; len(level) > 0; {
		listing.Dirs = append(listing.Dirs, level...)
		entries, failures := make([][]os.DirEntry, len(level)), make([]error, len(level))
		parallel.Each(len(level), func(_, i int) {
			entries[i], failures[i] = os.ReadDir(filepath.Join(root, level[i]))
		})
		var next []string
		for i, dir := range level {
			if os.IsPermission(failures[i]) {
				listing.Closed = append(listing.Closed, dir)
			}
			for _, entry := range entries[i] {
				switch {
				case strings.HasPrefix(entry.Name(), "."), entry.Type()&fs.ModeDevice != 0: // to open one may start it
				case entry.IsDir():
					next = append(next, path.Join(dir, entry.Name()))
				default:
					listing.Paths = append(listing.Paths, path.Join(dir, entry.Name()))
				}
			}
		}
		level = next
	}
	slices.Sort(listing.Paths)
	slices.Sort(listing.Dirs)
	return listing, nil
}
