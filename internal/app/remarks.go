package app

import (
	"fmt"
	"strconv"
	"strings"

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

// Corrected says which words a search replaced, or is "".
func Corrected(corrections []searchcore.Correction) string {
	var typed, used []string
	for _, correction := range corrections {
		typed, used = append(typed, strconv.Quote(correction.Typed)), append(used, strconv.Quote(correction.Used))
	}
	if len(typed) == 0 {
		return ""
	}
	return fmt.Sprintf("no file has %s; searched for %s", strings.Join(typed, " or "), strings.Join(used, " and "))
}

// IsCut reports whether the limit left out something that the user would miss. A ranked list nearly
// always has a tail of weaker results, which is no news.
func IsCut(mode Mode, stats searchcore.Stats) bool {
	return stats.Truncated && (mode == Exact || stats.MoreExact)
}

const mostNamed = 3

// PassedOver names what was not searched, if that could explain a poor answer, and is otherwise "".
// isSure says that the results can be expected to hold the answer.
func PassedOver(stats searchcore.Stats, isSure bool) string {
	var parts []string
	for _, omitted := range stats.PassedOver[:min(len(stats.PassedOver), mostNamed)] {
		parts = append(parts, fmt.Sprintf("%s (%s)", words.QuoteIfNeeded(omitted.Path), omitted.Why))
	}
	if others := len(stats.PassedOver) - mostNamed; others > 0 {
		parts = append(parts, fmt.Sprintf("%d more", others))
	}
	if stats.ChunksReturned == 0 && stats.FilesBinary > 0 {
		parts = append(parts, words.Counted(stats.FilesBinary, "binary file"))
	}
	if len(parts) == 0 || isSure && stats.ChunksReturned > 0 {
		return ""
	}
	return "passed over " + strings.Join(parts, ", ")
}
