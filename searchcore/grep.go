package searchcore

import (
	"cmp"
	"context"
	"math"
	"sync"
	"time"

	"github.com/terraphim/tkg/internal/code/lang"
	"github.com/terraphim/tkg/internal/code/outline"
	"github.com/terraphim/tkg/internal/sys/nocopy"
	"github.com/terraphim/tkg/internal/sys/parallel"
	"github.com/terraphim/tkg/searchcore/internal/grep"
)

// GrepRequest is an exact search, with ripgrep's meanings.
type GrepRequest struct {
	Filter
	// Patterns are regular expressions in Go's syntax, or with Literal plain text. A line may match any.
	Patterns                                   []string
	Literal, IgnoreCase, SmartCase, WholeWords bool
	// Before and After are numbers of context lines.
	Before, After int
	// Limit is the most matching lines to report; 0 means all.
	Limit  int
	Detail Detail
	// Definitions asks what encloses each matching line.
	Definitions bool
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
		if err := checkLength(text); err != nil {
			return nil, err
		}
	}
	return grep.Compile(r.Patterns, grep.Options{
		Literal: r.Literal, IgnoreCase: r.IgnoreCase, SmartCase: r.SmartCase, WholeWords: r.WholeWords,
	})
}

// Grep calls found, in path order and one call at a time, for each file with a match.
// An error from found, or from ctx, ends the search and is returned.
func (e *Engine) Grep(ctx context.Context, request GrepRequest, found func(FileMatches) error) (Stats, error) {
	start := time.Now()
	filter, filterErr := request.compile(e.tree.Root)
	pattern, err := request.pattern()
	err = cmp.Or(filterErr, checkCounts(request.Before, request.After, request.Limit), err)
	if err != nil {
		return Stats{}, err
	}
	matchers, buffers := make([]*grep.Matcher, parallel.Workers()), make([][]byte, parallel.Workers())
	for i := range matchers {
		if matchers[i], err = pattern.NewMatcher(); err != nil {
			return Stats{}, err
		}
	}
	var paths []string
	out := inOrder{found: found, limit: request.Limit, after: request.After, waiting: map[int]FileMatches{}}
	e.consult(func() {
		selected := filter.apply(e.index, false)
		out.stats, paths = e.stats(filter, selected), nil
		for file := range pattern.MayMatch(e.index).And(selected.Files).All() {
			paths = append(paths, e.index.Files[file].Path)
		}
	})
	parallel.Each(len(paths), func(worker, i int) {
		if out.done() || ctx.Err() != nil {
			return
		}
		var matches FileMatches
		if data, err := e.index.Read(buffers[worker], paths[i]); err == nil {
			data, _ = lang.Decode(data)
			buffers[worker], matches = data, request.search(matchers[worker], paths[i], data)
		}
		if matches.Count > 0 {
			matches.Source, matches.Haystack = filter.shown(paths[i]), haystackOf(paths[i])
		}
		out.deliver(i, matches)
	})
	out.stats.SearchLatencyMS = time.Since(start).Milliseconds()
	return out.stats, cmp.Or(out.err, ctx.Err())
}

func (r *GrepRequest) search(matcher *grep.Matcher, path string, data []byte) FileMatches {
	most := math.MaxInt
	switch {
	case r.Detail == NameOnly:
		return FileMatches{Count: matcher.Count(data, 1)}
	case r.Detail == CountOnly:
		return FileMatches{Count: matcher.Count(data, most)}
	case r.Limit > 0:
		most = min(r.Limit, most-1) + 1 // one match past the limit shows that the results are cut
	}
	lines, count := matcher.Lines(data, most, r.Before, r.After, r.Detail == WithMarks)
	if r.Definitions && count > 0 {
		nameLines(lines, nocopy.String(data), lang.LanguageOf(path))
	}
	return FileMatches{Count: count, Lines: lines}
}

func nameLines(lines []Line, text string, language lang.Language) {
	const lookAhead = 2048 // how far past a line the definition that it leads up to may start
	var shape outline.Outline
	shape.Scan(text[:outline.LineEnd(text, min(len(text), lines[len(lines)-1].Offset+lookAhead))], language)
	for i, line := range lines {
		if line.Matches {
			lines[i].Definition = shape.NameAt(text, line.Offset)
		}
	}
}

// inOrder passes on the workers' findings in the order of their files, up to the limit.
type inOrder struct {
	mu           sync.Mutex
	found        func(FileMatches) error
	limit, after int
	next         int
	waiting      map[int]FileMatches
	stats        Stats
	err          error
}

func (o *inOrder) done() bool {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.stats.Truncated || o.err != nil
}

func (o *inOrder) deliver(i int, matches FileMatches) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.waiting[i] = matches
	for ; !o.stats.Truncated && o.err == nil; o.next++ {
		matches, ready := o.waiting[o.next]
		if !ready {
			return
		}
		delete(o.waiting, o.next)
		results := matches.Count
		if matches.Lines == nil {
			results = min(1, results) // a file is one result when its lines are not shown
		}
		if room := o.limit - o.stats.ChunksReturned; o.limit > 0 && results > room {
			matches.keepFirst(room, o.after)
			o.stats.Truncated, results = true, room
		}
		o.stats.ChunksReturned += results
		if results > 0 {
			o.err = o.found(matches)
		}
	}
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
	result.setSufficiency(true, "these lines match exactly")
	if len(chunks) == 0 {
		result.setSufficiency(false, "nothing matches")
	}
	return result
}
