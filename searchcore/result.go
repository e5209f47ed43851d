package searchcore

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/terraphim/tkg/internal/code/lang"
	"github.com/terraphim/tkg/searchcore/internal/rank"
)

// Result is a search's answer. Its JSON is terraphim-grep's, with some fields added.
type Result struct {
	Chunks []Chunk `json:"chunks"`
	// Answer is for a caller that asks a model. A search leaves it nil.
	Answer   *Answer   `json:"answer"`
	Concepts []Concept `json:"concepts"`
	// Sufficiency says whether the chunks can be expected to answer the query.
	Sufficiency            Sufficiency `json:"sufficiency"`
	SufficiencyExplanation string      `json:"sufficiency_explanation"`
	// Confidence is the estimated chance that one of the first three files does, and 0 if they have little of it.
	Confidence float64 `json:"confidence"`
	Stats      Stats   `json:"stats"`
	// Corrections are the words that were searched for in the place of those that no file has.
	Corrections []Correction `json:"corrections,omitempty"`
	// QueryType and Words are how the query was read, under Request.Explain.
	QueryType string `json:"query_type,omitempty"`
	Words     []Word `json:"query_words,omitempty"`
}

// Chunk is a passage of a file, or in an exact search a matching line with its context.
type Chunk struct {
	// Content is the lines from LineStart to LineEnd, each cut to MaxLineBytes.
	Content        string   `json:"content"`
	Source         string   `json:"source"`
	LineStart      int      `json:"line_start"`
	LineEnd        int      `json:"line_end"`
	RelevanceScore float64  `json:"relevance_score"`
	Haystack       Haystack `json:"haystack"`
	// Line is the line that matches best.
	Line int `json:"line"`
	// Definition names what encloses Line, such as "Pool.acquire".
	Definition string `json:"definition,omitempty"`
	// Cell is set in a notebook, whose line numbers are those of its JSON.
	Cell *Cell `json:"cell,omitempty"`
	// Extent, in a ranked search, is where the innermost of those lies.
	Extent *Extent `json:"extent,omitempty"`
	// Highlights are the byte ranges of Content that match.
	Highlights [][2]int `json:"highlights,omitempty"`
	// Signals add up to the score before it is scaled, under Request.Explain.
	Signals []Signal `json:"signals,omitempty"`

	body string
}

// Extent is the lines of a definition, from the one with its name.
type Extent struct {
	LineStart int `json:"line_start"`
	LineEnd   int `json:"line_end"`
	// Signature is its first lines, up to the end of its parameters.
	Signature string `json:"signature"`
}

// Signal is one part of a score.
type Signal = rank.Signal

// Word is a word of the query.
type Word struct {
	Text string `json:"text"`
	// Share is its part of the query's weight: rarer words have more.
	Share float64 `json:"share"`
	// Also lists the other terms that count for it.
	Also []string `json:"also,omitempty"`
}

// Concept is a concept that the query names.
type Concept struct {
	ID           uint64  `json:"id"`
	Name         string  `json:"name"`
	DisplayValue *string `json:"display_value"`
	Score        float64 `json:"score"`
	// Matched is the key that the query holds.
	Matched string `json:"matched"`
}

// Answer is a model's reply.
type Answer struct {
	Answer     string     `json:"answer"`
	Citations  []Citation `json:"citations"`
	Confidence float64    `json:"confidence"`
}

// Citation is a passage that an Answer rests on.
type Citation struct {
	Source  string `json:"source"`
	Line    int    `json:"line,omitempty"`
	Excerpt string `json:"excerpt"`
}

// Sufficiency is terraphim-grep's verdict on a result.
type Sufficiency string

// The verdicts.
const (
	SearchOnly   Sufficiency = "SearchOnly"
	Synthesized  Sufficiency = "RlmSynthesis"
	Insufficient Sufficiency = "RlmInsufficient"
)

func (r *Result) setSufficiency(chance float32, why string) {
	r.Confidence = rounded(chance)
	r.Sufficiency, r.SufficiencyExplanation = Insufficient, why
	if chance >= rank.SureChance {
		r.Sufficiency = SearchOnly
	}
}

// Stats counts what a search did.
type Stats struct {
	SearchLatencyMS int64  `json:"search_latency_ms"`
	RLMLatencyMS    *int64 `json:"rlm_latency_ms"`
	ChunksReturned  int    `json:"chunks_returned"`
	KGHits          int    `json:"kg_hits"`
	FilesSearched   int    `json:"files_searched"`
	// FilesSkipped counts those that are binary, over MaxFileSize or unreadable.
	FilesSkipped int `json:"files_skipped"`
	// FilesBinary counts the binary ones among those.
	FilesBinary int `json:"-"`
	// Truncated says that more matched than was returned.
	Truncated bool `json:"truncated"`
	// MoreExact says that the query stands as typed in more files than are shown, or, for a piece of code, more lines.
	MoreExact bool `json:"more_exact,omitempty"`
	// PassedOver names what may hold text and was not searched.
	PassedOver []Omission `json:"passed_over,omitempty"`
	// Partial, if set, says why a remote search may have missed files.
	Partial string `json:"partial,omitempty"`
}

// SkippedText reports whether a file that may hold text was too large or unreadable.
func (s Stats) SkippedText() bool { return s.FilesSkipped > s.FilesBinary }

// Omission is a file or folder that was not searched.
type Omission struct {
	Path string `json:"path"`
	Why  string `json:"why"`
}

// Add counts in a search of another tree.
func (s *Stats) Add(other Stats) {
	s.SearchLatencyMS += other.SearchLatencyMS
	s.ChunksReturned += other.ChunksReturned
	s.FilesSearched += other.FilesSearched
	s.FilesSkipped += other.FilesSkipped
	s.FilesBinary += other.FilesBinary
	s.PassedOver = append(s.PassedOver, other.PassedOver...)
	s.Truncated = s.Truncated || other.Truncated
	s.MoreExact = s.MoreExact || other.MoreExact
}

// Merge adds the result of the same ranked search in another tree, keeping the best limit chunks.
func (r *Result) Merge(other *Result, limit int) {
	r.Stats.Add(other.Stats)
	if len(other.Chunks) > 0 && (len(r.Chunks) == 0 || other.Chunks[0].RelevanceScore > r.Chunks[0].RelevanceScore) {
		r.Sufficiency, r.SufficiencyExplanation = other.Sufficiency, other.SufficiencyExplanation
		r.Confidence = other.Confidence
	}
	for _, correction := range other.Corrections {
		if !slices.Contains(r.Corrections, correction) {
			r.Corrections = append(r.Corrections, correction)
		}
	}
	r.Chunks = append(r.Chunks, other.Chunks...)
	slices.SortStableFunc(r.Chunks, func(a, b Chunk) int { return cmp.Compare(b.RelevanceScore, a.RelevanceScore) })
	limit = cmp.Or(limit, DefaultLimit)
	if len(r.Chunks) > limit {
		r.Chunks, r.Stats.Truncated = r.Chunks[:limit], true
	}
	r.Stats.ChunksReturned = len(r.Chunks)
}

func haystackOf(path string) Haystack {
	if lang.LanguageOf(path).Class == lang.Docs {
		return Docs
	}
	return Code
}

// MaxLineBytes is how much of a line a Chunk holds.
const MaxLineBytes = 512

// addLine adds the line after LineEnd, in which marks are ordered byte ranges. A long one is cut
// around its first mark.
func (c *Chunk) addLine(line string, marks [][2]int) {
	var text strings.Builder
	c.LineEnd++
	if c.LineEnd > c.LineStart {
		text.WriteByte('\n')
	}
	shown, from := cutLine(line, marks)
	to := from + len(shown)
	// Bytes that are not UTF-8 are replaced here, not by the JSON encoder, so that offsets stay true.
	write := func(upTo int) int {
		text.WriteString(strings.ToValidUTF8(line[from:upTo], "\uFFFD"))
		from = upTo
		return len(c.Content) + text.Len()
	}
	for _, mark := range marks {
		if mark[0] >= from && mark[0] < to {
			c.Highlights = append(c.Highlights, [2]int{write(mark[0]), write(min(mark[1], to))})
		}
	}
	write(to)
	c.Content += text.String()
}

// cutLine returns a line without its ending, and at most MaxLineBytes of it, around its first mark.
func cutLine(line string, marks [][2]int) (shown string, start int) {
	line = strings.TrimSuffix(strings.TrimSuffix(line, "\n"), "\r")
	if len(line) <= MaxLineBytes {
		return line, 0
	}
	if len(marks) > 0 {
		start = min(max(0, marks[0][0]-MaxLineBytes/4), len(line)-MaxLineBytes)
	}
	start, end := runeStart(line, start), runeStart(line, start+MaxLineBytes)
	return line[start:end], start
}

func runeStart(text string, at int) int {
	for back := 0; back < utf8.UTFMax-1 && at > 0 && at < len(text) && !utf8.RuneStart(text[at]); back++ {
		at--
	}
	return at
}
