package lint

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/terraphim/tkg/anchors"
	"github.com/terraphim/tkg/internal/graph/usage"
	"github.com/terraphim/tkg/internal/sys/worktree"
	"github.com/terraphim/tkg/internal/text/markdown"
	"github.com/terraphim/tkg/internal/text/words"
	"github.com/terraphim/tkg/kgbuild"
)

// mostListed bounds each list of a printed Change.
const mostListed = 20

// Change is what a branch has done to how well the graph fits the code. Both sides go by what the
// rules take, so neither needs a refresh.
type Change struct {
	Since  string   `json:"since"`
	Before Coverage `json:"before"`
	After  Coverage `json:"after"`
	// Uncovered groups the files that hold no anchor, and are new or held one before.
	Uncovered []Area `json:"uncovered"`
	// Shrunk are the concepts that have lost most of their anchors.
	Shrunk []Shrinkage `json:"shrunk"`
	// Findings are the new ones of the checks that read the code, and Mended counts those that are gone.
	Findings []Finding `json:"findings"`
	Mended   int       `json:"mended"`
}

// Shrinkage counts a concept's anchors on each side.
type Shrinkage struct {
	Concept string `json:"concept"`
	Before  int    `json:"before"`
	After   int    `json:"after"`
}

// Compare returns the work tree's Change since it left a git revision.
func Compare(graph kgbuild.Graph, revision string) (Change, error) {
	base := revision
	// Without a common ancestor, as in a shallow clone, the revision itself is the best there is.
	if out, err := worktree.Git(graph.Root, nil, "merge-base", "--end-of-options", revision, "HEAD"); err == nil {
		base = strings.TrimSpace(string(out))
	}
	before, err := checkCommit(graph, base)
	if err != nil {
		return Change{}, err
	}
	files, _, err := graph.Files()
	if err != nil {
		return Change{}, err
	}
	after := newLinter(graph, files)
	if err := after.readWorkTree(); err != nil {
		return Change{}, err
	}
	after.checkCode()
	change := compare(before, after)
	change.Since = revision
	return change, nil
}

func checkCommit(graph kgbuild.Graph, revision string) (*linter, error) {
	commit, err := worktree.ReadCommit(graph.Root, revision)
	if err != nil {
		return nil, err
	}
	objects := commit.Objects()
	defer objects.Close()
	files, _, err := graph.FilesIn(commit, objects)
	if err != nil && !errors.Is(err, kgbuild.ErrNoGraph) {
		return nil, fmt.Errorf("at %s: %w", revision, err)
	}
	l := newLinter(graph, files)
	lock, _, err := commit.ReadFile(objects, kgbuild.LockFile, kgbuild.MaxFileBytes)
	if err == nil {
		l.lock, _ = anchors.ParseLock(lock) // history cannot be mended
	}
	l.sources, l.inventory, l.seesAll = usage.InCommit(commit, objects), anchors.MineCommit(graph.Root, commit), true
	l.checkCode()
	return l, nil
}

func compare(before, after *linter) Change {
	c := Change{Before: before.Coverage, After: after.Coverage, Shrunk: []Shrinkage{}, Findings: []Finding{}}
	areas, rest := areasOf(after.files, func(file string) bool {
		held, existed := before.files[file]
		return !after.files[file] && (held || !existed)
	})
	c.Uncovered = areas
	c.Uncovered = append(c.Uncovered, rest...)
	slices.SortFunc(c.Uncovered, largestFirst)
	for _, concept := range after.concepts {
		had, has := before.stats[concept.Path].Taken, after.stats[concept.Path].Taken
		if 2*has < had {
			c.Shrunk = append(c.Shrunk, Shrinkage{concept.Name(), had, has})
		}
	}
	c.Findings = append(c.Findings, onlyIn(after.Findings, before.Findings)...)
	c.Mended = len(onlyIn(before.Findings, after.Findings))
	return c
}

// onlyIn compares findings without their lines and counts, which any commit may move.
func onlyIn(findings, others []Finding) []Finding {
	identity := func(f Finding) Finding {
		pieces := strings.Split(f.Message, `"`)
		for i := 0; i < len(pieces); i += 2 {
			pieces[i] = strings.Join(strings.FieldsFunc(pieces[i], unicode.IsDigit), "")
		}
		return Finding{Check: f.Check, File: f.File, Message: strings.Join(pieces, `"`)}
	}
	known := map[Finding]bool{}
	for _, f := range others {
		known[identity(f)] = true
	}
	return slices.DeleteFunc(slices.Clone(findings), func(f Finding) bool { return known[identity(f)] })
}

// Text returns the change for a terminal.
func (c Change) Text() string { return c.print("  ", words.QuoteIfNeeded, words.OneLine) }

// Markdown returns the change for a pull request. What comes from the repository is in code spans, so
// it cannot mention a person or add a link.
func (c Change) Markdown() string {
	span := func(text string) string { return markdown.Span(words.Shorten(words.OneLine(text), 300)) }
	return c.print("- ", span, span)
}

func (c Change) print(bullet string, name, message func(string) string) string {
	var out strings.Builder
	fmt.Fprintf(&out, "Source files that hold an anchor: %s", c.After)
	if c.Before != c.After {
		fmt.Fprintf(&out, ", from %s", c.Before)
	}
	out.WriteString(".\n")
	list := func(title string, length int, item func(i int) string) {
		if length > 0 {
			fmt.Fprintf(&out, "\n%s\n\n", title)
		}
		for i := range min(length, mostListed) {
			fmt.Fprintf(&out, "%s%s\n", bullet, item(i))
		}
		if length > mostListed {
			fmt.Fprintf(&out, "%sand %d more\n", bullet, length-mostListed)
		}
	}
	const uncovered = "Code that no anchor covers yet, for which `tkg propose` may have a concept:"
	list(uncovered, len(c.Uncovered), func(i int) string {
		return name(c.Uncovered[i].Folder+"/") + ": " + words.Counted(c.Uncovered[i].Files, "file")
	})
	list("Concepts that lose most of their anchors:", len(c.Shrunk), func(i int) string {
		return fmt.Sprintf("%s: from %d to %d", name(c.Shrunk[i].Concept), c.Shrunk[i].Before, c.Shrunk[i].After)
	})
	list("New findings:", len(c.Findings), func(i int) string {
		f := c.Findings[i]
		return fmt.Sprintf("%s: %s: %s", name(fmt.Sprintf("%s:%d", f.File, f.Line)), f.Severity, message(f.Message))
	})
	if c.Mended > 0 {
		fmt.Fprintf(&out, "\nMended: %s.\n", words.Counted(c.Mended, "finding"))
	}
	return out.String()
}
