package learnings

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"github.com/terraphim/tkg/internal/sys/project"
	"github.com/terraphim/tkg/internal/sys/safefile"
	"github.com/terraphim/tkg/internal/sys/worktree"
)

// Store is the folders that hold captures, corrections and learnings. It keeps no state between
// calls, so it sees what other processes write, needs no closing, and is safe for concurrent use.
type Store struct {
	dir     string
	options Options
	// clone is the one around dir, if any.
	clone *worktree.Clone
	// The first of each takes what is new.
	roots, captureRoots []*root
}

var (
	// ErrNoProject is returned by Open when ProjectOnly finds no store to open.
	ErrNoProject = errors.New("no .terraphim folder or git repository here or above; " +
		"run `tkg init`, or set TERRAPHIM_LEARNINGS_DIR")
	// ErrNotFound marks an id that nothing starts with.
	ErrNotFound = errors.New("not found")
)

// Open returns the store for work in the folder dir. It creates nothing until there is something to
// write. Outside any project or repository, and with no other folder in the options, dir is taken as a
// project's top.
func Open(dir string, options Options) (*Store, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	options.LockWait = cmp.Or(options.LockWait, time.Minute)
	options.Threshold = cmp.Or(options.Threshold, DefaultThreshold)
	if !(options.Threshold > 0 && options.Threshold <= 1) {
		return nil, fmt.Errorf("the similarity threshold is %v; want a number above 0 and at most 1", options.Threshold)
	}
	s := &Store{dir: dir, options: options}
	if options.Scope != GlobalOnly {
		if err := s.addOwnRoots(); err != nil {
			return nil, err
		}
	}
	if options.GlobalDir != "" && options.Scope != ProjectOnly {
		s.roots = append(s.roots, globalRoot(options.GlobalDir))
		captureDir := cmp.Or(options.GlobalCaptureDir, options.GlobalDir)
		s.captureRoots = append(s.captureRoots, globalRoot(captureDir))
	}
	if options.Dir != "" && options.Scope != GlobalOnly {
		s.roots = []*root{s.namedRoot(options.Dir, s.roots)}
	}
	if len(s.roots) == 0 {
		return nil, ErrNoProject
	}
	if options.CaptureDir != "" {
		s.captureRoots = []*root{s.namedRoot(options.CaptureDir, s.captureRoots)}
	}
	if len(s.captureRoots) == 0 {
		s.captureRoots = s.roots[0].folders()
	}
	return s, nil
}

// addOwnRoots adds the store of the nearest project or repository.
func (s *Store) addOwnRoots() error {
	top, inProject := project.Find(s.dir)
	clone, inClone := worktree.FindClone(s.dir)
	var outer string
	switch {
	case inClone && len(clone.Top) > len(top):
		top, outer = clone.Top, top
	case !inProject && s.options.Scope == Everywhere && s.options.Dir+s.options.GlobalDir == "":
		top = s.dir
	case !inProject:
		return nil
	}
	own := newRoot(checkoutDir(top), top)
	if _, err := safefile.Inside(top, own.dir); err != nil {
		return err
	}
	if inClone {
		s.clone, own = &clone, newHome(clone, top)
		own.migrate(s.options.LockWait)
	}
	s.roots, s.captureRoots = []*root{own}, own.folders()
	if outer != "" && s.options.Scope == Everywhere {
		above := newRoot(checkoutDir(outer), outer)
		above.crossesRepositories = true
		if _, err := safefile.Inside(outer, above.dir); err != nil {
			return err
		}
		s.roots, s.captureRoots = append(s.roots, above), append(s.captureRoots, above)
	}
	return nil
}

func checkoutDir(top string) string { return filepath.Join(top, project.DirName, "learnings") }

// newHome returns the home of the project at top. Each project of a repository has its own.
func newHome(clone worktree.Clone, top string) *root {
	dir := filepath.Join(clone.Home(), "learnings")
	if top != clone.Top {
		dir = filepath.Join(clone.Home(), "projects", clone.Within(top), "tkg-learnings")
	}
	home, checkout := newRoot(dir, top), newRoot(checkoutDir(top), top)
	home.clone, home.checkout = &clone, checkout
	checkout.clone, checkout.home = &clone, home
	return home
}

func globalRoot(dir string) *root {
	r := newRoot(dir, "")
	r.global, r.crossesRepositories = true, true
	return r
}

// namedRoot is the root at a path from the options: one of the usual ones, if it names that.
func (s *Store) namedRoot(path string, usual []*root) *root {
	if !filepath.IsAbs(path) {
		path = filepath.Join(s.dir, path)
	}
	path = filepath.Clean(path)
	if at := slices.IndexFunc(usual, func(r *root) bool { return r.checkout.dir == path }); at >= 0 {
		return usual[at]
	}
	return newRoot(path, "")
}

// Dir is the folder that takes new learnings, the same in all of a clone's work trees. It may not exist yet.
func (s *Store) Dir() string { return s.roots[0].dir }

// Fault is a file or folder that could not be read. tkg leaves it alone.
type Fault struct {
	Path string `json:"path"`
	// Problem says what is wrong, with the line and the remedy where there is one.
	Problem string `json:"problem"`
}

func (f Fault) Error() string { return Printable(f.Path + ": " + f.Problem) }

func notFound(noun, prefix string) error {
	return fmt.Errorf("%s %q %w; `tkg learn list` shows the ids", noun, prefix, ErrNotFound)
}

func ambiguous(prefix string, ids []string) error {
	return fmt.Errorf("%d ids start with %q, such as %s and %s; give more of the id",
		len(ids), prefix, Printable(ids[0]), Printable(ids[1]))
}
