package rank

import (
	"iter"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/terraphim/tkg/internal/code/lang"
	"github.com/terraphim/tkg/internal/code/outline"
	"github.com/terraphim/tkg/internal/text/words"
	"github.com/terraphim/tkg/searchcore/internal/index"
	"github.com/terraphim/tkg/searchcore/internal/query"
)

const (
	// wrapperBytes is the size from which a function is a module, whose inner functions stand alone.
	wrapperBytes = 16 << 10
	// usualWords is the length of a usual definition.
	usualWords = 100
)

// cutDefinitions divides a whole file into its functions and what lies between them: the heads of
// types, and values.
func cutDefinitions(file *reading) []passage {
	parts := []passage{{}}
	var owners []*outline.Definition
	functionEnd := 0
	for i := range file.outline.Definitions {
		definition := &file.outline.Definitions[i]
		last := &parts[len(parts)-1]
		afterFunction := last.definition != nil && last.definition.Kind == lang.Function
		if definition.Line < functionEnd || definition.Kind == lang.Value && !afterFunction && definition.Indent > 0 {
			continue
		}
		for len(owners) > 0 && owners[len(owners)-1].Indent >= definition.Indent {
			owners = owners[:len(owners)-1]
		}
		part := passage{definition: definition, span: outline.Span{Start: definition.Start}}
		for _, owner := range owners {
			part.owner = owner.Name.In(file.text)
			part.around.isTest = part.around.isTest || owner.Kind == lang.Scope && part.owner == "tests"
		}
		last.span.End = definition.Start
		parts = append(parts, part)
		if definition.Kind != lang.Function {
			owners = append(owners, definition)
		} else if end := definition.End(file.text); end-definition.Line < wrapperBytes {
			functionEnd = end
		}
	}
	parts[len(parts)-1].span.End = len(file.text)
	return parts
}

// token is what an identifier means to the query.
type token struct {
	length  int // in words
	terms   []*weightedTerm
	mention *weightedMention
}

// identifiers yields the bounds of each identifier in a span.
func identifiers(text string, span outline.Span) iter.Seq[outline.Span] {
	return func(yield func(outline.Span) bool) {
		for at := span.Start; at < span.End; at++ {
			start := at
			for at < span.End && words.IsIdentifierByte(text[at]) {
				at++
			}
			if at > start+1 && !yield(outline.Span{Start: start, End: at}) {
				return
			}
		}
	}
}

// lexicon remembers, for one worker, what identifiers and their words mean.
type lexicon struct {
	*weightedQuery
	tokens   map[string]*token
	byWord   map[string]*weightedTerm
	openings map[[3]byte]bool // of the terms, less a last letter that stemming may have changed
}

func (q *weightedQuery) newLexicon() *lexicon {
	l := &lexicon{q, map[string]*token{}, map[string]*weightedTerm{}, map[[3]byte]bool{}}
	for term := range q.terms {
		l.openings[openingOf(term[:max(min(len(term), 2), len(term)-1)])] = true
	}
	return l
}

func (l *lexicon) token(identifier string) *token {
	if t := l.tokens[identifier]; t != nil {
		return t
	}
	identifier = strings.Clone(identifier) // the file's memory will be reused
	t := &token{mention: l.mentions[identifier]}
	for start, end := words.Next(identifier, 0); start < end; start, end = words.Next(identifier, end) {
		t.length++
		if term := l.termOf(identifier[start:end]); term != nil {
			t.terms = append(t.terms, term)
		}
	}
	l.tokens[identifier] = t
	return t
}

func (l *lexicon) termOf(word string) *weightedTerm {
	if len(word) < 3 || word[0]|word[1]|word[2] >= utf8.RuneSelf {
		return l.terms[index.Term(word)]
	}
	if !l.openings[openingOf(word)] && !l.openings[openingOf(word[:2])] {
		return nil // stemming every word would cost more than all the rest
	}
	term, known := l.byWord[word]
	if !known {
		term = l.terms[index.Term(word)]
		l.byWord[word] = term
	}
	return term
}

// openingOf returns up to three bytes of an ASCII word, in small letters.
func openingOf(word string) (opening [3]byte) {
	for i := range min(len(word), 3) {
		opening[i] = word[i] | 0x20
	}
	return opening
}

// weighDefinitions gives each part of a file its own signals.
func (l *lexicon) weighDefinitions(c *Candidate, quotes []quoted) {
	for i := range c.passages {
		p := &c.passages[i]
		p.signals = &signals{}
		l.weighBody(p, c.text)
		if p.definition != nil {
			l.weighName(p, c.text)
			p.isStub = p.signals[isName] > 0 && c.isStub(p.definition)
		}
		for _, found := range quotes {
			if p.holds(found.Start) {
				p.signals[found.signal] += found.value * (1 - p.signals[found.signal])
				p.pin(found.Span, found.value)
			}
		}
	}
	for _, place := range l.places[c.file] {
		weighPlace(c, place)
	}
}

func (l *lexicon) weighBody(p *passage, text string) {
	type frequency struct {
		term  *weightedTerm
		count float32
	}
	var frequencies []frequency
	var mentions []*weightedMention
	var length float32
	for span := range identifiers(text, p.span) {
		t := l.token(span.In(text))
		length += float32(t.length)
		for _, term := range t.terms {
			at := slices.IndexFunc(frequencies, func(f frequency) bool { return f.term == term })
			if at < 0 {
				at, frequencies = len(frequencies), append(frequencies, frequency{term: term})
			}
			frequencies[at].count++
		}
		if t.mention != nil && !slices.Contains(mentions, t.mention) {
			mentions = append(mentions, t.mention)
			p.signals[bodyMentions] += t.mention.asUsed
		}
	}
	half := 0.6 * (1 + length/usualWords) // BM25's, with k1 at 1.2 and b at 0.5
	for _, f := range frequencies {
		p.signals[bodyTitle] += f.term.title * saturate(f.count, half)
		p.signals[bodyWhole] += f.term.whole * saturate(f.count, half)
	}
	p.signals[bodyLength] = saturate(length, usualWords)
}

func (l *lexicon) weighName(p *passage, text string) {
	name := p.definition.Name.In(text)
	own, owner := l.token(name), l.token(p.owner)
	fit := sqrt(float32(len(own.terms)) / float32(max(1, own.length)))
	for _, term := range own.terms {
		p.signals[nameTitle] += fit * term.title
		p.signals[nameWhole] += fit * term.whole
	}
	for _, term := range owner.terms {
		p.signals[ownerWhole] += term.whole * float32(len(owner.terms)) / float32(owner.length)
	}
	if own.mention != nil && own.mention.InTitle {
		p.signals[namedInTitle] = own.mention.asDefined
	}
	if own.mention != nil {
		p.signals[namedAnywhere] = own.mention.asDefined
	}
	if owner.mention != nil {
		p.signals[ownerNamed] = owner.mention.asDefined
	}
	if own.mention != nil && owner.mention != nil {
		p.signals[namedWithOwner] = sqrt(saturate(own.mention.Count, 1)) * owner.mention.asDefined
	}
	if l.Type != query.Report {
		p.named = l.named(name)
		p.signals[namedAnywhere] = max(p.signals[namedAnywhere], p.named)
	}
	if l.Symbol || l.meansConcept {
		p.signals[isName] = p.named
	}
	if p.definition.Kind == lang.Function {
		p.signals[isFunction] = 1
	}
}

// weighPlace credits the part of a file that a place points to. A frame may come from another version
// of the file, so its function's name counts before its line.
func weighPlace(c *Candidate, place ownPlace) {
	offset, hasLine := lineOffset(c.text, place.Line)
	var best *passage
	for i := range c.passages {
		p := &c.passages[i]
		isNamed := p.definition != nil && p.definition.Name.In(c.text) == place.Function
		if isNamed && (best == nil || p.span.Start <= offset) {
			best = p
		}
	}
	for i := 0; best == nil && hasLine && i < len(c.passages); i++ {
		if c.passages[i].holds(offset) {
			best = &c.passages[i]
		}
	}
	if best == nil {
		return
	}
	best.signals[pointedTo] = max(best.signals[pointedTo], sqrt(place.strength))
	if hasLine && best.holds(offset) {
		best.pin(outline.Span{Start: offset, End: offset}, place.strength)
	}
}

// hitsOf returns the places in a definition that have the query's heavier words, or its identifiers.
func (l *lexicon) hitsOf(p *passage, text string) (hits []hit) {
	var heaviest float32
	for span := range identifiers(text, p.span) {
		t, weight := l.token(span.In(text)), float32(0)
		for _, term := range t.terms {
			weight += term.whole
		}
		if t.mention != nil {
			weight *= 1 + 2*t.mention.asUsed
		}
		if weight > 0 {
			hits, heaviest = append(hits, hit{span, target{weight: weight}}), max(heaviest, weight)
		}
	}
	return slices.DeleteFunc(hits, func(h hit) bool { return h.weight < heaviest/3 })
}
