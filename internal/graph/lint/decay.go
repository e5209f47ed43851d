package lint

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/terraphim/tkg/internal/code/lang"
	"github.com/terraphim/tkg/internal/graph/usage"
	"github.com/terraphim/tkg/internal/text/markdown"
	"github.com/terraphim/tkg/internal/text/words"
	"github.com/terraphim/tkg/kgbuild"
	"github.com/terraphim/tkg/thesaurus"
)

const (
	// An area is a folder with this many files that hold no anchor, which are this share of its files.
	fewestAreaFiles = 4
	areaShare       = 0.75
	// mostNotes of one kind keeps a large project from drowning in them.
	mostNotes = 10
)

// Coverage says how many source files hold an anchor, of those in the working code that have a public definition.
type Coverage struct {
	Files   int `json:"files"`
	Covered int `json:"covered"`
	// Share is from 0 to 1, and 0 if there are no files.
	Share float64 `json:"share"`
}

func summarise(files usage.Coverage) Coverage {
	covered := files.Covered()
	return Coverage{Files: len(files), Covered: covered, Share: float64(covered) / float64(max(1, len(files)))}
}

// String returns "75% (30 of 40)". The share is rounded down, so that 100% means all.
func (c Coverage) String() string {
	return fmt.Sprintf("%d%% (%d of %d)", 100*c.Covered/max(1, c.Files), c.Covered, c.Files)
}

// Area is a folder, and how many of its files are meant.
type Area struct {
	Folder string `json:"folder"`
	Files  int    `json:"files"`
}

func largestFirst(a, b Area) int { return cmp.Or(b.Files-a.Files, strings.Compare(a.Folder, b.Folder)) }

// areasOf groups the files that pass a test by the outermost folder that is mostly made of such files.
// One in no such folder counts for its own. A folder with most of the project in it is never a group.
func areasOf(files usage.Coverage, meant func(file string) bool) (areas, rest []Area) {
	all, passed := map[string]int{}, map[string]int{}
	for file := range files {
		for dir := path.Dir(file); dir != "."; dir = path.Dir(dir) {
			all[dir]++
			if meant(file) {
				passed[dir]++
			}
		}
	}
	inArea, loose := map[string]int{}, map[string]int{}
	for file := range files {
		if !meant(file) {
			continue
		}
		outermost := ""
		for dir := path.Dir(file); dir != "."; dir = path.Dir(dir) {
			isWhole := passed[dir] >= fewestAreaFiles && float64(passed[dir]) >= areaShare*float64(all[dir])
			// A folder that only leads to one area adds nothing to it.
			if isWhole && passed[dir] > passed[outermost] && (outermost == "" || 2*all[dir] <= len(files)) {
				outermost = dir
			}
		}
		if outermost != "" {
			inArea[outermost]++
		} else {
			loose[path.Dir(file)]++
		}
	}
	return sortedAreas(inArea), sortedAreas(loose)
}

func sortedAreas(counts map[string]int) []Area {
	areas := []Area{}
	for _, folder := range slices.Sorted(maps.Keys(counts)) {
		areas = append(areas, Area{folder, counts[folder]})
	}
	slices.SortFunc(areas, largestFirst)
	return areas
}

// checkAreas names the largest folders that the graph knows nothing of, unless the team has said no to them.
func (l *linter) checkAreas() {
	areas, _ := areasOf(l.files, func(file string) bool { return !l.files[file] })
	areas = slices.DeleteFunc(areas, func(area Area) bool {
		stem := strings.Join(words.Split(path.Base(area.Folder)), "-")
		return area.Files < fewestAreaFiles || l.isUnwanted(stem) || l.isUnwanted(strings.TrimSuffix(stem, "s"))
	})
	for _, area := range areas[:min(len(areas), mostNotes)] {
		l.add("uncovered-area", Note, kgbuild.Fault{
			Path:    area.Folder,
			Problem: fmt.Sprintf("%d source files here hold no anchor", area.Files),
			Remedy:  "run " + l.command("propose") + ", or write a rule that takes their names",
		})
	}
}

// isUnwanted reports whether a concept was declined, or accepted and then deleted.
func (l *linter) isUnwanted(stem string) bool {
	exists := slices.ContainsFunc(l.concepts, func(c *kgbuild.Concept) bool { return c.Stem == stem })
	return !exists && l.decided.Has(path.Join(l.graph.Dir, stem+".md"), "")
}

// checkMining names the source whose definitions the graph cannot see.
func (l *linter) checkMining() {
	for _, language := range slices.Sorted(maps.Keys(l.inventory.Unmined)) {
		files := words.Counted(l.inventory.Unmined[language], "source file")
		first := slices.IndexFunc(l.sources.Paths, func(file string) bool {
			return lang.LanguageOf(file).Name == language && lang.PurposeOf(file)&lang.Vendored == 0
		})
		fault := kgbuild.Fault{
			Path: ".", Problem: fmt.Sprintf("tkg cannot mine %s, so no rule takes a name from %s", language, files),
			Remedy: "write the names that matter on synonyms:: lines; search reads these files all the same",
		}
		if first >= 0 {
			fault.Path = l.sources.Paths[first]
		}
		l.add("unmined-language", Note, fault)
	}
	l.addSome("syntax-error", l.inventory.Broken)
	l.addSome("unread-file", l.inventory.Unread)
}

// addSome notes the first faults, and counts the rest in the last of those.
func (l *linter) addSome(check string, faults []*kgbuild.Fault) {
	for i, fault := range faults[:min(len(faults), mostNotes)] {
		noted := *fault
		if i == mostNotes-1 && len(faults) > mostNotes {
			noted.Problem += fmt.Sprintf(", and likewise in %s more", words.Counted(len(faults)-mostNotes, "file"))
		}
		l.add(check, Note, noted)
	}
}

// mention is a word in a description that looks like a name from the code.
type mention struct {
	name string
	line int
	// inCode says that it is in backticks. GitHub and PostgreSQL look like names too, but are not written so.
	inCode bool
}

func mentionsOf(concept *kgbuild.Concept) []mention {
	var found []mention
	for stretch, isCode := range markdown.Spans(concept.Description) {
		if isCode && strings.ContainsAny(strings.TrimSpace(strings.Trim(stretch, "`")), " /-=$") {
			continue // a command or a path
		}
		for _, word := range strings.FieldsFunc(stretch, func(r rune) bool { return !isNameRune(r) }) {
			isType := isCode && unicode.IsUpper([]rune(word)[0]) && strings.ToUpper(word) != word
			isNew := !slices.ContainsFunc(found, func(m mention) bool { return m.name == word })
			if isNew && (isType || looksLikeIdentifier(word)) && kgbuild.ValidTerm(word) {
				found = append(found, mention{word, lineOf(concept, word), isCode})
			}
		}
	}
	return found
}

func lineOf(concept *kgbuild.Concept, word string) int {
	for _, line := range concept.Prose {
		if line.Text[0] != '#' && strings.Contains(line.Text, word) {
			return line.Line
		}
	}
	return 1
}

func (l *linter) checkDescription(concept *kgbuild.Concept) {
	for _, m := range mentionsOf(concept) {
		isMentioned := len(l.counts.Users[m.name]) > 0 || !m.inCode && l.counts.Mentions[thesaurus.Key(m.name)] > 0
		isFile := func(file string) bool { return strings.HasPrefix(path.Base(file), m.name+".") }
		if isMentioned || slices.ContainsFunc(l.sources.Paths, isFile) {
			continue
		}
		severity := Note
		if m.inCode {
			severity = Warning
		}
		problem := fmt.Sprintf("the description names %q, which no source file has", m.name)
		l.add("dead-name", severity, at(concept, m.line, problem,
			"write the name that it has now, or reword the description"))
	}
}
