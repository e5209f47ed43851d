package worktree

import (
	"cmp"
	"context"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/terraphim/tkg/internal/sys/cachefile"
	"github.com/terraphim/tkg/internal/sys/parallel"
	"github.com/terraphim/tkg/internal/sys/project"
)

const (
	// LogLength is how many commits a Log has at most. It is fixed, so that no result depends on a cache.
	LogLength = 10_000
	// bodyBytes is how much of a message is kept after its subject.
	bodyBytes = 400
	// diffBatch is how many commits one git process compares.
	diffBatch = 500
	logFormat = "tkg log 1"
)

// offline keeps a partial clone from fetching. Older versions of git know only the second setting.
var offline = []string{"GIT_NO_LAZY_FETCH=1", "GIT_ALLOW_PROTOCOL=none", "GIT_NO_REPLACE_OBJECTS=1"}

// Commit is a commit that is not a merge.
type Commit struct {
	ID            string
	Time          int64 // the committer's, in Unix seconds
	Subject, Body string
	// Paths are the files that it changed. Some may be gone by now.
	Paths []string

	renames []string // each old path, and then its new one
}

// Log returns the newest LogLength ancestors of HEAD, less those that changed nothing under the
// absolute path dir. Their Paths are relative to dir, under the names that the files have at HEAD.
// It is empty outside git, and lacks what a shallow or partial clone would have to fetch.
// If progress is not nil, it hears how many of the commits that were not cached have been read.
func Log(ctx context.Context, dir string, progress func(done, total int64)) ([]Commit, error) {
	top, prefix, err := Prefix(dir)
	version := HistoryVersion(dir)
	if err != nil || version == "" {
		return nil, nil //nolint:nilerr // a folder outside git has no history
	}
	cache := filepath.Join(project.CacheDir(top), "log")
	cachedVersion, ids, known := loadLog(cache)
	if cachedVersion != version {
		if ids, err = extendLog(ctx, top, version, known, progress); err != nil {
			return nil, err
		}
		saveLog(cache, version, ids, known)
	}

	var commits []Commit
	namesNow := map[string]string{}
	for _, id := range ids {
		commit := known[id]
		var paths []string
		for _, path := range commit.Paths {
			if inside, isInside := strings.CutPrefix(cmp.Or(namesNow[path], path), prefix); isInside {
				paths = append(paths, inside)
			}
		}
		renamed := map[string]string{} // apart, since one commit may swap two names
		for pair := range slices.Chunk(commit.renames, 2) {
			renamed[pair[0]] = cmp.Or(namesNow[pair[1]], pair[1])
		}
		maps.Copy(namesNow, renamed)
		if len(paths) > 0 {
			commit.Paths = paths
			commits = append(commits, commit)
		}
	}
	return commits, nil
}

// extendLog lists the commits of a version, newest first, and adds those that known lacks.
func extendLog(
	ctx context.Context, top, version string, known map[string]Commit, progress func(done, total int64),
) ([]string, error) {
	head, shallow, _ := strings.Cut(version, "\n")
	out, err := gitWith(ctx, offline, top, nil, "rev-list", "--no-merges", "-n", strconv.Itoa(LogLength), head, "--")
	if err != nil {
		return nil, err
	}
	// Where a shallow clone ends, a commit would seem to add every file.
	ids := slices.DeleteFunc(strings.Fields(string(out)), func(id string) bool { return strings.Contains(shallow, id) })
	missing := slices.DeleteFunc(slices.Clone(ids), func(id string) bool { return known[id].ID != "" })
	promised, _ := filepath.Glob(filepath.Join(sharedDir(top), "objects", "pack", "*.promisor"))
	var mu sync.Mutex
	var done int64
	parallel.Ranges(len(missing), diffBatch, func(_, from, to int) {
		commits := diffCommits(ctx, top, missing[from:to], len(promised) == 0)
		mu.Lock()
		defer mu.Unlock()
		for _, commit := range commits {
			known[commit.ID] = commit
		}
		done += int64(to - from)
		if progress != nil {
			progress(done, int64(len(missing)))
		}
	})
	return ids, ctx.Err()
}

// diffCommits reads commits and what they changed. Without the files' content it can follow only
// renames that changed nothing, and without their folders it gives up.
func diffCommits(ctx context.Context, top string, ids []string, hasContent bool) []Commit {
	renames := "--find-renames=100%"
	if hasContent {
		renames = "--find-renames"
	}
	out, err := gitWith(ctx, offline, top, []byte(strings.Join(ids, "\n")+"\n"),
		"diff-tree", "--stdin", "-z", "-r", "--root", "--always", "--name-status", renames, "-l1000",
		"--ignore-submodules", "--encoding=UTF-8", "--format=#%H%x00%ct%x00%s%x00%b")
	switch {
	case err == nil:
		return parseDiffs(SplitNUL(out))
	case !hasContent || ctx.Err() != nil:
		return nil
	case len(ids) == 1:
		return diffCommits(ctx, top, ids, false)
	}
	// Only the commits whose content is lost must do without it, whichever were read beside them.
	half := len(ids) / 2
	return append(diffCommits(ctx, top, ids[:half], true), diffCommits(ctx, top, ids[half:], true)...)
}

func parseDiffs(fields []string) (commits []Commit) {
	for len(fields) >= 2 {
		status := strings.TrimPrefix(fields[0], "\n")
		if id, isHeader := strings.CutPrefix(status, "#"); isHeader && len(fields) >= 4 {
			seconds, _ := strconv.ParseInt(fields[1], 10, 64)
			body := strings.ToValidUTF8(fields[3][:min(len(fields[3]), bodyBytes)], "")
			commits = append(commits, Commit{ID: id, Time: max(0, seconds), Subject: fields[2], Body: body})
			fields = fields[4:]
			continue
		}
		commit := &commits[len(commits)-1]
		if strings.HasPrefix(status, "R") {
			commit.renames = append(commit.renames, fields[1], fields[2])
			fields = fields[1:]
		}
		commit.Paths = append(commit.Paths, fields[1])
		fields = fields[2:]
	}
	return commits
}

func loadLog(path string) (version string, ids []string, known map[string]Commit) {
	d, cached := cachefile.Load(path, logFormat)
	if !cached {
		return "", nil, map[string]Commit{}
	}
	version, ids = d.String(), d.Strings()
	known = make(map[string]Commit, len(ids))
	for range d.Count() {
		commit := Commit{ID: d.String(), Time: int64(d.Int()), Subject: d.String(), Body: d.String()}
		commit.Paths, commit.renames = d.Strings(), d.Strings()
		known[commit.ID] = commit
	}
	return version, ids, known
}

// saveLog keeps the commits of other branches too, until they outnumber a whole log.
func saveLog(path, version string, ids []string, known map[string]Commit) {
	kept := ids
	if len(known) <= 2*LogLength {
		kept = slices.Collect(maps.Keys(known))
	}
	var e cachefile.Encoder
	e.String(version)
	e.Strings(ids)
	e.Int(len(kept))
	for _, id := range kept {
		commit := known[id]
		e.String(commit.ID)
		e.Int(int(commit.Time))
		e.String(commit.Subject)
		e.String(commit.Body)
		e.Strings(commit.Paths)
		e.Strings(commit.renames)
	}
	cachefile.Save(path, logFormat, &e)
}
