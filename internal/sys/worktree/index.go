package worktree

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"sort"
	"strings"

	"github.com/terraphim/tkg/internal/sys/nocopy"
	"github.com/terraphim/tkg/internal/sys/safefile"
)

// The modes of index entries that tkg tells apart.
const (
	modeFile    = "100644"
	modeSymlink = "120000"
)

// Index is git's staged view of a folder: what the next commit holds. It asks git, which alone
// knows every index format and which index a hook is meant to see.
type Index struct {
	// Entries are sorted by path.
	Entries []Entry

	top    string
	prefix string // the folder's path from top, with a final slash unless empty
	file   string // the index file, or "" for the one that git would use
}

// Entry is a staged file. Its Path is slash-separated and relative to the index's folder.
type Entry struct {
	Path, Mode, Object string
	// Sparse marks a file outside a sparse checkout.
	Sparse bool
	// Unmerged marks a conflict. Object is then the common ancestor's, or empty if there is none.
	Unmerged bool

	unwatched bool // git is told not to look at its file
}

// IsFile reports whether the entry is neither a symlink nor a submodule.
func (e Entry) IsFile() bool { return strings.HasPrefix(e.Mode, "100") }

// ErrNotInGit marks a folder outside any git work tree.
var ErrNotInGit = errors.New("not in a git repository")

// ReadIndex returns what is staged under the absolute path dir, which a sparse checkout may lack.
func ReadIndex(dir string) (*Index, error) {
	top, prefix, err := Prefix(dir)
	if err != nil {
		return nil, err
	}
	index := &Index{top: top, prefix: prefix}
	return index, index.list()
}

// Prefix splits the absolute path dir into the top of its work tree and the way down from there,
// which ends in a slash unless it is empty.
func Prefix(dir string) (top, prefix string, err error) {
	if resolved, err := filepath.EvalSymlinks(dir); err == nil {
		dir = resolved
	}
	top, inGit := Top(dir)
	if !inGit {
		return "", "", fmt.Errorf("%s is %w", dir, ErrNotInGit)
	}
	return top, strings.TrimPrefix(filepath.ToSlash(dir[len(top):])+"/", "/"), nil
}

func (x *Index) git(stdin []byte, args ...string) ([]byte, error) {
	if x.file == "" {
		return Git(x.top, stdin, args...)
	}
	return gitWith(context.Background(), append(os.Environ(), "GIT_INDEX_FILE="+x.file), x.top, stdin, args...)
}

func (x *Index) list() error {
	args := []string{"ls-files", "-z", "--stage", "-v"}
	if x.prefix != "" {
		args = append(args, "--", ":(literal)"+x.prefix)
	}
	out, err := x.git(nil, args...)
	if err != nil {
		return err
	}
	x.Entries = make([]Entry, 0, bytes.Count(out, []byte{0}))
	// A record is "H 100644 <object> <stage>\t<path>".
	for record := range strings.SplitSeq(nocopy.String(out), "\x00") {
		facts, file, _ := strings.Cut(record, "\t")
		if len(facts) < len("H 100644 x 0") || len(file) <= len(x.prefix) {
			continue
		}
		stage := facts[len(facts)-1]
		entry := Entry{Path: file[len(x.prefix):], Mode: facts[2:8], Object: facts[9 : len(facts)-2]}
		entry.Sparse, entry.Unmerged, entry.unwatched = facts[0]|0x20 == 's', stage != '0', facts[0] != 'H'
		if stage > '1' {
			if n := len(x.Entries); n > 0 && x.Entries[n-1].Path == entry.Path {
				continue
			}
			entry.Object = ""
		}
		x.Entries = append(x.Entries, entry)
	}
	return nil
}

// Lookup returns the entry at a path.
func (x *Index) Lookup(file string) (Entry, bool) {
	i, found := sort.Find(len(x.Entries), func(i int) int { return strings.Compare(file, x.Entries[i].Path) })
	if !found {
		return Entry{}, false
	}
	return x.Entries[i], true
}

// Under returns the entries inside a folder.
func (x *Index) Under(dir string) []Entry {
	from, to := Under(dir, len(x.Entries), func(i int) string { return x.Entries[i].Path })
	return x.Entries[from:to]
}

// Resolve follows the staged symlinks in a path. It returns "" if they loop or leave the folder.
func (x *Index) Resolve(file string) (string, error) {
	const maxLinks = 40
	for end, links := 0, 0; end <= len(file); end++ {
		if end < len(file) && file[end] != '/' {
			continue
		}
		entry, _ := x.Lookup(file[:end])
		if entry.Mode != modeSymlink {
			continue
		}
		target, err := x.git(nil, "cat-file", "blob", entry.Object)
		if err != nil {
			return "", err
		}
		file, end = path.Join(path.Dir(entry.Path), string(target), file[end:]), 0
		links++
		if links > maxLinks || path.IsAbs(string(target)) || !filepath.IsLocal(file) {
			return "", nil
		}
	}
	return file, nil
}

// OnlyIntended reports whether a path was added with `git add -N`, which no commit includes.
func (x *Index) OnlyIntended(file string) (bool, error) {
	out, err := x.git(nil, "diff-files", "--name-only", "--diff-filter=A", "--", ":(literal)"+x.prefix+file)
	return len(out) > 0, err
}

// Ignores reports whether git ignores a path that it does not track.
func (x *Index) Ignores(file string) (bool, error) {
	_, err := x.git(nil, "check-ignore", "-q", "--", "./"+x.prefix+file)
	if SaidNo(err) {
		return false, nil
	}
	return err == nil, err
}

// Stage gives each path its new content and leaves the work tree alone. The entries that sparse
// names are marked as outside the checkout.
func (x *Index) Stage(contents map[string][]byte, sparse []string) error {
	var fromDisk, records, outside, inside []byte
	for file, content := range contents {
		name := x.prefix + file + "\x00"
		old, _ := x.Lookup(file)
		onDisk, err := safefile.Read(filepath.Join(x.top, x.prefix, file), int64(len(content)))
		if err == nil && !old.unwatched && bytes.Equal(onDisk, content) {
			fromDisk = append(fromDisk, name...)
			continue
		}
		object, err := x.git(content, "hash-object", "-w", "--stdin")
		if err != nil {
			return err
		}
		records = fmt.Appendf(records, "%s %s\t%s", cmp.Or(old.Mode, modeFile), bytes.TrimSpace(object), name)
		if slices.Contains(sparse, file) {
			outside = append(outside, name...)
		} else {
			inside = append(inside, ":(literal)"+name...)
		}
	}
	for _, step := range []struct {
		input []byte
		args  []string
	}{
		{fromDisk, []string{"-c", "core.safecrlf=false", "update-index", "--add", "-z", "--stdin"}},
		{records, []string{"update-index", "-z", "--index-info"}},
		{outside, []string{"update-index", "--skip-worktree", "-z", "--stdin"}},
		// Without their files' times, git's plumbing would take these entries for modified.
		{inside, []string{"add", "--refresh", "--pathspec-from-file=-", "--pathspec-file-nul"}},
	} {
		if len(step.input) > 0 {
			if _, err := x.git(step.input, step.args...); err != nil {
				return err
			}
		}
	}
	return nil
}

// AfterCommit returns the index that will be left once the commit is made, or nil if that is this
// one. `git commit PATH` shows its hooks a temporary index, and holds the next real one in
// index.lock; what a hook stages only in the first would look reverted afterwards.
func (x *Index) AfterCommit() (*Index, error) {
	temporary := os.Getenv("GIT_INDEX_FILE")
	if !strings.HasPrefix(filepath.Base(temporary), "next-index-") {
		return nil, nil
	}
	next := &Index{top: x.top, prefix: x.prefix, file: filepath.Join(filepath.Dir(temporary), "index.lock")}
	return next, next.list()
}

// LeavesOut reports whether a sparse checkout lacks tracked files under the absolute path dir.
func LeavesOut(dir string) bool {
	if !IsSparse(dir) {
		return false
	}
	index, err := ReadIndex(dir)
	isMissing := func(e Entry) bool { return e.Sparse && !safefile.Exists(filepath.Join(dir, e.Path)) }
	return err == nil && slices.ContainsFunc(index.Entries, isMissing)
}
