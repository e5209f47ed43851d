package propose

import (
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/terraphim/tkg/internal/code/lang"
	"github.com/terraphim/tkg/internal/sys/safefile"
	"github.com/terraphim/tkg/internal/sys/worktree"
	"github.com/terraphim/tkg/internal/text/markdown"
)

const (
	maxPageBytes = 1 << 20
	mostPages    = 2000
)

// manual is the project's own documentation.
type manual struct {
	sections []section
	// headed finds sections by the key of their heading.
	headed map[string][]section
	// title is the README's first heading.
	title string
	// subjects holds the keys of the phrases in headings and in the README.
	subjects map[string]bool
}

type section struct {
	file, heading, text string
	// key is the heading's.
	key string
}

func readManual(root string) (manual, error) {
	pages, err := worktree.Scan(root, isPage)
	slices.SortStableFunc(pages, func(a, b worktree.File) int {
		return strings.Count(a.Path, "/") - strings.Count(b.Path, "/")
	})
	m := manual{headed: map[string][]section{}, subjects: map[string]bool{}}
	keys := map[string]string{} // by heading, as many recur
	for _, page := range pages[:min(len(pages), mostPages)] {
		text, _ := safefile.ReadText(filepath.Join(root, page.Path), maxPageBytes) // a page is only a hint
		isReadme := strings.HasPrefix(strings.ToLower(page.Path), "readme.")
		if isReadme {
			m.noteSubjects(string(text))
		}
		for _, s := range markdown.Sections(withHashes(string(text)), 1, 2, 3, 4)[1:] {
			key, isRepeat := keys[s.Title]
			if !isRepeat {
				key = keyOfText(s.Title)
				keys[s.Title] = key
				m.noteSubjects(s.Title)
			}
			found := section{page.Path, s.Title, s.Text, key}
			m.sections, m.headed[key] = append(m.sections, found), append(m.headed[key], found)
			if isReadme && m.title == "" {
				m.title = s.Title
			}
		}
	}
	return m, err
}

// withHashes turns underlined headings, as reStructuredText has them, into markdown's.
func withHashes(text string) string {
	var lines []string
	for line := range strings.SplitSeq(text, "\n") {
		line = strings.TrimSuffix(line, "\r")
		last := len(lines) - 1
		if len(line) >= 3 && strings.Trim(line, "=~^-") == "" && last >= 0 && titleLine().MatchString(lines[last]) {
			lines[last] = "# " + lines[last]
		} else {
			lines = append(lines, line)
		}
	}
	return strings.Join(lines, "\n")
}

var titleLine = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("^[\\pL`][^:]*$") })

func (m manual) noteSubjects(text string) {
	for _, span := range spans(split(text), false) {
		m.subjects[keyOf(phraseOf(span))] = true
	}
}

// isPage is false of what only lists changes or rules of conduct, and of the graph's own files.
func isPage(file string) bool {
	lower := strings.ToLower(file)
	isAside := func(start string) bool { return strings.Contains("/"+lower, "/"+start) }
	switch {
	case !slices.Contains([]string{".md", ".mdx", ".rst", ".markdown"}, path.Ext(lower)):
		return false
	case lang.PurposeOf(file)&(lang.Test|lang.Vendored|lang.Generated) != 0, translated().MatchString(lower):
		return false
	}
	return !slices.ContainsFunc(asidePages, isAside)
}

// asidePages start the name of a page, or of a folder above it.
var asidePages = []string{
	".", "changelog", "changes.", "history.", "news.", "release", "licen", "code_of_conduct", "contributing",
}

// translated matches the path of a page in another language than English.
var translated = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(^|[/._])(ar|da|de|es|fa|fr|he|hi|hu|id|it|ja|ko|nl|pl|pt|ru|sv|th|tr|uk|vi|zh|cn)` +
		`([_-][a-z]+)?(/|\.\w+$)`)
})
