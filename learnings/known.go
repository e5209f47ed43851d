package learnings

import (
	"cmp"
	"slices"
	"strings"

	"github.com/terraphim/tkg/internal/text/redact"
)

const (
	// These bound the work for one command: its look-ups, the words of a learned command that starts
	// a longer one, and the learnings that are weighed.
	maxKnownKeys  = 64
	maxStartWords = 8
	maxKnownRead  = 32
)

// Known is a failure of a command, and what fixed it.
type Known struct {
	// Case is the telling that matched. Its Fix is never empty.
	Case
	Learning *Learning
}

// Known returns up to limit fixes that were learned for a command that is about to run, the most
// trusted first. A learning matches when its command is one of the line's, whatever the quoting and
// redirections, or starts one. A line that already runs the fix gets nothing.
//
// It is for use before every command, so it checks only the folders' times and reads only the
// learnings that match. A hand edit that changes a learning's command in place is seen once any
// other method has looked at the store.
func (s *Store) Known(command, agent string, limit int) []Known {
	if len(command) > maxKept {
		return nil // no stored command is so long
	}
	var known []Known
	var keys []string
	for _, r := range s.roots {
		ix := openIndex(r, inHaste)
		if ix.cached()+len(ix.fresh) > 0 {
			if keys == nil {
				command = redact.Text(command)
				keys = lookupKeys(command)
			}
			known = append(known, s.knownIn(ix, keys, command, agent, limit)...)
		}
		ix.close()
	}
	slices.SortStableFunc(known, func(a, b Known) int { return cmp.Compare(b.Learning.Trust, a.Learning.Trust) })
	return known[:max(0, min(limit, len(known)))]
}

func (s *Store) knownIn(ix *index, keys []string, command, agent string, limit int) (known []Known) {
	ids := ask(ix, func() (ids []string) {
		// The most trusted come first, and each term's count holds the level so that none need be read to tell.
		var found []posting
		for _, key := range keys {
			found = append(found, ix.postings(key)...)
		}
		slices.SortStableFunc(found, func(a, b posting) int { return cmp.Compare(b.count, a.count) })
		var documents []*document
		for _, p := range found[:min(len(found), maxKnownRead)] {
			documents = append(documents, ix.document(p.document))
		}
		slices.SortStableFunc(documents, func(a, b *document) int { return cmp.Or(cmp.Compare(b.trust, a.trust), cmp.Compare(a.id, b.id)) })
		for _, d := range documents {
			if appliesTo(d.agents, agent) {
				ids = unite(ids, d.id)
			}
		}
		return ids
	})
	for _, id := range ids {
		if len(known) >= limit {
			break
		}
		st, _ := ix.load(id)
		if st == nil || st.Rejected || !st.AppliesTo(agent) || st.FixIn(command) != "" {
			continue
		}
		at := slices.IndexFunc(st.Cases(), func(c Case) bool {
			return slices.ContainsFunc(caseKeys(c, st.Fix), func(key string) bool { return slices.Contains(keys, key) })
		})
		if at >= 0 && s.mayShow(ix.root, st.advice) {
			c := st.Cases()[at]
			c.Fix = cmp.Or(c.Fix, st.Fix)
			known = append(known, Known{Case: c, Learning: st.Learning})
		}
	}
	return known
}

// FixIn returns the fix of the learning that a command line runs, or "". Quoting, redirections and
// other commands around it make no difference. The line should be redacted, as the fixes are.
func (l *Learning) FixIn(command string) string {
	runs := signature(command)
	for _, c := range l.Cases() {
		// `git push` does not count as run by the `git push -f` that it is the fix for.
		if fix, failed := signature(c.Fix), signature(c.Command); c.Fix != "" && strings.Contains(runs, fix) &&
			(!strings.Contains(failed, fix) || !strings.Contains(runs, failed)) {
			return c.Fix
		}
	}
	return ""
}

// caseKeys returns the terms under which Known finds a case: its command, and the same as the start
// of a longer one. `git push`, fixed by adding arguments, says nothing about one that has them.
func caseKeys(c Case, ownFix string) []string {
	fix := cmp.Or(c.Fix, ownFix)
	words := wordsOf(mainSteps(steps(c.Command)))
	if fix == "" || len(words) == 0 {
		return nil
	}
	keys := []string{commandTerm(words)}
	if len(words) > 1 && len(fix) <= maxKept && !strings.HasPrefix(signature(fix), signature(c.Command)) {
		keys = append(keys, startTerm(words))
	}
	return keys
}

func lookupKeys(command string) []string {
	main := mainSteps(steps(command))
	keys := []string{commandTerm(wordsOf(main))}
	for _, s := range main {
		keys = unite(keys, commandTerm(s.words))
		for length := min(len(s.words)-1, maxStartWords); length > 1; length-- {
			keys = append(keys, startTerm(s.words[:length]))
		}
		if len(keys) > maxKnownKeys {
			break
		}
	}
	return keys
}
