package learnings

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/terraphim/tkg/internal/sys/project"
	"github.com/terraphim/tkg/internal/sys/safefile"
)

// DefaultThreshold is the Similarity at which Share merges.
const DefaultThreshold = 0.85

// Scope chooses a Store's folders.
type Scope int

const (
	// Everywhere writes to the project's store, or outside a project to the global one, and reads both.
	Everywhere Scope = iota
	// ProjectOnly is the project's store, or TERRAPHIM_LEARNINGS_DIR, and never the global one.
	ProjectOnly
	// GlobalOnly is the user's own store, which all projects share.
	GlobalOnly
)

// Options adjust a Store. The zero value is right for a person at a terminal.
type Options struct {
	Scope Scope
	// ForAgent hides what came with a clone, unless the user has run `tkg trust` on the project.
	// Nothing hidden is listed, found, suggested or merged into. Set it whenever results reach an agent.
	ForAgent bool
	// Threshold is the Similarity at which Share merges. Zero means $TKG_LEARN_THRESHOLD, or DefaultThreshold.
	Threshold float64
	// Ignore holds patterns, with * for any text, of commands that are not captured. Nil means the
	// comma-separated $TKG_LEARN_IGNORE if it is set, or else the common test runners.
	Ignore []string
	// LockWait is how long a write waits for other processes. Zero means a minute.
	LockWait time.Duration
}

// Store is the folders that hold captures, corrections and learnings. It keeps no state between
// calls, so it sees what other processes write, needs no closing, and is safe for concurrent use.
type Store struct {
	dir     string
	options Options
	// The first of each takes what is new.
	roots, captureRoots []*root
}

var (
	// ErrNoProject is returned by Open when ProjectOnly finds no store to open.
	ErrNoProject = errors.New("no .terraphim folder here or above; run `tkg init`, or set TERRAPHIM_LEARNINGS_DIR")
	// ErrNotFound marks an id that nothing starts with.
	ErrNotFound = errors.New("not found")
)

// Open returns the store for work in the folder dir. It creates nothing until there is something to write.
//
// Learnings are in $TERRAPHIM_LEARNINGS_DIR alone if that is set, and captures and corrections in
// $TERRAPHIM_DEFAULT_DATA_PATH/terraphim/learnings alone if that is.
func Open(dir string, options Options) (*Store, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	if err := options.complete(); err != nil {
		return nil, err
	}
	s := &Store{dir: dir, options: options}
	if top, found := project.Find(dir); found && options.Scope != GlobalOnly {
		own := &root{dir: filepath.Join(top, project.DirName, "learnings"), project: top}
		if _, err := safefile.Inside(top, own.dir); err != nil {
			return nil, err
		}
		s.roots, s.captureRoots = []*root{own}, []*root{own}
	}
	if options.Scope != ProjectOnly {
		s.roots = append(s.roots, &root{dir: globalDir("com.aks.terraphim"), global: true})
		s.captureRoots = append(s.captureRoots, &root{dir: globalDir("terraphim"), global: true})
	}
	if named := os.Getenv("TERRAPHIM_LEARNINGS_DIR"); named != "" && options.Scope != GlobalOnly {
		s.roots = []*root{s.namedRoot(named, s.roots)}
	}
	if len(s.roots) == 0 {
		return nil, ErrNoProject
	}
	if named := os.Getenv("TERRAPHIM_DEFAULT_DATA_PATH"); named != "" {
		s.captureRoots = []*root{s.namedRoot(filepath.Join(named, "terraphim", "learnings"), s.captureRoots)}
	}
	if len(s.captureRoots) == 0 {
		s.captureRoots = s.roots
	}
	return s, nil
}

func (o *Options) complete() error {
	o.LockWait = cmp.Or(o.LockWait, time.Minute)
	if text := os.Getenv("TKG_LEARN_THRESHOLD"); o.Threshold == 0 && text != "" {
		var err error
		if o.Threshold, err = strconv.ParseFloat(text, 64); err != nil || o.Threshold == 0 {
			return fmt.Errorf("TKG_LEARN_THRESHOLD is %q; want a number above 0 and at most 1", text)
		}
	}
	if o.Threshold = cmp.Or(o.Threshold, DefaultThreshold); !(o.Threshold > 0 && o.Threshold <= 1) {
		return fmt.Errorf("the similarity threshold is %v; want a number above 0 and at most 1", o.Threshold)
	}
	if o.Ignore == nil {
		patterns, set := os.LookupEnv("TKG_LEARN_IGNORE")
		if !set {
			patterns = testRunners
		}
		o.Ignore = strings.Split(patterns, ",")
	}
	return nil
}

// namedRoot is the root at a path from the environment: one of the usual ones, if it names that.
func (s *Store) namedRoot(path string, usual []*root) *root {
	if !filepath.IsAbs(path) {
		path = filepath.Join(s.dir, path)
	}
	path = filepath.Clean(path)
	if at := slices.IndexFunc(usual, func(r *root) bool { return r.dir == path }); at >= 0 {
		return usual[at]
	}
	return &root{dir: path}
}

// globalDir is the user's store. On macOS, Terraphim keeps captures and learnings under different names.
func globalDir(macName string) string {
	home, err := os.UserHomeDir()
	if err != nil {
		home = os.DevNull // never a relative path, which a repository could fill
	}
	switch data := os.Getenv("XDG_DATA_HOME"); {
	case filepath.IsAbs(data):
		return filepath.Join(data, "terraphim", "learnings")
	case runtime.GOOS == "darwin":
		return filepath.Join(home, "Library", "Application Support", macName, "learnings")
	}
	return filepath.Join(home, ".local", "share", "terraphim", "learnings")
}

// Dir is the folder that takes new learnings. It may not exist yet.
func (s *Store) Dir() string { return s.roots[0].dir }

// Fault is a file or folder that could not be read. tkg leaves it alone.
type Fault struct {
	Path string `json:"path"`
	// Problem says what is wrong, with the line and the remedy where there is one.
	Problem string `json:"problem"`
}

func (f Fault) Error() string { return Printable(f.Path + ": " + f.Problem) }

// Faults returns every learning, capture and correction that cannot be read.
func (s *Store) Faults() []Fault {
	var faults []Fault
	for _, r := range s.roots {
		ix := openIndex(r, everyFile)
		faults = append(faults, ix.faults()...)
		ix.close()
	}
	_, ofCaptures := s.Captures()
	_, ofCorrections := s.Corrections()
	faults = slices.Concat(faults, ofCaptures, ofCorrections)
	slices.SortFunc(faults, func(a, b Fault) int { return cmp.Compare(a.Path, b.Path) })
	return slices.Compact(faults)
}

func notFound(noun, prefix string) error {
	return fmt.Errorf("%s %q %w; `tkg learn list` shows the ids", noun, prefix, ErrNotFound)
}

func ambiguous(prefix string, ids []string) error {
	return fmt.Errorf("%d ids start with %q, such as %s and %s; give more of the id", len(ids), prefix, Printable(ids[0]), Printable(ids[1]))
}
