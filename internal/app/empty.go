package app

import (
	"fmt"

	"github.com/terraphim/tkg/internal/text/words"
	"github.com/terraphim/tkg/searchcore"
)

// Mode is a way to search.
type Mode int

// The modes.
const (
	Ranked Mode = iota
	Exact
	FileNames
)

// OptionNames are an interface's own words for the options of a search.
type OptionNames struct{ Filters, IgnoreCase, Exact, Ranked string }

// WhyEmpty explains a search that found nothing, and names what to try next.
func WhyEmpty(searcher Searcher, mode Mode, stats searchcore.Stats, names OptionNames) string {
	hint := "try other words, or " + names.Exact + " for exact text"
	switch {
	case mode == Exact:
		hint = names.IgnoreCase + " ignores case, and " + names.Ranked + " matches words loosely"
	case mode == FileNames:
		hint = "a path must hold the query's letters in order"
	case searcher.NoGraph() != "":
		hint = "there is no graph to supply synonyms; `tkg init` proposes one"
	}
	switch _, local := searcher.(*Scope); {
	case !local:
		return "no match on the Zoekt server; check any --repo and paths, or else " + hint
	case stats.FilesSearched == 0:
		return "no file was searched; check " + names.Filters + ". Files that git ignores are searched only when named"
	}
	return fmt.Sprintf("no match in %s; %s", words.Counted(stats.FilesSearched, "file"), hint)
}
