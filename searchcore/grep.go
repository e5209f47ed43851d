package searchcore

import (
	"cmp"
	"context"
	"math"
	"time"

	"github.com/terraphim/tkg/internal/code/lang"
	"github.com/terraphim/tkg/internal/code/outline"
	"github.com/terraphim/tkg/internal/sys/nocopy"
	"github.com/terraphim/tkg/internal/sys/parallel"
	"github.com/terraphim/tkg/internal/sys/safefile"
	"github.com/terraphim/tkg/searchcore/internal/grep"
	"github.com/terraphim/tkg/searchcore/internal/index"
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
	out := newInOrder(&request, found)
	var batches [][]string
	e.consult(func() {
		selected := filter.apply(e.index, false)
		out.stats = e.stats(filter, selected)
		batches = e.batchesOf(pattern.MayMatch(e.index).And(selected.Files))
	})
	defer context.AfterFunc(ctx, out.stop)()
	searchers := make([]*fileSearcher, parallel.Workers())
	parallel.Each(len(batches), func(worker, i int) {
		out.fill(i, func(b *batch) {
			if searchers[worker] == nil {
				searchers[worker] = &fileSearcher{GrepRequest: &request, filter: filter, matcher: pattern.NewMatcher()}
			}
			for _, path := range batches[i] {
				searchers[worker].search(b, path, e.index.Read)
			}
		})
	})
	out.stats.SearchLatencyMS = time.Since(start).Milliseconds()
	return out.stats, cmp.Or(out.err, ctx.Err())
}

// batchesOf groups files so that workers seldom meet. The first groups are small, since a search with
// a limit may need no more.
func (e *Engine) batchesOf(files index.FileSet) (batches [][]string) {
	const mostFiles, mostBytes = 32, 256 << 10
	paths, first, size := make([]string, 0, files.Len()), 0, int64(0)
	for i := range files.All() {
		paths, size = append(paths, e.index.Files[i].Path), size+e.index.Files[i].Size
		if len(paths)-first > min(mostFiles, len(batches)/4) || size > mostBytes || len(paths) == cap(paths) {
			batches, first, size = append(batches, paths[first:]), len(paths), 0
		}
	}
	return batches
}

// fileSearcher is one worker's part in an exact search.
type fileSearcher struct {
	*GrepRequest
	filter  *compiledFilter
	matcher *grep.Matcher
	buffer  []byte
}

func (s *fileSearcher) search(b *batch, path string, read func([]byte, string) ([]byte, error)) {
	data, err := read(s.buffer, path)
	if err != nil {
		return // gone since the index was brought up to date
	}
	s.buffer, data = data, safefile.Text(data)
	var file FileMatches
	switch s.Detail {
	case NameOnly:
		file.Count = s.matcher.Count(data, 1)
	case CountOnly:
		file.Count = s.matcher.Count(data, math.MaxInt)
	default:
		wanted := grep.Wanted{Most: math.MaxInt, Before: s.Before, After: s.After, Marks: s.Detail == WithMarks}
		if s.Limit > 0 {
			wanted.Most = min(s.Limit, math.MaxInt-1) + 1 // one match past the limit shows that the results are cut
		}
		first := len(b.lines)
		b.lines, file.Count = s.matcher.AppendLines(b.lines, data, wanted)
		file.Lines = b.keep(first)
	}
	if file.Count == 0 {
		return
	}
	if s.Definitions && file.Lines != nil {
		nameLines(file.Lines, nocopy.String(data), lang.LanguageOf(path))
	}
	file.Source, file.Haystack = s.filter.shown(path), haystackOf(path)
	b.files = append(b.files, file)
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
