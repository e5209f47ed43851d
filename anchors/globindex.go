package anchors

import (
	"strings"
	"unicode/utf8"

	"github.com/bmatcuk/doublestar/v4"
)

// gramSize is how many bytes of a glob's literal text it is filed under.
const gramSize = 3

// globIndex finds the globs that match a name without trying them all. An automaton over their
// literals would take longer to build than a whole warm refresh. The zero value is empty.
type globIndex struct {
	byGram map[string][]pattern
	always []pattern // those with too little literal text to file
}

// add files the pattern under the least used piece of its literal text.
func (x *globIndex) add(p pattern, onName bool) {
	for _, glob := range expandBraces(p.glob) {
		runs := literals(glob)
		p.glob, p.strength = glob, utf8.RuneCountInString(strings.Join(runs, ""))
		switch {
		case onName && !strings.ContainsAny(glob, "*?[{"):
			p.strength = exactName
		case onName && p.strength > 0:
			p.strength += partOfName
		}
		rarest := ""
		for _, run := range runs {
			for i := 0; i+gramSize <= len(run); i++ {
				if gram := run[i : i+gramSize]; rarest == "" || len(x.byGram[gram]) < len(x.byGram[rarest]) {
					rarest = gram
				}
			}
		}
		if rarest == "" {
			x.always = append(x.always, p)
			continue
		}
		if x.byGram == nil {
			x.byGram = map[string][]pattern{}
		}
		x.byGram[rarest] = append(x.byGram[rarest], p)
	}
}

func (x *globIndex) matching(name string, found func(pattern)) {
	try := func(patterns []pattern) {
		for _, p := range patterns {
			if doublestar.MatchUnvalidated(p.glob, name) {
				found(p)
			}
		}
	}
	try(x.always)
	for i := 0; i+gramSize <= len(name); i++ {
		try(x.byGram[name[i:i+gramSize]])
	}
}

// expandBraces spells out the first {a,b}, so that `{Read,Write}Tool` counts as two exact names.
func expandBraces(glob string) []string {
	before, rest, _ := strings.Cut(glob, "{")
	choices, after, closed := strings.Cut(rest, "}")
	if !closed || strings.ContainsAny(before+choices, `{[\`) {
		return []string{glob}
	}
	var globs []string
	for choice := range strings.SplitSeq(choices, ",") {
		globs = append(globs, before+choice+after)
	}
	return globs
}

// literals returns runs of text that every name matching the glob holds.
func literals(glob string) []string {
	if first := strings.IndexAny(glob, `[{\`); first >= 0 {
		last := max(strings.LastIndexAny(glob, "]}"), strings.LastIndexByte(glob, '\\')+1)
		glob = glob[:first] + "*" + glob[min(len(glob), last+1):]
	}
	return strings.FieldsFunc(glob, func(r rune) bool { return r == '*' || r == '?' })
}
