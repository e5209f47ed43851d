package propose

import (
	"html"
	"regexp"
	"strings"
	"sync"
)

const (
	fewestSentenceWords = 3
	longestSentence     = 240
)

var (
	// references matches a mention of code in Javadoc, Sphinx, C# XML, rustdoc and KDoc. The one group
	// that matches is the name.
	references = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`\{@\w+\s+#?([^}\s]+)[^}]*\}|:\w+:` + "`~?([^`]+)`|``([^`]+)``|" +
			`<(?:see|seealso|paramref|typeparamref)\s+\w+="([^"]+)"\s*/?>|<c(?:ode)?>(.*?)</c(?:ode)?>|` +
			"\\[`([^`]+)`\\](?:\\([^)]*\\)|\\[[^\\]]*\\])?")
	})
	// markup matches links, whose text is the first group, and tags.
	markup = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`\B\[+([^\]]+)\]+(?:\([^)]*\)|\[[^\]]*\])?|` +
			`</?(?:p|summary|para|a|b|i|em|strong|see|br)\b[^>]*>`)
	})
	sentenceEnd = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[.!?]( [^a-z]|$)`) })
	// notProse matches a comment that is addressed to a tool or a lawyer.
	notProse = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)^([^\pL` + "`" + `]|todo|fixme|note\b|deprecated|` +
			`eslint|nolint|biome|prettier|clang|noqa)|copyright|licen[sc]ed|spdx|[*=/-]{3}|[;{]$| = |:: `)
	})
)

// firstSentence returns the opening of a doc comment as markdown, or "" if it makes no description.
func firstSentence(doc string) string {
	const head = 1 << 10 // the expressions are slow, and only the opening matters
	var paragraph []string
	doc = strings.ToValidUTF8(doc[:min(len(doc), head)], "")
	if end := strings.Index(doc, ".\n\n"); end >= 0 {
		doc = doc[:end+1]
	}
	if strings.ContainsAny(doc, "{`<[") {
		doc = markup().ReplaceAllString(references().ReplaceAllString(doc, "`$1$2$3$4$5$6`"), "$1")
	}
	for line := range strings.Lines(doc) {
		line = strings.TrimSpace(line)
		if line != "" && line[0] != '@' && line[0] != '<' {
			paragraph = append(paragraph, line)
		} else if len(paragraph) > 0 {
			break
		}
	}
	text := strings.ReplaceAll(strings.Join(paragraph, " "), "`\\", "`")
	text = strings.Join(strings.Fields(html.UnescapeString(text)), " ")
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
