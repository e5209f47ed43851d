package kgdiff

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/terraphim/tkg/internal/code/lang"
	"github.com/terraphim/tkg/internal/graph/codemap"
	"github.com/terraphim/tkg/internal/sys/safefile"
	"github.com/terraphim/tkg/internal/sys/worktree"
	"github.com/terraphim/tkg/kgbuild"
)

const workTree = "the work tree"

// Compare returns the change between two git revisions. An empty to is the work tree, unless from is a
// range: A..B, or A...B to start where the two diverged. A side with no graph is empty. mapOfWorkTree is
// called only if code has changed.
func Compare(graph kgbuild.Graph, from, to string, mapOfWorkTree func() (*codemap.Map, error)) (Diff, error) {
	from, base, to, err := parseRange(graph.Root, from, to)
	if err != nil {
		return Diff{}, err
	}
	old, err := openRevision(graph, base)
	if err != nil {
		return Diff{}, err
	}
	defer old.objects.Close()
	now, err := openRevision(graph, to)
	if wasRemoved := errors.Is(err, kgbuild.ErrNoGraph) && len(old.concepts) > 0; err != nil && !wasRemoved {
		return Diff{}, err
	}
	defer now.objects.Close()

	before, after := newSide(old.concepts), newSide(now.concepts)
	diff := compare(before, after)
	diff.From, diff.To = from, cmp.Or(to, workTree)
	edits, err := editsBetween(old, now)
	if err != nil || len(edits) == 0 {
		return diff, err
	}
	m, err := mapOfWorkTree()
	if err == nil {
		diff.addImpact(m, edits, before, after)
	}
	return diff, err
}

// parseRange returns both ends as they were named, and the revision at which the comparison starts.
func parseRange(root, first, second string) (from, base, to string, err error) {
	left, right, isRange := strings.Cut(first, "..")
	if !isRange || second != "" {
		return first, first, second, nil
	}
	right, diverged := strings.CutPrefix(right, ".")
	from, to = cmp.Or(left, "HEAD"), cmp.Or(right, "HEAD")
	if !diverged {
		return from, from, to, nil
	}
	out, err := worktree.Git(root, nil, "merge-base", "--end-of-options", from, to)
	if err != nil {
		err = fmt.Errorf("no common ancestor of %q and %q is here; "+
			"a shallow clone may need `git fetch --unshallow`: %w", from, to, err)
	}
	return from, strings.TrimSpace(string(out)), to, err
}

// revision is one side of a change: a commit, or with no name the work tree.
type revision struct {
	root, name string
	concepts   []kgbuild.File
	commit     *worktree.Index
	objects    *worktree.Objects
}

func openRevision(graph kgbuild.Graph, name string) (r revision, err error) {
	r = revision{root: graph.Root, name: name}
	if name == "" {
		r.concepts, _, err = graph.Files()
		return r, err
	}
	r.commit, err = worktree.ReadCommit(graph.Root, name)
	if err != nil {
		return r, err
	}
	r.objects = r.commit.Objects()
	r.concepts, _, err = graph.FilesIn(r.commit, r.objects)
	if err != nil && !errors.Is(err, kgbuild.ErrNoGraph) {
		r.objects.Close()
		return r, fmt.Errorf("at %s: %w", name, err)
	}
	return r, nil
}

// text is empty for a file that this side lacks, or that is too large to be code.
func (r revision) text(file string) string {
	var data []byte
	if r.commit == nil {
		data, _ = safefile.Read(filepath.Join(r.root, file), codemap.MaxFileBytes)
	} else {
		data, _, _ = r.commit.ReadFile(r.objects, file, codemap.MaxFileBytes)
	}
	data, _ = lang.Decode(data)
	// git may have changed the line ends on the way to the disk.
	return strings.ReplaceAll(string(data), "\r\n", "\n")
}

// editsBetween returns the project's own source files that differ, with the new ones that git has not been told of.
func editsBetween(old, now revision) ([]edit, error) {
	top, prefix, err := worktree.Prefix(old.root)
	if err != nil {
		return nil, err
	}
	commands := [][]string{{"diff", "--name-only", "-z", "--no-renames", "--end-of-options", old.name}}
	if now.commit != nil {
		commands[0] = append(commands[0], now.name)
	} else {
		commands = append(commands, []string{"ls-files", "-z", "--others", "--exclude-standard"})
	}
	var files []string
	for _, command := range commands {
		out, err := worktree.Git(top, nil, append(command, "--", ":(literal)./"+prefix)...)
		if err != nil {
			return nil, err
		}
		files = slices.Concat(files, worktree.SplitNUL(out))
	}
	var edits []edit
	for _, file := range files {
		file = strings.TrimPrefix(file, prefix)
		if codemap.IsCode(file) {
			edits = append(edits, edit{file, old.text(file), now.text(file)})
		}
	}
	return edits, nil
}
