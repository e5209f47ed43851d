package kgreport

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/terraphim/tkg/internal/sys/worktree"
	"github.com/terraphim/tkg/kgbuild"
)

const workTree = "the work tree"

// Compare returns the graph's change between two git revisions. An empty to is the work tree,
// unless from is a range: A..B, or A...B to start where the two diverged. A side with no graph is empty.
func Compare(graph kgbuild.Graph, from, to string) (Diff, error) {
	base := from
	if left, right, isRange := strings.Cut(from, ".."); isRange && to == "" {
		right, diverged := strings.CutPrefix(right, ".")
		from, to = cmp.Or(left, "HEAD"), cmp.Or(right, "HEAD")
		base = from
		if diverged {
			out, err := worktree.Git(graph.Root, nil, "merge-base", "--end-of-options", from, to)
			if err != nil {
				return Diff{}, fmt.Errorf("no common ancestor of %q and %q is here; a shallow clone may need `git fetch --unshallow`: %w", from, to, err)
			}
			base = strings.TrimSpace(string(out))
		}
	}
	before, err := filesAt(graph, base)
	if err != nil {
		return Diff{}, err
	}
	var after []kgbuild.File
	if to != "" {
		after, err = filesAt(graph, to)
	} else {
		after, _, err = graph.Files()
	}
	if wasRemoved := errors.Is(err, kgbuild.ErrNoGraph) && len(before) > 0; err != nil && !wasRemoved {
		return Diff{}, err
	}
	diff := compare(newSide(before), newSide(after))
	diff.From, diff.To = from, cmp.Or(to, workTree)
	return diff, nil
}

func filesAt(graph kgbuild.Graph, revision string) ([]kgbuild.File, error) {
	commit, err := worktree.ReadCommit(graph.Root, revision)
	if err != nil {
		return nil, err
	}
	objects := commit.Objects()
	defer objects.Close()
	files, _, err := graph.FilesIn(commit, objects)
	if err != nil && !errors.Is(err, kgbuild.ErrNoGraph) {
		return nil, fmt.Errorf("at %s: %w", revision, err)
	}
	return files, nil
}
