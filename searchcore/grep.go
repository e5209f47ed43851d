package searchcore

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/terraphim/tkg/internal/sys/nocopy"
	"github.com/terraphim/tkg/internal/sys/parallel"
	"github.com/terraphim/tkg/searchcore/internal/grep"
)

// GrepRequest is an exact search, with ripgrep's meanings.
type GrepRequest struct {
	Filter
	// Patterns are regular expressions in Go's syntax, or with Literal plain text. A line may match any.
	// As in ripgrep, \w, \d, \s and \b are Unicode's.
	Patterns                                   []string
	Literal, IgnoreCase, SmartCase, WholeWords bool
	// Before and After are numbers of context lines.
	Before, After int
	// Limit is the most matching lines to report; 0 means all.
	Limit  int
	Detail Detail
	// Definitions asks what encloses each matching line.
	Definitions bool
	// Transient promises that nothing of a file's lines is kept once the callback returns, so that
	// their memory can serve again.
	Transient bool
}

// Detail is how much an exact search finds out about each file.
type Detail int

// The levels of detail. Each costs more than the one after it.
const (
	// WithMarks gives lines and where in them the matches are.
	WithMarks Detail = iota
	LinesOnly
	CountOnly
	// NameOnly stops at a file's first match.
	NameOnly
)

// FileMatches is what an exact search found in one file.
type FileMatches struct {
	Source   string
	Haystack Haystack
	Count    int // of matching lines
	Lines    []Line
}

// Line is a matching line or one of its context.
type Line = grep.Line

func (r *GrepRequest) pattern() (*grep.Pattern, error) {
	for _, text := range r.Patterns {
		if err := checkLength(text, MaxPatternBytes); err != nil {
			return nil, err
		}
	}
	return grep.Compile(r.Patterns, grep.Options{
		Literal: r.Literal, IgnoreCase: r.IgnoreCase, SmartCase: r.SmartCase, WholeWords: r.WholeWords,
	})
}

// compile checks a request for the tree at root.
func (r *GrepRequest) compile(root string) (*compiledFilter, *grep.Pattern, error) {
	filter, filterErr := r.Filter.compile(root)
	pattern, err := r.pattern()
	return filter, pattern, cmp.Or(filterErr, checkCounts(r.Before, r.After, r.Limit), err)
}

// Grep calls found, in path order and one call at a time, for each file with a match.
// An error from found, or from ctx, ends the search and is returned.
func (e *Engine) Grep(ctx context.Context, request GrepRequest, found func(FileMatches) error) (Stats, error) {
	start := time.Now()
	filter, pattern, err := request.compile(e.tree.Root)
	if err != nil {
		return Stats{}, err
	}
	var stats Stats
	var paths []string
	e.consult(func() {
		selected := e.selectText(filter)
		files := pattern.MayMatch(e.index).And(selected.Files)
		stats, paths = e.stats(filter, selected), make([]string, 0, files.Len())
		for i := range files.All() {
			paths = append(paths, e.index.Files[i].Path)
		}
	})
	searcher := fileSearcher{GrepRequest: &request, filter: filter, openerOf: e.openerOf}
	read, err := searcher.searchAll(ctx, pattern, paths, found)
	stats.ChunksReturned, stats.Truncated = read.ChunksReturned, read.Truncated
	stats.SearchLatencyMS = time.Since(start).Milliseconds()
	return stats, err
}

func (e *Engine) openerOf(paths []string) opener {
	if e.tree.Root == "" {
		return documents{e.index}
	}
	return e.tree.openerOf(paths)
}

// ReadsEveryFile reports whether no index can spare the search any work, so that Tree.Grep is the faster way.
func (r GrepRequest) ReadsEveryFile() bool {
	pattern, err := r.pattern()
	return err == nil && r.Limit == 0 && !pattern.RulesOutFiles()
}

// Grep is Engine.Grep with no index. If the limit cuts it short, it counts only the files that it came to.
func (t Tree) Grep(ctx context.Context, request GrepRequest, found func(FileMatches) error) (Stats, error) {
	start := time.Now()
	filter, pattern, err := request.compile(t.Root)
	if err != nil {
		return Stats{}, err
	}
	listing, err := t.list()
	if err != nil {
		return Stats{}, err
	}
	paths := slices.DeleteFunc(listing.Paths, func(path string) bool { return !filter.takes(path) })
	searcher := fileSearcher{GrepRequest: &request, filter: filter, openerOf: t.openerOf}
	stats, err := searcher.searchAll(ctx, pattern, paths, found)
	stats.addOmitted(filter, listing.Omitted)
	stats.SearchLatencyMS = time.Since(start).Milliseconds()
	return stats, err
}

// searchAll gives each worker a copy of the searcher, and some neighbouring files at a time.
func (s fileSearcher) searchAll(
	ctx context.Context, pattern *grep.Pattern, paths []string, found func(FileMatches) error,
) (Stats, error) {
	out := newInOrder(s.GrepRequest, len(paths), found)
	parallel.Each(min(len(paths), parallel.Workers()), func(_, _ int) {
		searcher := s
		searcher.scratch = scratches.Get().(*scratch)
		defer scratches.Put(searcher.scratch)
		out.fillAll(ctx, func(b *batch) (searched int) {
			if searcher.matcher == nil {
				searcher.matcher = pattern.NewMatcher()
			}
			return searcher.searchSome(b, paths[b.from:b.to])
		})
	})
	return out.stats, cmp.Or(out.err, ctx.Err())
}

func (f *FileMatches) keepFirst(count, after int) {
	f.Count = count
	end, last := 0, 0
	for i, line := range f.Lines {
		if line.Matches && count > 0 {
			count, last = count-1, line.Number
		} else if count == 0 && (line.Matches || line.Number > last+after) {
			break
		}
		end = i + 1
	}
	f.Lines = f.Lines[:end]
}

// Chunks returns a chunk for each matching line, with the context that was asked for.
func (f FileMatches) Chunks(before, after int) []Chunk {
	var chunks []Chunk
	for i, match := range f.Lines {
		if !match.Matches {
			continue
		}
		lines := f.Lines[max(0, i-before) : i+1+min(after, len(f.Lines)-i-1)]
		chunk := Chunk{
			Source: f.Source, Haystack: f.Haystack, Definition: match.Definition, RelevanceScore: 1,
			LineStart: lines[0].Number, LineEnd: lines[0].Number - 1, Line: match.Number,
		}
		for _, line := range lines {
			chunk.addLine(nocopy.String(line.Text), line.Marks)
		}
		chunks = append(chunks, chunk)
	}
	return chunks
}

// GrepResult wraps the chunks of an exact search as a ranked one's are.
func GrepResult(chunks []Chunk, stats Stats) *Result {
	result := &Result{Chunks: append([]Chunk{}, chunks...), Concepts: []Concept{}, Stats: stats}
	result.setSufficiency(1, "these lines match exactly")
	if len(chunks) == 0 {
		result.setSufficiency(0, "nothing matches")
	}
	return result
}
