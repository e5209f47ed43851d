package zoekt

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/terraphim/tkg/internal/code/lang"
	"github.com/terraphim/tkg/searchcore"
)

// atom is a field such as "content:" and a regular expression, which is quoted so that nothing in it
// is read as Zoekt's syntax.
func atom(field, expression string) string {
	return field + `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(expression) + `"`
}

// literal is an atom for plain text. Every field is named, since a bare "(" is syntax even in quotes.
func literal(field, text string) string { return atom(field, quoteMeta(text)) }

// quoteMeta gives a byte that is not UTF-8 as U+FFFD, which is what Go's expressions read it as.
func quoteMeta(text string) string { return regexp.QuoteMeta(string([]rune(text))) }

// The spaces inside the brackets keep Zoekt from taking a group for a regular expression.
func anyOf(parts []string) string { return "( " + strings.Join(parts, " or ") + " )" }
func allOf(parts []string) string { return "( " + strings.Join(parts, " ") + " )" }

func each(field string, texts []string) []string {
	atoms := make([]string, len(texts))
	for i, text := range texts {
		atoms[i] = literal(field, text)
	}
	return atoms
}

// restriction is the query for the files that a scope may take. It only spares fetching the others:
// the scope's own test decides.
func (s *Scope) restriction() string {
	var parts, repos, paths []string
	for _, name := range s.Repos {
		repos = append(repos, atom("repo:", `(^|/)`+quoteMeta(name)+`$`))
	}
	for _, part := range s.parts() {
		paths = append(paths, atom("file:", `^`+quoteMeta(part)+`(/|$)`))
	}
	for _, choices := range [][]string{repos, paths} {
		if len(choices) > 0 {
			parts = append(parts, anyOf(choices))
		}
	}
	kinds := searchcore.Filter{Haystack: s.Filter.Haystack, Types: s.Filter.Types}
	if len(kinds.Types) > 0 || kinds.Haystack == searchcore.Code || kinds.Haystack == searchcore.Docs {
		takes, _ := kinds.Takes()          // the caller has checked the filter
		endings := []string{`(^|/)[^./]+`} // a script may have no extension
		for _, extension := range lang.Extensions(takes) {
			endings = append(endings, `\.`+quoteMeta(extension))
		}
		parts = append(parts, atom("file:", `(?i)(`+strings.Join(endings, "|")+`)$`))
	}
	return strings.Join(append(parts, globRestriction(s.Filter.Globs)...), " ")
}

// parts returns the scope's paths in clean form, or none if one of them is the top.
func (s *Scope) parts() []string {
	var parts []string
	for _, part := range s.Filter.Paths {
		if part = strings.TrimPrefix(path.Clean("/"+part), "/"); part == "" {
			return nil
		}
		parts = append(parts, part)
	}
	return parts
}

// globRestriction asks for the longest plain run of some including glob. An exclusion is passed on
// when it is last or followed only by others, and is a name with at most a star at each end.
func globRestriction(globs []string) (parts []string) {
	var included []string
	for _, glob := range slices.Backward(globs) {
		pattern, excludes := strings.CutPrefix(glob, "!")
		if !excludes {
			included = append(included, plainRun(pattern))
			continue
		}
		name := strings.TrimSuffix(pattern, "/")
		if len(included) == 0 && name != "" && !strings.ContainsAny(name, `/?[{\`) {
			end := `(/|$)`
			if name != pattern {
				end = "/"
			}
			parts = append(parts, "-"+atom("file:", `(^|/)`+strings.ReplaceAll(quoteMeta(name), `\*`, `[^/]*`)+end))
		}
	}
	if len(included) > 0 && !slices.Contains(included, "") {
		parts = append(parts, anyOf(each("file:", included)))
	}
	return parts
}

// plainRun returns text that every path which matches a glob holds.
func plainRun(glob string) (longest string) {
	if at := strings.IndexAny(glob, `[{\`); at >= 0 {
		glob = glob[:at]
	}
	for run := range strings.FieldsFuncSeq(glob, func(r rune) bool { return r == '*' || r == '?' }) {
		if run = strings.Trim(run, "/"); len(run) > len(longest) {
			longest = run
		}
	}
	return longest
}

// spelling returns text that the words with a stem hold. A stem is their start, but for a last
// letter that the stemmer may have put there, as in "queri" and "cancell(e)".
func spelling(stem string) string {
	if last := stem[len(stem)-1]; len(stem) > 4 && (last == 'i' || last == 'e') {
		return stem[:len(stem)-1]
	}
	return stem
}

// isIndexed reports whether Zoekt can find text by its trigrams, without reading every file.
func isIndexed(text string) bool { return utf8.RuneCountInString(text) >= 3 }
