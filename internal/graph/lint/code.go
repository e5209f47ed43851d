package lint

import (
	"fmt"
	"maps"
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

func (l *linter) readWorkTree() (err error) {
	l.seesAll = !worktree.IsSparse(l.graph.Root)
	l.lock, err = anchors.ReadLock(l.graph)
	if err != nil {
		return err
	}
	l.sources, err = usage.OnDisk(l.graph.Root)
	if err != nil {
		return err
	}
	l.inventory, err = anchors.Mine(l.graph.Root, nil)
	return err
}

// checkCode measures the coverage, and runs the checks that read the source.
func (l *linter) checkCode() {
	var terms []string
	for _, concept := range l.concepts {
		terms = append(terms, concept.Terms()...)
		for _, m := range mentionsOf(concept) {
			terms = append(terms, m.name)
		}
	}
	l.counts = l.sources.Count(terms)
	l.stats = l.inventory.Assign(l.concepts, l.lock)
	l.files = usage.Cover(l.inventory, l.concepts)
	l.Coverage = summarise(l.files)
	judgeAbsence := l.seesAll && len(l.sources.Paths) > 0
	for _, concept := range l.concepts {
		l.checkTerms(concept, judgeAbsence)
		if judgeAbsence {
			l.checkDescription(concept)
		}
	}
	l.checkRules()
	l.checkMining()
}

func (l *linter) checkTerms(concept *kgbuild.Concept, judgeAbsence bool) {
	mined, counts := l.lock.Terms(concept), l.counts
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
				problem += fmt.Sprintf(": it is in %d of %d source files", n, len(l.sources.Paths))
			}
			if isAnchor {
				remedy = "add !" + term.Text + " to the anchors:: line"
			}
			l.add("common-term", Warning, at(concept, term.Line, problem, remedy))
		case judgeAbsence && !isAnchor && counts.Mentions[key] == 0 && looksLikeIdentifier(term.Text):
			l.add("missing-identifier", Warning, at(concept, term.Line,
				fmt.Sprintf("%q looks like an identifier, but no source file has it", term.Text),
				"remove it, or write the name that it has now"))
		}
	}
}

// looksLikeIdentifier is true of SessionStore and read_file, but not of a word, a phrase or a hyphenated term.
func looksLikeIdentifier(term string) bool {
	hasJoint := strings.ContainsFunc(term, func(r rune) bool { return r == '_' || unicode.IsUpper(r) })
	return hasJoint && len(words.Split(term)) > 1 &&
		!strings.ContainsFunc(term, func(r rune) bool { return !isNameRune(r) })
}

func isNameRune(r rune) bool {
	return r == '_' || unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark)
}

func (l *linter) checkRules() {
	types, others := map[string]bool{}, map[string]bool{}
	for _, id := range l.inventory.Identifiers {
		if id.IsOurs() && id.IsType() {
			types[id.Name] = true
		} else if id.IsOurs() {
			others[id.Name] = true
		}
	}
	for _, concept := range l.concepts {
		if len(concept.Rule.Names) == 0 {
			continue
		}
		pool, taken := len(types), l.stats[concept.Path].Taken
		if usage.TakesMoreThanTypes(concept.Rule.Kinds) {
			pool += len(others)
		}
		if usage.Floods(taken, pool) {
			problem := fmt.Sprintf("the rule floods the graph: it takes %d of the project's %d names", taken, pool)
			l.add("flooding-rule", Warning, at(concept, concept.Rule.Names[0].Line, problem,
				"use a longer glob, narrow it with anchors-in::, or split the concept"))
		} else if l.seesAll && len(l.inventory.Unread) == 0 {
			l.checkEmptiness(concept)
		}
	}
}

func (l *linter) checkEmptiness(concept *kgbuild.Concept) {
	rule, got := concept.Rule, l.stats[concept.Path]
	switch {
	case got.Matched == 0:
		l.add("empty-rule", Warning, l.whyEmpty(concept))
	case got.Taken == 0:
		l.add("empty-rule", Warning, at(concept, rule.Names[0].Line, "other concepts take all that the rule matches",
			"make it more exact, or merge the concepts; `tkg anchors` shows where each name goes"))
	default:
		for i, pattern := range rule.Names {
			if pattern.Exclude || got.Patterns[i] > 0 {
				continue
			}
			severity, remedy := Warning, emptyRuleRemedy
			// Any rename leaves such a name behind, and the rest of the rule still works.
			if pattern.IsExact() {
				severity, remedy = Note, "run "+l.command("propose")+", or write the name that it has now"
			}
			l.add("empty-rule", severity, at(concept, pattern.Line, fmt.Sprintf("%q matches nothing", pattern), remedy))
		}
	}
}

// whyEmpty tells code that has moved out of a rule's reach from code that is gone.
func (l *linter) whyEmpty(concept *kgbuild.Concept) kgbuild.Fault {
	if paths := concept.Rule.Paths; len(paths) > 0 {
		anywhere := *concept
		anywhere.Rule.Paths = nil
		l.inventory.Assign([]*kgbuild.Concept{&anywhere}, l.lock) // the coverage has been measured
		for _, id := range l.inventory.Identifiers {
			if id.Concept != "" && usage.SidePlace(id.File) == "" {
				problem := fmt.Sprintf("the rule matches nothing within anchors-in::, though %s is in %s",
					id.Name, id.File)
				return at(concept, paths[0].Line, problem, "write the path that the code has now")
			}
		}
	}
	remedy := emptyRuleRemedy
	if languages := slices.Sorted(maps.Keys(l.inventory.Unmined)); len(languages) > 0 {
		remedy += "; no name is mined from " + strings.Join(languages, " or ")
	}
	return at(concept, concept.Rule.Names[0].Line, "the rule matches nothing", remedy)
}

const emptyRuleRemedy = "correct or remove it; globs are case-sensitive and take public types " +
	"unless anchors-of:: says more, and `tkg anchors --all` lists the names"

// shellWord quotes text for a command that the user may paste.
func shellWord(text string) string {
	// Only a NUL, which words.OneLine drops, cannot be quoted.
	quoted, _ := syntax.Quote(words.OneLine(text), syntax.LangBash)
	return quoted
}
