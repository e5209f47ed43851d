package worktree

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"sort"
	"strings"
	"time"

	"github.com/zeebo/xxh3"

	"github.com/terraphim/tkg/internal/sys/cachefile"
	"github.com/terraphim/tkg/internal/sys/stamp"
)

// snapshot is git's list of files with the evidence that it still holds.
type snapshot struct {
	paths      []string
	dirs       []folder // sorted by path
	repoRules  []string
	rules      []string // repoRules and every .gitignore
	ruleStamps []stamp.Stamp
	// repositories are the folders that hold another repository, or are submodules.
	repositories []string
}

type folder struct {
	path    string
	stamp   stamp.Stamp
	names   uint64 // a hash of the entries: an editor's save changes the stamp but not this
	holds   int
	subdirs []string
}

const (
	holdsIgnoreFile = 1 << iota
	holdsRepo
)

// readFolder also returns the paths of the folder's entries.
func readFolder(top, dir string, start time.Time) (folder, []string) {
	full := filepath.Join(top, dir)
	f := folder{path: dir}
	entries, _ := os.ReadDir(full) // git passes over an unreadable folder too
	f.stamp = stamp.Since(full, start).Stamp
	names := make([]string, 0, len(entries))
	for _, entry := range entries {
		name := entry.Name()
		f.names += xxh3.HashStringSeed(name, uint64(entry.Type()))
		switch {
		case name == ".git":
			f.holds |= holdsRepo
			continue
		case name == ".gitignore":
			f.holds |= holdsIgnoreFile
		case entry.IsDir():
			f.subdirs = append(f.subdirs, name)
		}
		names = append(names, path.Join(dir, name))
	}
	return f, names
}

// readFolderAfterGit reads a folder that git has already listed, at some time after start. If it
// has changed since, git may have missed entries, so the next run must not take them as seen.
func readFolderAfterGit(top, dir string, start time.Time) folder {
	f, _ := readFolder(top, dir, start)
	if f.stamp == stamp.Unsure {
		f.names = 0
	}
	return f
}

func (s *snapshot) folder(dir string) (folder, bool) {
	i, found := sort.Find(len(s.dirs), func(i int) int { return strings.Compare(dir, s.dirs[i].path) })
	if !found {
		return folder{}, false
	}
	return s.dirs[i], true
}

func (s *snapshot) dirPaths() []string {
	paths := make([]string, len(s.dirs))
	for i, dir := range s.dirs {
		paths[i] = dir.path
	}
	return paths
}

func (s *snapshot) listing() Listing {
	return Listing{Paths: s.paths, Dirs: s.dirPaths(), Rules: s.rules, Repositories: s.repositories}
}

func (s *snapshot) lists(path string) bool {
	_, listed := slices.BinarySearch(s.paths, path)
	return listed
}

func (s *snapshot) stampRules(top string, start time.Time) {
	s.rules = slices.Clone(s.repoRules)
	for _, dir := range s.dirs {
		if dir.holds&holdsIgnoreFile != 0 {
			s.rules = append(s.rules, filepath.Join(top, dir.path, ".gitignore"))
		}
	}
	for _, rule := range s.rules {
		s.ruleStamps = append(s.ruleStamps, stamp.Since(rule, start).Stamp)
	}
}

func (s *snapshot) rulesChanged() bool {
	for i, rule := range s.rules {
		if !stamp.Of(rule).Stamp.Same(s.ruleStamps[i]) {
			return true
		}
	}
	return false
}

func snapshotFormat() string { return "worktree 3\x00" + strings.Join(Steering(), "\x00") }

// Steering returns, in order, the environment's variables that point git at other indexes and settings.
func Steering() []string {
	steering := slices.DeleteFunc(os.Environ(), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return !strings.HasPrefix(name, "GIT_CONFIG") && !slices.Contains(gitVariables, name)
	})
	slices.Sort(steering)
	return steering
}

var gitVariables = []string{"GIT_DIR", "GIT_INDEX_FILE", "GIT_WORK_TREE", "HOME", "XDG_CONFIG_HOME"}

func (s *snapshot) save(path string) {
	var e cachefile.Encoder
	e.Strings(s.paths)
	e.Int(len(s.dirs))
	for _, dir := range s.dirs {
		e.String(dir.path)
		e.Uint64(uint64(dir.stamp))
		e.Uint64(dir.names)
		e.Int(dir.holds)
		e.Strings(dir.subdirs)
	}
	e.Strings(s.repositories)
	e.Strings(s.repoRules)
	e.Strings(s.rules)
	for _, ruleStamp := range s.ruleStamps {
		e.Uint64(uint64(ruleStamp))
	}
	cachefile.Save(path, snapshotFormat(), &e)
}

func loadSnapshot(path string) (s *snapshot, cached bool) {
	d, ok := cachefile.Map(path, snapshotFormat())
	if !ok {
		return &snapshot{}, false
	}
	s = &snapshot{paths: d.Strings(), dirs: make([]folder, d.Count())}
	for i := range s.dirs {
		s.dirs[i] = folder{d.String(), stamp.Stamp(d.Uint64()), d.Uint64(), d.Int(), d.Strings()}
	}
	s.repositories, s.repoRules, s.rules = d.Strings(), d.Strings(), d.Strings()
	for range s.rules {
		s.ruleStamps = append(s.ruleStamps, stamp.Stamp(d.Uint64()))
	}
	return s, true
}
