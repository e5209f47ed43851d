package rank

import (
	"slices"
	"sync"

	"github.com/terraphim/tkg/internal/code/outline"
	"github.com/terraphim/tkg/internal/text/words"
	"github.com/terraphim/tkg/searchcore/internal/index"
	"github.com/terraphim/tkg/searchcore/internal/query"
)

const (
	// messageBytes is how far apart the pieces of one message may lie in its source.
	messageBytes = 200
	// commonPiece is the rarity of a piece that too many files have for it to say anything.
	commonPiece = 0.1
)

type quote struct {
	pieces    []piece
	isMessage bool
}

type piece struct {
	text   string
	files  index.FileSet // that may hold it
	rarity float32
}

// quoted is where a file has a quote.
type quoted struct {
	outline.Span
	signal signal
	value  float32
	share  float32 // how much of the query a message is
}

// locateQuotes asks the index which files may hold each piece of a query's quotes.
func (c *Corpus) locateQuotes(q *query.Query) (quotes []quote) {
	for _, given := range q.Quotes {
		located := quote{isMessage: given.IsMessage}
		for _, text := range given.Pieces {
			files := c.Index.MayContain(text).And(c.Files)
			located.pieces = append(located.pieces, piece{text, files, c.rarity(files.Len())})
		}
		quotes = append(quotes, located)
	}
	return quotes
}

// addQuotes credits the files that may hold a quote. Reading them gives the signals that say if they do.
func (m *matches) addQuotes() {
	for _, q := range m.quotes {
		sums := map[int32]float32{}
		for _, p := range q.pieces {
			if p.rarity <= commonPiece {
				continue
			}
			for file := range p.files.All() {
				sums[file] += p.rarity
			}
		}
		for file, sum := range sums {
			best := m.column(mayQuote)
			best[file] = max(best[file], saturate(sum*sum, 2)*sqrt(sum/float32(len(q.pieces))))
		}
	}
}

// findQuotes returns the best place that a file has for each quote.
func (q *weightedQuery) findQuotes(file int32, text string) (found []quoted) {
	strs := sync.OnceValue(func() *stringText { return stringsOf(text) })
	for _, quote := range q.quotes {
		if quote.isMessage {
			found = quote.appendMessage(found, file, strs, len(q.Terms))
			continue
		}
		line := quote.pieces[0]
		if !line.files.Has(file) {
			continue
		}
		if at := words.Index(text, line.text); at >= 0 {
			value := line.rarity * saturate(float32(len(line.text)), 20)
			found = append(found, quoted{outline.Span{Start: at, End: at + len(line.text)}, quotesCode, value, 0})
		}
	}
	return found
}

// appendMessage looks for the string that has most of a message's pieces.
func (q *quote) appendMessage(found []quoted, file int32, strs func() *stringText, terms int) []quoted {
	type occurrence struct{ at, piece int }
	var occurrences []occurrence
	for i, p := range q.pieces {
		if p.files.Has(file) {
			for _, at := range strs().find(p.text) {
				occurrences = append(occurrences, occurrence{at, i})
			}
		}
	}
	slices.SortFunc(occurrences, func(a, b occurrence) int { return a.at - b.at })
	best := quoted{signal: quotesMessage, share: min(1, float32(len(q.pieces)+1)/float32(terms))}
	for i, first := range occurrences {
		span, last, count := outline.Span{Start: first.at}, -1, 0
		var rarity float32
		for _, o := range occurrences[i:] {
			if o.at-first.at > messageBytes {
				break
			}
			if o.piece > last {
				span.End = max(span.End, o.at+len(q.pieces[o.piece].text))
				last, count, rarity = o.piece, count+1, rarity+q.pieces[o.piece].rarity
			}
		}
		// Two words may meet in a string by chance, which is less likely when they are much of the message.
		share := float32(count) / float32(len(q.pieces))
		value := saturate(rarity+0.3*float32(count-1), 1) * sqrt(share)
		if value > best.value {
			best.Span, best.value = span, value
		}
	}
	if best.value == 0 {
		return found
	}
	return append(found, best)
}
