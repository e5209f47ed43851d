package searchcore

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/sahilm/fuzzy"

	"github.com/terraphim/tkg/internal/sys/parallel"
)

// FileMatch is a file whose path matches. Its JSON is terraphim-grep's.
type FileMatch struct {
	Path  string `json:"path"`
	Score int    `json:"score"`
}

// nameBonus puts a match within a file's own name above one spread over its folders.
const nameBonus = 100

// asidePenalty puts a test, or a file of the graph, below the source file that it is named after.
const asidePenalty = 40

// FindFiles returns the paths that hold the letters of each word of the request's query in order,
// best first. An empty query lists them all.
func (e *Engine) FindFiles(ctx context.Context, request Request) ([]FileMatch, Stats, error) {
	filter, err := request.compile(e.tree.Root)
	if err := cmp.Or(checkLength(request.Query, MaxPatternBytes), err); err != nil {
		return nil, Stats{}, err
	}
	e.mu.RLock()
	defer e.mu.RUnlock()
	selected := filter.apply(e.index, true)
	files := slices.Collect(selected.Files.All())
	pieces := strings.Fields(request.Query)
	found := make([][]FileMatch, parallel.Workers())
	parallel.Ranges(len(files), 2048, func(worker, from, to int) {
		var matches []FileMatch
		for _, file := range files[from:to] {
			path := filter.shown(e.index.Files[file].Path)
			if !slices.ContainsFunc(pieces, func(piece string) bool { return lacksLetters(path, piece) }) {
				match := FileMatch{Path: path}
				isAside := e.index.Docs[file].Purpose != 0 || e.index.Docs[file].OfGraph
				if isAside && len(pieces) > 0 {
					match.Score = -asidePenalty
				}
				matches = append(matches, match)
			}
		}
		for _, piece := range pieces {
			matches = scorePaths(matches, piece)
		}
		found[worker] = append(found[worker], matches...)
	})
	matches := append([]FileMatch{}, slices.Concat(found...)...)
	SortFiles(matches)
	stats := Stats{FilesSearched: selected.Count}
	if request.Limit > 0 && len(matches) > request.Limit {
		stats.MoreExact = slices.ContainsFunc(matches[request.Limit:], func(match FileMatch) bool {
			return strings.Contains(strings.ToLower(match.Path), strings.ToLower(request.Query))
		})
		matches, stats.Truncated = matches[:request.Limit], true
	}
	stats.ChunksReturned = len(matches)
	return matches, stats, ctx.Err()
}

// SortFiles orders matches as FindFiles does.
func SortFiles(matches []FileMatch) {
	slices.SortFunc(matches, func(a, b FileMatch) int {
		return cmp.Or(b.Score-a.Score, strings.Compare(a.Path, b.Path))
	})
}

// lacksLetters rules out most paths far faster than scoring them would.
func lacksLetters(path, piece string) bool {
	at := 0
	for _, letter := range []byte(piece) {
		if letter >= 0x80 {
			continue
		}
		for at < len(path) && path[at]|0x20 != letter|0x20 {
			at++
		}
		at++
		if at > len(path) {
			return true
		}
	}
	return false
}

// scorePaths keeps the matches that hold piece, and adds its score to theirs.
func scorePaths(matches []FileMatch, piece string) []FileMatch {
	paths, names := make([]string, len(matches)), make([]string, len(matches))
	for i, match := range matches {
		paths[i], names[i] = match.Path, match.Path[strings.LastIndexByte(match.Path, '/')+1:]
	}
	scores := map[int]int{}
	for _, found := range fuzzy.FindNoSort(piece, paths) {
		scores[found.Index] = found.Score
	}
	for _, found := range fuzzy.FindNoSort(piece, names) {
		scores[found.Index] = max(scores[found.Index], found.Score+nameBonus-strings.Count(paths[found.Index], "/"))
	}
	var kept []FileMatch
	for i, match := range matches {
		if score, holds := scores[i]; holds {
			if strings.Contains(strings.ToLower(match.Path), strings.ToLower(piece)) {
				score += nameBonus
			}
			kept = append(kept, FileMatch{Path: match.Path, Score: match.Score + score})
		}
	}
	return kept
}
