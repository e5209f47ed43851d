package learnings

import (
	"cmp"
	"slices"
	"strings"

	"github.com/terraphim/tkg/internal/text/redact"
	"github.com/terraphim/tkg/learnings/internal/failure"
	"github.com/terraphim/tkg/learnings/internal/index"
)

const (
	// maxChecksBefore is the size of store up to which the look-up before a command checks every
	// file, at about two microseconds each.
	maxChecksBefore = 500
	// maxKnownRead bounds the learnings that are read for one command.
	maxKnownRead = 32
)

// Known is a failure of a command, and what fixed it.
type Known struct {
	// Case is the variant that matched. Its Fix is never empty.
	Case
	Learning *Learning
}

// Known returns up to limit fixes that were learned for a command that is about to run, the most
// trusted first. A learning matches when its command is one of the line's, whatever the quoting and
// redirections, or starts one. A line that already runs the fix gets nothing.
//
// It is for use before every command. In a store of over 500 learnings, it sees a command
// that was edited in place only once a folder has changed, as one does with each failure.
func (s *Store) Known(command, agent string, limit int) (known []Known) {
	if len(command) > maxKept {
		return nil // no stored command is so long
	}
	for _, r := range s.roots {
		if ix := r.byKey(maxChecksBefore); len(ix.Documents) > 0 {
			known = append(known, s.knownIn(ix, redact.Text(command), agent)...)
		}
	}
	slices.SortStableFunc(known, func(a, b Known) int { return cmp.Compare(b.Learning.Trust, a.Learning.Trust) })
	return known[:max(0, min(limit, len(known)))]
}

func (s *Store) knownIn(ix catalog, command, agent string) (known []Known) {
	keys := failure.Lookups(command)
	isWanted := func(key string) bool { return slices.Contains(keys, key) }
	var found []*index.Document
	for i := range ix.Documents {
		if d := &ix.Documents[i]; slices.ContainsFunc(keys, func(key string) bool { return d.Count(key) > 0 }) {
			found = append(found, d)
		}
	}
	slices.SortFunc(found, func(a, b *index.Document) int {
		return cmp.Or(b.Count(trustTerm)-a.Count(trustTerm), cmp.Compare(a.ID, b.ID))
	})
	found = slices.CompactFunc(found, func(a, b *index.Document) bool { return a.ID == b.ID })
	for _, d := range found[:min(len(found), maxKnownRead)] {
		st, _ := ix.load(d.ID)
		if st == nil || st.Rejected || !st.AppliesTo(agent) || st.FixIn(command) != "" ||
			!s.mayShow(ix.root, st.advice) {
			continue
		}
		for _, c := range st.Cases() {
			c.Fix = cmp.Or(c.Fix, st.Fix)
			if slices.ContainsFunc(failure.Keys(c.Command, c.Fix), isWanted) {
				known = append(known, Known{Case: c, Learning: st.Learning})
				break
			}
		}
	}
	return known
}

func (l *Learning) keys() map[string]int {
	counts := map[string]int{}
	for _, c := range l.Cases() {
		for _, key := range failure.Keys(c.Command, cmp.Or(c.Fix, l.Fix)) {
			counts[key] = 1
		}
	}
	return counts
}

// FixIn returns the fix of the learning that a command line runs, or "". Quoting, redirections and
// other commands around it make no difference. The line should be redacted, as the fixes are.
func (l *Learning) FixIn(command string) string {
	runs := failure.Signature(command)
	for _, c := range l.Cases() {
		// `git push` does not count as run by the `git push -f` that it is the fix for.
		fix, failed := failure.Signature(c.Fix), failure.Signature(c.Command)
		if c.Fix != "" && strings.Contains(runs, fix) &&
			(!strings.Contains(failed, fix) || !strings.Contains(runs, failed)) {
			return c.Fix
		}
	}
	return ""
}
