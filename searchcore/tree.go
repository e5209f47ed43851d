package searchcore

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/terraphim/tkg/internal/code/lang"
	"github.com/terraphim/tkg/internal/sys/project"
	"github.com/terraphim/tkg/internal/sys/safefile"
	"github.com/terraphim/tkg/internal/sys/worktree"
)

// Tree is a folder with one index, and the parts of it that are wanted.
type Tree struct {
	// Root is absolute, with no symlinks.
	Root string
	// Paths are files and folders, slash-separated and relative to Root. None means all of Root.
	Paths []string
}

// Locate groups paths, which are absolute or relative to dir, by the tree that each lies in: its git
// work tree, else its project, else dir, else the path itself. With no paths it locates dir.
func Locate(dir string, paths ...string) ([]Tree, error) {
	dir, err := safefile.Real(dir)
	if err != nil {
		return nil, err
	}
	if len(paths) == 0 {
		paths = []string{"."}
	}
	var trees []Tree
	for _, given := range paths {
		target := given
		if !filepath.IsAbs(target) {
			target = filepath.Join(dir, target)
		}
		if target, err = safefile.Real(target); errors.Is(err, fs.ErrNotExist) {
			return nil, fmt.Errorf("%s: no such file or folder (a query of several words needs quotes)", given)
		} else if err != nil {
			return nil, err
		}
		root := rootOf(target, dir)
		at := slices.IndexFunc(trees, func(t Tree) bool { return t.Root == root })
		if at < 0 {
			at, trees = len(trees), append(trees, Tree{Root: root})
		}
		inside, _ := filepath.Rel(root, target)
		trees[at].Paths = append(trees[at].Paths, filepath.ToSlash(inside))
	}
	return trees, nil
}

func rootOf(target, dir string) string {
	if !isDir(target) {
		target = filepath.Dir(target)
	}
	if top, inGit := worktree.Top(target); inGit {
		return top
	}
	if root, found := project.Find(target); found {
		return root
	}
	if inside, err := filepath.Rel(dir, target); err == nil && filepath.IsLocal(inside) {
		return dir
	}
	return target
}

func isDir(file string) bool {
	info, err := os.Stat(file)
	return err == nil && info.IsDir()
}

func (t Tree) whole() bool { return len(t.Paths) == 0 || slices.Contains(t.Paths, ".") }

func (t Tree) covers(file string) bool { return t.whole() || liesInAny(t.Paths, file) }

// liesInAny reports whether a path is one of parts, or lies under one.
func liesInAny(parts []string, file string) bool {
	return slices.ContainsFunc(parts, func(part string) bool {
		rest, under := strings.CutPrefix(file, part)
		return under && (rest == "" || rest[0] == '/')
	})
}

func (t Tree) openerOf(paths []string) opener { return safefile.OpenNear(t.Root, paths) }

// read reads a file, or only the start of a binary one that is too large, which is enough to skip it.
func (t Tree) read(buf []byte, file string) ([]byte, error) {
	data, err := safefile.ReadInto(buf, t.Root+"/"+file, MaxFileSize)
	if errors.Is(err, safefile.ErrTooLarge) {
		if start := t.startOf(file); isBinary(start) {
			return start, nil
		}
	}
	return data, err
}

func (t Tree) startOf(file string) []byte {
	opened, _, err := safefile.OpenRegular(t.Root + "/" + file)
	if err != nil {
		return nil
	}
	defer opened.Close()
	start, _ := io.ReadAll(io.LimitReader(opened, pieceSize))
	return start
}

func isBinary(data []byte) bool {
	_, binary := lang.Decode(data)
	return binary
}

// list lists the wanted parts. A file or folder named in Paths is searched even if git ignores it.
func (t Tree) list() (worktree.Listing, error) {
	var all worktree.Listing
	if _, inGit := worktree.Top(t.Root); inGit || t.whole() {
		var err error
		if all, err = worktree.ListNested(t.Root); err != nil || t.whole() {
			return all, err
		}
	}
	var paths []string
	for _, part := range t.Paths {
		full := filepath.Join(t.Root, part)
		if _, listed := slices.BinarySearch(all.Dirs, part); listed {
			from, to := worktree.Under(part, len(all.Paths), func(i int) string { return all.Paths[i] })
			paths = append(paths, all.Paths[from:to]...)
		} else if !isDir(full) {
			paths = append(paths, part)
		} else if inner, err := worktree.ListNested(full); err != nil {
			return all, err
		} else {
			for _, file := range inner.Paths {
				paths = append(paths, path.Join(part, file))
			}
		}
	}
	slices.Sort(paths)
	all.Paths = slices.Compact(paths)
	return all, nil
}
