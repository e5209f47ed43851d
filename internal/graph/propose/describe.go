package propose

import (
	"cmp"
	"fmt"
	"html"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/terraphim/tkg/internal/code/symbols"
	"github.com/terraphim/tkg/internal/sys/safefile"
)

const (
	fewestSentenceWords = 3
	longestSentence     = 240
	docsTried           = 12
)

// spelling returns the topic's words as the code has them, such as "HTTP Client" or "Metrics".
func (t *topic) spelling() string {
	var seen []string
	for _, n := range slices.Concat([]*name{t.head}, t.family) {
		if n == nil {
			continue
		}
		for _, span := range n.spans() {
			if phraseOf(span) == t.phrase {
				seen = append(seen, spelledApart(n.text, span))
			}
		}
	}
	base := path.Base(t.place)
	if parts := slices.DeleteFunc(split(base), func(p part) bool { return !hasPhrase(t.phrase, p.word) }); phraseOf(parts) == t.phrase {
		seen = append(seen, spelledApart(base, parts))
	}
	// The shortest is the singular, if the code has one, and capitals sort first.
	spelled := strings.Fields(slices.MinFunc(append(seen, t.phrase+"   "), func(a, b string) int { return cmp.Or(len(a)-len(b), strings.Compare(a, b)) }))
	for i, word := range spelled {
		letters := []rune(word)
		spelled[i] = string(unicode.ToUpper(letters[0])) + string(letters[1:])
		if lower := strings.ToLower(word); slices.Contains(acronyms, lower) || len(word) == len(letters) && len(word) <= 4 && !strings.ContainsAny(lower, "aeiouy") {
			spelled[i] = strings.ToUpper(word)
		}
	}
	return strings.Join(spelled, " ")
}

func spelledApart(text string, parts []part) string {
	spelled := make([]string, len(parts))
	for i, p := range parts {
		spelled[i] = text[p.start:p.end]
	}
	return strings.Join(spelled, " ")
}

// describe prefers what the code says of the concept itself. Failing that, it says what the concept
// holds, and quotes the comment on one of its most used members.
func (c *code) describe(t *topic) string {
	var ofHead, ofPlace string
	if slices.Contains(t.members, t.head) {
		ofHead = c.sentenceAbout(t.head)
	}
	atHome := 3*count(t.members, func(n *name) bool { return n.isIn(t.place) }) >= len(t.members)
	if atHome {
		ofPlace = c.sentenceAboutPlace(t.place)
	}
	if len(t.picked) > 0 {
		ofHead, ofPlace = ofPlace, ofHead
	}
	if sentence := cmp.Or(ofHead, ofPlace); sentence != "" {
		return sentence
	}
	what := "functions"
	if kinds := kindsOf(t.members); kinds == "type" {
		what = "types"
	} else if strings.HasPrefix(kinds, "type") {
		what = "types and functions"
	}
	leading := slices.Clone(t.members)
	slices.SortStableFunc(leading, func(a, b *name) int { return t.prominence(b) - t.prominence(a) })
	summary := fmt.Sprintf("`%s`, `%s` and related %s", leading[0].text, leading[1].text, what)
	if t.isInterface() {
		summary = fmt.Sprintf("`%s` and the types that implement or extend it", t.head.text)
	}
	if atHome {
		summary += fmt.Sprintf(", in `%s`", strings.ReplaceAll(t.place, "`", ""))
	}
	for _, n := range leading[:2] {
		if sentence := c.sentenceAbout(n); sentence != "" && len(sentence) <= longestSentence/2 {
			if !strings.HasPrefix(strings.TrimLeft(sentence, "`"), n.text) {
				sentence = fmt.Sprintf("`%s`: %s", n.text, sentence)
			}
			return summary + ". " + sentence
		}
	}
	return summary + "."
}

// prominence says how well a member stands for the topic.
func (t *topic) prominence(n *name) int {
	switch {
	case n == t.head:
		return 2
	case slices.Contains(t.picked, n) || isPlumbing(n.parts[len(n.parts)-1].word):
		return 0
	}
	return 1
}

// sentenceAbout takes a name's best documented definition for its main one.
func (c *code) sentenceAbout(n *name) string {
	best, longest := "", 0
	for _, id := range n.ids[:min(docsTried, len(n.ids))] {
		if doc := c.inventory.Doc(id); id.IsDefinition() && len(doc) > longest && firstSentence(doc) != "" {
			best, longest = firstSentence(doc), len(doc)
		}
	}
	if first, _, _ := strings.Cut(best, " "); first != "" && first != n.text && strings.Trim(first, "abcdefghijklmnopqrstuvwxyz-") == "" {
		return strings.ToUpper(best[:1]) + best[1:]
	}
	return best
}

// packageDoc finds Rust's //!, Go's "// Package", Java's package-info and a Python module's docstring.
var packageDoc = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?m)((?:^//!.*\n)+)|(^// Package .*\n(?://.*\n)*)|(?s:/\*\*(.*?)\*/\s*package )|\A(?:#.*\n|\s)*(?s:r?"""(.*?)""")`)
})

var commentMarks = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?m)^\s*?(//!?|\*) ?`) })

func (c *code) sentenceAboutPlace(place string) string {
	files := []string{place, place + ".rs"}
	for _, file := range []string{"mod.rs", "src/lib.rs", "doc.go", path.Base(place) + ".go", "__init__.py", "package-info.java"} {
		files = append(files, path.Join(place, file))
	}
	for _, file := range files {
		inside, err := safefile.Inside(c.root, filepath.Join(c.root, file))
		if err != nil || strings.HasSuffix(file, ".java") && path.Base(file) != "package-info.java" {
			continue
		}
		source, _ := safefile.ReadText(inside, symbols.MaxSize)
		if match := packageDoc().FindStringSubmatch(string(source)); match != nil {
			if sentence := firstSentence(commentMarks().ReplaceAllString(strings.Join(match[1:], ""), "")); sentence != "" {
				return sentence
			}
		}
	}
	return ""
}

var (
	// references matches a mention of code in Javadoc, Sphinx, C# XML, rustdoc and KDoc. The one group that matches is the name.
	references = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`\{@\w+\s+#?([^}\s]+)[^}]*\}|:\w+:` + "`~?([^`]+)`|``([^`]+)``|" + `<(?:see|seealso|paramref|typeparamref)\s+\w+="([^"]+)"\s*/?>|<c(?:ode)?>(.*?)</c(?:ode)?>|` +
			"\\[`([^`]+)`\\](?:\\([^)]*\\)|\\[[^\\]]*\\])?")
	})
	// markup matches links, whose text is the first group, and tags.
	markup = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`\B\[+([^\]]+)\]+(?:\([^)]*\)|\[[^\]]*\])?|</?(?:p|summary|para|a|b|i|em|strong|see|br)\b[^>]*>`)
	})
	sentenceEnd = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[.!?]( [^a-z]|$)`) })
	// notProse matches a comment that is addressed to a tool or a lawyer.
	notProse = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)^([^\pL` + "`" + `]|todo|fixme|note\b|deprecated|eslint|nolint|biome|prettier|clang|noqa)|copyright|licen[sc]ed|spdx|[*=/-]{3}|[;{]$| = |:: `)
	})
)

// firstSentence returns the opening of a doc comment as markdown, or "" if it makes no description.
func firstSentence(doc string) string {
	var paragraph []string
	for line := range strings.Lines(markup().ReplaceAllString(references().ReplaceAllString(doc, "`$1$2$3$4$5$6`"), "$1")) {
		line = strings.TrimSpace(line)
		if line != "" && line[0] != '@' && line[0] != '<' {
			paragraph = append(paragraph, line)
		} else if len(paragraph) > 0 {
			break
		}
	}
	text := strings.Join(strings.Fields(html.UnescapeString(strings.ReplaceAll(strings.Join(paragraph, " "), "`\\", "`"))), " ")
	for _, end := range sentenceEnd().FindAllStringIndex(text, -1) {
		if sentence := text[:end[0]+1]; !strings.HasSuffix(sentence, "e.g.") && !strings.HasSuffix(sentence, "i.e.") {
			text = sentence
			break
		}
	}
	if strings.Count(text, " ")+1 < fewestSentenceWords || len(text) > longestSentence || notProse().MatchString(text) {
		return ""
	}
	return strings.TrimRight(text, ".:,!") + "."
}
