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

type section struct{ file, heading, text string }

func readManual(root string) (manual, error) {
	pages, err := worktree.Scan(root, isPage)
	slices.SortStableFunc(pages, func(a, b worktree.File) int {
		return strings.Count(a.Path, "/") - strings.Count(b.Path, "/")
	})
	m := manual{headed: map[string][]section{}, subjects: map[string]bool{}}
	for _, page := range pages[:min(len(pages), mostPages)] {
		text, _ := safefile.ReadText(filepath.Join(root, page.Path), maxPageBytes) // a page is only a hint
		isReadme := strings.HasPrefix(strings.ToLower(page.Path), "readme.")
		if isReadme {
			m.noteSubjects(string(text))
		}
		hashed := underlined().ReplaceAllString(strings.ReplaceAll(string(text), "\r\n", "\n"), "# $1")
		for _, s := range markdown.Sections(hashed, 1, 2, 3, 4)[1:] {
			found, key := section{page.Path, s.Title, s.Text}, keyOfText(s.Title)
			m.sections, m.headed[key] = append(m.sections, found), append(m.headed[key], found)
			m.noteSubjects(s.Title)
			if isReadme && m.title == "" {
				m.title = s.Title
			}
		}
	}
	return m, err
}

// underlined matches a heading as reStructuredText writes it.
var underlined = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?m)^([\pL` + "`" + `][^:\n]*)\n[=~^-]{3,}$`)
})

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

// manifests give a project's name.
var manifests = []string{"go.mod", "package.json", "composer.json", "Cargo.toml", "pyproject.toml", "CMakeLists.txt"}

var manifestName = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?m)^(?:module |\s*"?name"?\s*[:=]\s*"|project\()(?:\S*/)?([\w-]{3,})`)
})

// projectNames returns the keys of the names that the project gives itself. Its folder's name is not
// one, since that differs between clones.
func projectNames(root string, m manual) map[string]bool {
	names := map[string]bool{}
	add := func(text string) {
		if key := keyOfText(text); !isFiller(key) {
			names[key] = true
		}
	}
	title, _, _ := strings.Cut(strings.TrimSpace(m.title), ":")
	title, _, _ = strings.Cut(title, " [")
	if !strings.Contains(title, " ") {
		add(title)
	}
	for _, file := range worktree.Stat(root, manifests) {
		text, _ := safefile.ReadText(filepath.Join(root, file.Path), maxPageBytes)
		if match := manifestName().FindSubmatch(text); match != nil {
			add(strings.TrimSuffix(strings.TrimSuffix(string(match[1]), "-monorepo"), "-root"))
		}
	}
	return names
}
