package discard

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/zeebo/xxh3"

	"github.com/terraphim/tkg/internal/sys/cachefile"
	"github.com/terraphim/tkg/internal/sys/safefile"
	"github.com/terraphim/tkg/internal/sys/worktree"
)

const (
	baselineFormat = "baseline 3"
	// baselineTime leaves the hook time to answer in a work tree that git takes too long over.
	baselineTime = 4 * time.Second
	// Past these, a file stays a person's for the whole conversation, even once it is committed.
	maxHashed     = 200
	maxHashedSize = 256 << 10
)

// baseline is what a work tree held of other people's when a conversation first came to it.
type baseline struct {
	// uncommitted are the changed, untracked and ignored paths, sorted. A folder stands for all it holds.
	uncommitted []string
	// blobs holds git's id for the content of each, or nothing.
	blobs []string
	// work has those of them that git does not ignore.
	work []string
	// head is empty before the first commit. tips are the commits of the branches and stashes.
	head string
	tips []string
}

func (l Ledger) baselinePath(top string) string {
	return l.path(fmt.Sprintf("baseline-%016x", xxh3.HashString(top)))
}

// Enter takes the baseline of the work tree around dir, and copies its uncommitted work, unless there
// is one. The later that is done, the more counts as a person's.
func (l Ledger) Enter(ctx context.Context, dir string, store Store) error {
	top, _, err := worktree.Prefix(dir)
	if err != nil || safefile.Exists(l.baselinePath(top)) {
		return nil //nolint:nilerr // outside git, only the age of a file tells whose it is
	}
	base, err := takeBaseline(ctx, top)
	if err != nil {
		// The empty file holds every discard there, and spares later events the same failure.
		putErr := cachefile.Put(l.baselinePath(top))
		return errors.Join(fmt.Errorf("cannot note what is uncommitted in %s: %w", top, err), putErr)
	}
	var out cachefile.Encoder
	out.Strings(base.uncommitted)
	out.Strings(base.blobs)
	out.Strings(base.work)
	out.String(base.head)
	out.Strings(base.tips)
	cachefile.Save(l.baselinePath(top), baselineFormat, &out)
	return store.saveWork(top, base.work)
}

func takeBaseline(ctx context.Context, top string) (base baseline, err error) {
	ctx, cancel := context.WithTimeout(ctx, baselineTime)
	defer cancel()
	var head, branches, stashes []byte
	var commits sync.WaitGroup
	commits.Go(func() {
		// Each of these fails only where there is no such commit, or where the status fails too.
		head, _ = worktree.Query(ctx, top, nil, "rev-parse", "--quiet", "--verify", "HEAD")
		branches, _ = worktree.Query(ctx, top, nil, "rev-parse", "--branches", "--remotes")
		stashes, _ = worktree.Query(ctx, top, nil, "rev-list", "--walk-reflogs", "refs/stash", "--")
	})
	changes, err := status(ctx, top, "--untracked-files=all", "--ignored=matching")
	commits.Wait()
	slices.SortFunc(changes, func(a, b change) int { return strings.Compare(a.path, b.path) })
	hashed := 0
	for _, change := range changes {
		if change.staged != '!' {
			base.work = append(base.work, change.path)
		}
		blob := ""
		if change.staged != '!' && hashed < maxHashed {
			blob = blobOf(filepath.Join(top, change.path))
			hashed++
		}
		base.uncommitted, base.blobs = append(base.uncommitted, change.path), append(base.blobs, blob)
	}
	base.head = strings.TrimSpace(string(head))
	base.tips = strings.Fields(string(slices.Concat(head, branches, stashes)))
	return base, cmp.Or(err, ctx.Err())
}

func blobOf(file string) string {
	content, err := safefile.Read(file, maxHashedSize)
	if err != nil {
		return ""
	}
	return worktree.ObjectID(content)
}

func (l Ledger) baseline(top string) (base baseline, found bool) {
	in, found := cachefile.Load(l.baselinePath(top), baselineFormat)
	if !found {
		return baseline{}, false
	}
	return baseline{
		uncommitted: in.Strings(), blobs: in.Strings(), work: in.Strings(), head: in.String(), tips: in.Strings(),
	}, true
}

func (b baseline) lists(path string) bool {
	_, found := slices.BinarySearch(b.uncommitted, path)
	return found
}

// listsAbove reports whether the path lies in a folder that is listed as a whole.
func (b baseline) listsAbove(file string) bool {
	for dir := path.Dir(file); dir != "."; dir = path.Dir(dir) {
		if b.lists(dir) {
			return true
		}
	}
	return false
}

// change is a line of `git status --porcelain`.
type change struct {
	// path is from the top of the work tree. staged and unstaged are git's letters, or spaces.
	path             string
	staged, unstaged byte
}

func status(ctx context.Context, dir string, args ...string) (changes []change, err error) {
	args = append([]string{"status", "--porcelain", "-z", "--no-renames"}, args...)
	out, err := worktree.Query(ctx, dir, nil, args...)
	for _, record := range worktree.SplitNUL(out) {
		if len(record) > len("XY ") {
			changes = append(changes, change{strings.TrimSuffix(record[len("XY "):], "/"), record[0], record[1]})
		}
	}
	return changes, err
}
