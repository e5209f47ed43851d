package worktree

import (
	"context"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/terraphim/tkg/internal/sys/parallel"
	"github.com/terraphim/tkg/internal/sys/stamp"
)

// maxPathspecs is where asking git about each new name stops being cheaper than asking about all.
const maxPathspecs = 64

const suspectHangAfter = 2 * time.Second

// list returns git's list for the work tree, asking git only about what may have changed.
func (r repository) list(cachePath string) (Listing, error) {
	start, top := time.Now(), r.top
	old, cached := loadSnapshot(cachePath)
	var fresh []string
	relistAll, restamped := !cached || old.rulesChanged(), false
	if cached {
		var rulesMoved bool
		fresh, restamped, rulesMoved = old.rereadChangedDirs(top)
		relistAll = relistAll || rulesMoved || len(fresh) > maxPathspecs
	}
	if !relistAll && len(fresh) == 0 {
		if restamped {
			old.save(cachePath)
		}
		return old.listing(), nil
	}

	next := &snapshot{}
	var err error
	if relistAll {
		var asking sync.WaitGroup
		asking.Go(func() { next.repoRules = r.rules() })
		next.paths, err = r.lsFiles(nil)
		asking.Wait()
	} else {
		next.paths, err = r.lsFiles(fresh)
		next.paths, next.repoRules = append(next.paths, old.paths...), old.repoRules
	}
	if err != nil {
		return Listing{}, err
	}
	slices.Sort(next.paths)
	next.paths = slices.Compact(next.paths)
	if err := next.findDirs(r, old, start); err != nil {
		return Listing{}, err
	}
	next.stampRules(top, start)
	next.save(cachePath)
	return next.listing(), nil
}

func (r repository) lsFiles(only []string) ([]string, error) {
	args := []string{"ls-files", "-z", "--cached", "--others", "--exclude-standard", "--"}
	for _, name := range only {
		args = append(args, ":(literal)"+name)
	}
	ctx, stop := context.WithCancelCause(context.Background())
	defer stop(nil)
	watchdog := time.AfterFunc(suspectHangAfter, func() { stopForFIFO(ctx, stop, r.top) })
	defer watchdog.Stop()
	out, err := r.git(ctx, nil, args...)
	// A trailing slash marks another repository inside this one.
	return slices.DeleteFunc(SplitNUL(out), func(p string) bool { return strings.HasSuffix(p, "/") }), err
}

// stopForFIFO looks for an ignore file that git would wait on for ever.
func stopForFIFO(ctx context.Context, stop context.CancelCauseFunc, top string) {
	_ = filepath.WalkDir(top, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Name() == ".gitignore" && entry.Type() == fs.ModeNamedPipe {
			stop(fmt.Errorf("%s is a FIFO, which git would wait on for ever; remove it", path))
		}
		return ctx.Err()
	})
}

// rereadChangedDirs brings the snapshot's folders up to date. It returns the names that are not in
// its list, whether any folder changed, and whether the ignore rules may have moved with them.
func (s *snapshot) rereadChangedDirs(top string) (fresh []string, changed, rulesMoved bool) {
	for i, info := range stamp.All(top, s.dirPaths()) {
		was := s.dirs[i]
		if info.Stamp.Same(was.stamp) {
			continue
		}
		now, names := readFolder(top, was.path, time.Now())
		s.dirs[i], changed = now, true
		if info.Kind != stamp.Dir || now.holds != was.holds {
			rulesMoved = true
		}
		if now.names == was.names || now.holds&holdsRepo != 0 && slices.Contains(s.repositories, was.path) {
			continue
		}
		for _, name := range names {
			if _, known := s.folder(name); !known && !s.lists(name) {
				fresh = append(fresh, name)
			}
		}
		for _, name := range now.subdirs {
			sub := path.Join(now.path, name)
			if !slices.Contains(was.subdirs, name) && !slices.Contains(fresh, sub) {
				fresh = append(fresh, sub) // a listed file became a folder
			}
		}
	}
	return fresh, changed, rulesMoved
}

// findDirs records every folder in which git would list a new file, and drops the paths that lie in
// no real folder: those behind a symlink could lead anywhere.
func (s *snapshot) findDirs(r repository, old *snapshot, start time.Time) error {
	top := r.top
	holdsFiles := map[string]bool{}
	for _, file := range s.paths {
		for dir := parent(file); !holdsFiles[dir]; dir = parent(dir) {
			holdsFiles[dir] = true
		}
	}
	var unlisted []string
	for level := []string{"."}; len(level) > 0; {
		found := make([]folder, len(level))
		parallel.Ranges(len(level), 16, func(_, from, to int) {
			for i := from; i < to; i++ {
				var known bool
				found[i], known = old.folder(level[i])
				if !known {
					found[i] = readFolderAfterGit(top, level[i], start)
				}
			}
		})
		s.dirs, level = append(s.dirs, found...), nil
		for _, dir := range found {
			if dir.path != "." && !holdsFiles[dir.path] && (dir.holds&holdsRepo != 0 || s.lists(dir.path)) {
				s.repositories = append(s.repositories, dir.path)
				continue
			}
			for _, name := range dir.subdirs {
				if sub := path.Join(dir.path, name); holdsFiles[sub] || s.lists(sub) {
					level = append(level, sub)
				} else {
					unlisted = append(unlisted, sub)
				}
			}
		}
		if len(level) == 0 && len(unlisted) > 0 {
			var err error
			level, err = r.notIgnored(unlisted)
			if err != nil {
				return err
			}
			unlisted = nil
		}
	}
	slices.Sort(s.repositories)
	slices.SortFunc(s.dirs, func(a, b folder) int { return strings.Compare(a.path, b.path) })
	lastDir, isReal := "", false
	s.paths = slices.DeleteFunc(s.paths, func(file string) bool {
		if dir := parent(file); dir != lastDir {
			lastDir, isReal = dir, s.mayBeFolder(top, dir)
		}
		return !isReal
	})
	return nil
}

// mayBeFolder reports whether the walk came to dir, or was stopped on the way by a closed folder.
func (s *snapshot) mayBeFolder(top, dir string) bool {
	reached, next := dir, ""
	for _, known := s.folder(reached); !known && reached != "."; _, known = s.folder(reached) {
		reached, next = parent(reached), reached
	}
	return next == "" || stamp.All(top, []string{next})[0].Denied
}

func (r repository) notIgnored(dirs []string) ([]string, error) {
	// The "./" keeps git from reading a leading colon as pathspec magic.
	input := "./" + strings.Join(dirs, "\x00./") + "\x00"
	out, err := r.git(context.Background(), []byte(input), "check-ignore", "-z", "--stdin", "--no-index")
	if err != nil && !SaidNo(err) {
		return nil, err
	}
	ignored := map[string]bool{}
	for _, dir := range SplitNUL(out) {
		ignored[strings.TrimPrefix(dir, "./")] = true
	}
	return slices.DeleteFunc(dirs, func(dir string) bool { return ignored[dir] }), nil
}

func parent(file string) string {
	if slash := strings.LastIndexByte(file, '/'); slash >= 0 {
		return file[:slash]
	}
	return "."
}
