package lint

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"mvdan.cc/sh/v3/syntax"

	"github.com/terraphim/tkg/anchors"
	"github.com/terraphim/tkg/internal/graph/usage"
	"github.com/terraphim/tkg/internal/sys/worktree"
	"github.com/terraphim/tkg/internal/text/words"
	"github.com/terraphim/tkg/kgbuild"
	"github.com/terraphim/tkg/thesaurus"
)

// checkAgainstCode runs the checks that read the source. A refresh can be planned only if the graph is well formed.
func (l *linter) checkAgainstCode(wellFormed bool) error {
	lock, err := anchors.ReadLock(l.graph)
	if err != nil {
		return err
	}
	counts, err := usage.Count(l.graph.Root, func(text string, found func(string)) {
		for match := range l.vocabulary.Matches(text, thesaurus.WholeWords) {
			found(match.Key)
		}
	})
	if err != nil {
		return err
	}
	// What a sparse checkout lacks may be in the files that it leaves out.
	seesAll := !worktree.IsSparse(l.graph.Root)
	for _, concept := range l.concepts {
		l.checkTerms(concept, lock.Terms(concept), counts, seesAll && counts.Files > 0)
	}
	if slices.ContainsFunc(l.concepts, func(concept *kgbuild.Concept) bool { return len(concept.Rule.Names) > 0 }) {
		if err := l.checkRules(lock, seesAll); err != nil {
			return err
		}
	}
	if !wellFormed {
		return nil
	}
	plan, err := anchors.NewPlan(l.graph, anchors.Options{})
	if err != nil {
		return err
	}
	for _, change := range plan.Changes {
		l.add("stale-anchors", Warning, kgbuild.Fault{
			Path: change.Path, Line: change.Line, Remedy: "run " + l.command("refresh"),
			Problem: fmt.Sprintf("the anchors are stale: %d to add, %d to remove", len(change.Added), len(change.Removed)),
		})
	}
	return nil
}

func (l *linter) checkTerms(concept *kgbuild.Concept, mined []string, counts usage.Counts, judgeAbsence bool) {
	seen := map[string]bool{thesaurus.Key(concept.Stem): true} // a concept's name stays a key whatever its lines say
	for _, term := range concept.Synonyms {
		key := thesaurus.Key(term.Text)
		if seen[key] {
			continue
		}
		seen[key] = true
		_, isAnchor := slices.BinarySearch(mined, term.Text)
		switch {
		case counts.TooCommon(key):
			problem, remedy := fmt.Sprintf("%q is too common to help", term.Text), "remove it, or make it a phrase"
			if n := counts.Mentions[key]; n > 1 {
				problem += fmt.Sprintf(": it is in %d of %d source files", n, counts.Files)
			}
			if isAnchor {
				remedy = "add !" + term.Text + " to the anchors:: line"
			}
			l.add("common-term", Warning, at(concept, term.Line, problem, remedy))
		case judgeAbsence && !isAnchor && counts.Mentions[key] == 0 && looksLikeIdentifier(term.Text):
			l.add("missing-identifier", Warning, at(concept, term.Line,
				fmt.Sprintf("%q looks like an identifier, but no source file has it", term.Text), "remove it, or write the name that it has now"))
		}
	}
}

// looksLikeIdentifier is true of SessionStore and read_file, but not of a word, a phrase or a hyphenated term.
func looksLikeIdentifier(term string) bool {
	return strings.ContainsFunc(term, func(r rune) bool { return r == '_' || unicode.IsUpper(r) }) && len(words.Split(term)) > 1 &&
		!strings.ContainsFunc(term, func(r rune) bool { return r != '_' && !unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark) })
}

func (l *linter) checkRules(lock anchors.Lock, judgeAbsence bool) error {
	inventory, err := anchors.Mine(l.graph.Root, nil)
	if err != nil {
		return err
	}
	stats := inventory.Assign(l.concepts, lock)
	types, functions := map[string]bool{}, map[string]bool{}
	for _, id := range inventory.Identifiers {
		if id.IsOurs() && id.IsType() {
			types[id.Name] = true
		} else if id.IsOurs() {
			functions[id.Name] = true
		}
	}
	for _, concept := range l.concepts {
		rule, got := concept.Rule, stats[concept.Path]
		if len(rule.Names) == 0 {
			continue
		}
		pool, line := len(types), rule.Names[0].Line
		if slices.Contains(rule.Kinds, "function") || slices.Contains(rule.Kinds, "method") {
			pool += len(functions)
		}
		switch {
		case usage.Floods(got.Taken, pool):
			l.add("flooding-rule", Warning, at(concept, line, fmt.Sprintf("the rule floods the graph: it takes %d of the project's %d names", got.Taken, pool),
				"use a longer glob, narrow it with anchors-in::, or split the concept"))
		case !judgeAbsence, len(inventory.Unread) > 0:
		case got.Matched == 0:
			l.add("empty-rule", Warning, at(concept, line, "the rule matches nothing", emptyRuleRemedy))
		case got.Taken == 0:
			l.add("empty-rule", Warning, at(concept, line, "other concepts take all that the rule matches", "make it more exact, or merge the concepts; `tkg anchors` shows where each name goes"))
		default:
			for i, pattern := range rule.Names {
				if !pattern.Exclude && got.Patterns[i] == 0 {
					l.add("empty-rule", Warning, at(concept, pattern.Line, fmt.Sprintf("%q matches nothing", pattern), emptyRuleRemedy))
				}
			}
		}
	}
	return nil
}

const emptyRuleRemedy = "correct or remove it; globs are case-sensitive and take public types unless anchors-of:: says more, and `tkg anchors --all` lists the names"

// shellWord quotes text for a command that the user may paste.
func shellWord(text string) string {
	quoted, _ := syntax.Quote(words.OneLine(text), syntax.LangBash) // only a NUL, which words.OneLine drops, cannot be quoted
	return quoted
}
