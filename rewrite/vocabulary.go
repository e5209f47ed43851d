package rewrite

import (
	"iter"
	"strings"

	"github.com/terraphim/tkg/thesaurus"
)

// vocabulary is the layers that prose is matched with, the one with most authority first. They are
// searched side by side, since joining them would cost more than most texts do.
type vocabulary []*thesaurus.Thesaurus

// matches yields the leftmost-longest matches that cut no URL, path or file name.
func (v vocabulary) matches(text string, boundary thesaurus.Boundary) iter.Seq[thesaurus.Match] {
	return func(yield func(thesaurus.Match) bool) {
		tokens := tokenizer{text: text}
		pending := make([]thesaurus.Match, len(v))
		for from := 0; ; {
			match := v.next(pending, text, from, boundary)
			if match.Start == len(text) {
				return
			}
			first := tokens.at(match.Start)
			ahead := tokens
			switch last := ahead.at(match.End - 1); {
			case first.cutBy(match):
				from = first.end
			case last.cutBy(match):
				from = max(first.end, match.Start+1)
			case !yield(match):
				return
			default:
				from, tokens = match.End, ahead
			}
		}
	}
}

// next returns the best match at or after from, or an empty one at the end of the text. pending
// holds each layer's last match, so that no layer searches a stretch twice.
func (v vocabulary) next(
	pending []thesaurus.Match, text string, from int, boundary thesaurus.Boundary,
) thesaurus.Match {
	best := 0
	for i, terms := range v {
		if pending[i].Start < from || pending[i].End == 0 {
			var found bool
			pending[i], found = terms.Find(text, from, boundary)
			if !found {
				pending[i] = thesaurus.Match{Start: len(text), End: len(text)}
			}
		}
		higher, lower := &pending[best], &pending[i]
		isLonger := lower.Start == higher.Start && lower.End > higher.End
		if lower.Start < higher.Start || isLonger && !overrules(higher.Entry, lower.Entry) {
			best = i
		}
	}
	return pending[best]
}

// overrules reports whether a higher layer sends the program of a longer key to another tool.
// Whoever turns npm into pnpm does not want `npm install` to become `bun add`.
func overrules(higher, lower thesaurus.Entry) bool {
	return higher.Key == firstWord(lower.Key) && !strings.HasPrefix(lower.Display, firstWord(higher.Display))
}

func firstWord(text string) string {
	word, _, _ := strings.Cut(text, " ")
	return word
}
