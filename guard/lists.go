package guard

import (
	"cmp"
	"strings"

	"github.com/terraphim/tkg/internal/text/words"
	"github.com/terraphim/tkg/thesaurus"
)

// prefixLists are Terraphim's block and allow lists. Their keys are matched, without regard to
// case, against the start of each command that would run.
type prefixLists struct{ block, allow *thesaurus.Thesaurus }

func blockRule(entry thesaurus.Entry) Rule {
	reason := cmp.Or(entry.URL, entry.NTerm)
	return Rule{ID: entry.NTerm, Decision: Block, Match: []string{entry.Key}, Reason: reason, Source: "block list"}
}

// match returns the finding of the allow list, or else of the block list.
func (l prefixLists) match(program string, args []string) finding {
	if l.block.Len()+l.allow.Len() == 0 {
		return finding{}
	}
	text := program + " " + strings.Join(args, " ")
	// A key such as "rm -rf /tmp/" vouches for one path under it, not for what follows.
	entry, rest, ok := cutKey(l.allow, text)
	if ok && (!strings.HasSuffix(entry.Key, "/") || isPlain(rest) && !strings.Contains(rest, " ")) {
		return finding{rule: Rule{ID: entry.NTerm, Decision: Allow}, pattern: entry.Key, decision: Allow}
	}
	if entry, _, ok := cutKey(l.block, text); ok {
		return finding{rule: blockRule(entry), pattern: entry.Key, decision: Block}
	}
	return finding{}
}

// cutKey removes a key from the start of text. Only a key that ends in a short flag or a path may
// end inside a word, as -f is the start of -fd.
func cutKey(list *thesaurus.Thesaurus, text string) (entry thesaurus.Entry, rest string, found bool) {
	head := text[:min(len(text), 2*thesaurus.MaxKeyBytes)]
	for _, boundary := range []thesaurus.Boundary{thesaurus.Anywhere, thesaurus.WholeWords} {
		match, ok := list.Find(head, 0, boundary)
		if !ok || match.Start > 0 {
			break
		}
		last := match.Key[strings.LastIndexByte(match.Key, ' ')+1:]
		shortFlag := strings.HasPrefix(last, "-") && !strings.HasPrefix(last, "--")
		rest = text[match.End:]
		if rest == "" || rest[0] == ' ' || rest[0] == '=' || shortFlag || !words.IsIdentifierByte(last[len(last)-1]) {
			return match.Entry, rest, true
		}
	}
	return entry, "", false
}
