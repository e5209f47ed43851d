package searchcore

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/terraphim/tkg/internal/code/lang"
	"github.com/terraphim/tkg/internal/code/outline"
	"github.com/terraphim/tkg/internal/sys/parallel"
	"github.com/terraphim/tkg/internal/text/words"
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
type Line struct {
	Number     int
	Text       []byte // the file's own bytes, without the newline
	Matches    bool
	Marks      [][2]int
	Definition string
	Offset     int // of its start in the file
}

// Grep calls found, in path order and one call at a time, for each file with a match.
// An error from found ends the search and is returned.
func (e *Engine) Grep(request GrepRequest, found func(FileMatches) error) (Stats, error) {
	return e.GrepContext(context.Background(), request, found)
}

// GrepContext is Grep, ending early with the context's error.
func (e *Engine) GrepContext(ctx context.Context, request GrepRequest, found func(FileMatches) error) (Stats, error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	start := time.Now()
	filter, err := request.compile(e.tree.Root)
	if err != nil {
		return Stats{}, err
	}
	if min(request.Before, request.After, request.Limit) < 0 {
		return Stats{}, errors.New("the number of results and of context lines cannot be negative")
	}
	pattern, err := compilePattern(&request)
	if err != nil {
		return Stats{}, err
	}
	matchers := make([]*matcher, parallel.Workers())
	for i := range matchers {
		if matchers[i], err = pattern.newMatcher(); err != nil {
			return Stats{}, err
		}
	}
	var files []int32
	out := inOrder{found: found, limit: request.Limit, after: request.After, waiting: map[int]FileMatches{}}
	e.consult(func() {
		selected := filter.apply(e.index, false)
		out.stats = Stats{FilesSearched: selected.count, FilesSkipped: selected.skipped}
		files = slices.Collect(mayMatch(e.index, pattern.tree).And(selected.files).All())
	})
	readers := e.scratch.workers()
	parallel.Each(len(files), func(worker, i int) {
		if out.done() || ctx.Err() != nil {
			return
		}
		var matches FileMatches
		path := e.index.Files[files[i]].Path
		if data, err := e.source.Read(readers[worker].buffer, path); err == nil {
			readers[worker].buffer = data
			if matches = matchers[worker].search(data, &request); matches.Count > 0 {
				matches.Source, matches.Haystack = filter.shown(path), haystackOf(e.index.Docs[files[i]].Class)
			}
			if request.Definitions && len(matches.Lines) > 0 {
				e.namer.name(matches.Lines, words.View(data), lang.LanguageOf(path))
			}
		}
		out.deliver(i, matches)
	})
	out.stats.SearchLatencyMS = time.Since(start).Milliseconds()
	return out.stats, cmp.Or(out.err, ctx.Err())
}

func (m *matcher) search(data []byte, request *GrepRequest) (matches FileMatches) {
	text := words.View(data)
	var copies []byte // the lines outlive data
	shownTo, number := 0, 1
	show := func(isMatch bool) {
		end := outline.LineEnd(text, shownTo)
		raw := bytes.TrimSuffix(data[shownTo:end], []byte("\n"))
		if len(raw) > cap(copies)-len(copies) {
			copies = make([]byte, 0, max(len(raw), 2*cap(copies), 256))
		}
		copies = append(copies, raw...)
		line := Line{Number: number, Text: copies[len(copies)-len(raw) : len(copies) : len(copies)], Matches: isMatch, Offset: shownTo}
		if isMatch && request.Detail == WithMarks {
			line.Marks = m.marks(raw)
		}
		matches.Lines, shownTo, number = append(matches.Lines, line), end, number+1
	}
	showAfter := func(upTo int) {
		for i := 0; i < request.After && shownTo < upTo && len(matches.Lines) > 0; i++ {
			show(false)
		}
	}
	// One match past the limit shows that the results are cut.
	for from := 0; request.Limit == 0 || matches.Count <= request.Limit || request.Detail == CountOnly; {
		start, end, found := m.nextLine(data, from)
		if !found {
			break
		}
		from = end + 1
		if matches.Count++; request.Detail == NameOnly {
			break
		} else if request.Detail == CountOnly {
			continue
		}
		showAfter(start)
		first := start
		for i := 0; i < request.Before && first > shownTo; i++ {
			first = outline.LineStart(text, first-1)
		}
		number, shownTo = number+strings.Count(text[shownTo:first], "\n"), first
		for shownTo < start {
			show(false)
		}
		show(true)
	}
	showAfter(len(data))
	return matches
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
		if o.stats.ChunksReturned += results; results > 0 {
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
		var shown content
		for _, line := range lines {
			shown.addLine(words.View(line.Text), line.Marks)
		}
		chunks = append(chunks, Chunk{
			Content: shown.text.String(), Highlights: shown.highlights, Source: f.Source, Haystack: f.Haystack,
			LineStart: lines[0].Number, LineEnd: lines[len(lines)-1].Number, Line: match.Number, Definition: match.Definition, RelevanceScore: 1,
		})
	}
	return chunks
}

// GrepResult wraps the chunks of an exact search as a ranked one's are.
func GrepResult(chunks []Chunk, stats Stats) *Result {
	if len(chunks) == 0 {
		return &Result{Chunks: []Chunk{}, Concepts: []Concept{}, Sufficiency: Insufficient, SufficiencyExplanation: "nothing matches", Stats: stats}
	}
	return &Result{Chunks: chunks, Concepts: []Concept{}, Sufficiency: SearchOnly, SufficiencyExplanation: "these lines match exactly", Stats: stats}
}
