package propose

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/terraphim/tkg/anchors"
)

// patterns returns the items of an anchors:: line that takes the topic's members, and names like them that come later.
func (c *code) patterns(t *topic) []string {
	covers := map[string][]*name{}
	for _, n := range t.members {
		for _, glob := range c.globsFor(t, n) {
			covers[glob] = append(covers[glob], n)
		}
	}
	var patterns []string
	covered := map[*name]bool{}
	cover := func(pattern string, names []*name, fewest int) {
		if len(slices.DeleteFunc(slices.Clone(names), func(n *name) bool { return covered[n] })) >= fewest {
			patterns = append(patterns, pattern)
			for _, n := range names {
				covered[n] = true
			}
		}
	}
	globs := slices.Sorted(maps.Keys(covers))
	slices.SortStableFunc(globs, func(a, b string) int {
		return cmp.Or(len(covers[b])-len(covers[a]), strings.Count(a, "*")-strings.Count(b, "*"))
	})
	for _, glob := range globs {
		cover(glob, covers[glob], 2)
	}
	// Once there are globs, a relative that they miss is not worth a pattern of its own.
	for _, n := range t.family {
		covered[n] = covered[n] || len(patterns) > 0 && n != t.head && (!n.isType() || len(t.members) > mostFromPackage)
	}
	if t.head != nil {
		cover(t.head.text, []*name{t.head}, 1)
		if t.isInterface() {
			cover("impl "+t.head.text, t.implementers, 1)
		}
	}
	for _, n := range t.members {
		cover(n.text, []*name{n}, 1)
	}
	return patterns
}

// globsFor returns the globs that would take a name for the reason that it is a member.
func (c *code) globsFor(t *topic, n *name) []string {
	var globs []string
	for _, span := range n.spans() {
		if keyOf(phraseOf(span)) != t.key {
			continue
		}
		start, end := span[0].start, span[len(span)-1].end
		word := n.text[start:end]
		if end == len(n.text) && !n.isC() {
			globs = append(globs, "*"+word)
		}
		if start == n.parts[0].start {
			globs = append(globs, c.prefixGlob(n, end))
		}
		if last := span[len(span)-1]; len(last.word) == last.end-last.start-1 {
			word = strings.TrimSuffix(word, "s") // *Tool* takes Tools too
		}
		if !n.isC() && c.isAlwaysAWord(word, n.isType()) {
			globs = append(globs, "*"+word+"*")
		}
	}
	return globs
}

// prefixGlob takes the names that start as n does, up to end. It keeps Auth* from taking Author.
func (c *code) prefixGlob(n *name, end int) string {
	prefix := n.text[:end]
	switch {
	case strings.HasPrefix(n.text[end:], "_"):
		return prefix + "_*"
	case c.isAlwaysAWord(prefix, n.isType()):
		return prefix + "*"
	case end == len(n.text):
		return prefix
	}
	return prefix + "[A-Z]*"
}

// isAlwaysAWord reports whether no name has text as only a part of a longer word, a plural aside.
func (c *code) isAlwaysAWord(text string, amongTypes bool) bool {
	key := wordUse{text, amongTypes}
	always, known := c.alwaysAWord[key]
	if !known {
		always = !slices.ContainsFunc(c.names, func(n *name) bool {
			at := strings.Index(n.text, text)
			return at >= 0 && (n.isType() || !amongTypes) && slices.ContainsFunc(n.parts, func(p part) bool {
				end := at + len(text)
				return p.start < at && at < p.end || p.start < end && end < p.end && n.text[end:p.end] != "s"
			})
		})
		c.alwaysAWord[key] = always
	}
	return always
}

type wordUse struct {
	text       string
	amongTypes bool
}

func kindsOf(members []*name) string {
	has := map[string]bool{}
	for _, n := range members {
		if n.isType() {
			has["type"] = true
		} else {
			has[n.ids[0].Kind] = true
		}
	}
	return strings.Join(slices.DeleteFunc([]string{"type", "function", "method"}, func(kind string) bool { return !has[kind] }), ", ")
}

// narrowing returns the anchors-in:: value, if any, that keeps a rule out of examples and the like.
// A package's names mean something only inside it.
func narrowing(t *topic, taken []anchors.Identifier) string {
	home := t.members[0].ids[0].File
	for _, n := range t.members {
		for home != "." && !n.isIn(home) {
			home = path.Dir(home)
		}
	}
	aside, away := map[string]bool{}, false
	for _, id := range taken {
		if folder := sideFolder(id.File); folder != "" {
			aside[folder] = true
		}
		away = away || !within(id.File, home)
	}
	var globs []string
	if home != "." && (len(t.picked) > 0 || len(aside) > 0) && away {
		if len(t.picked) == 0 && isFile(home) {
			home = path.Dir(home)
		}
		if home != "." {
			globs = append(globs, placeGlob(home, taken))
			maps.DeleteFunc(aside, func(folder string, _ bool) bool { return !within(folder, home) })
		}
	}
	for _, folder := range slices.Sorted(maps.Keys(aside)) {
		globs = append(globs, "!"+placeGlob(folder, taken))
	}
	return strings.Join(globs, ", ")
}

// placeGlob matches a file, or all in a folder. A character that means something in a rule becomes "?".
func placeGlob(place string, ids []anchors.Identifier) string {
	glob := strings.Map(func(r rune) rune {
		if strings.ContainsRune("*[]{},!`\\", r) || unicode.IsSpace(r) || !unicode.IsGraphic(r) || r == unicode.ReplacementChar {
			return '?'
		}
		return r
	}, place)
	if slices.ContainsFunc(ids, func(id anchors.Identifier) bool { return id.File == place }) {
		return glob
	}
	return glob + "/**"
}
