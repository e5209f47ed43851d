package learnings

import (
	"cmp"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/terraphim/tkg/internal/text/redact"
	"github.com/terraphim/tkg/learnings/internal/failure"
	"github.com/terraphim/tkg/learnings/internal/index"
)

const (
	// maxRead bounds the learnings that are read for one command, and maxAdvice those that are offered.
	maxRead, maxAdvice = 32, 2

	// A standing fact is a fault that so many conversations have met, the last of them lately. It
	// lapses once it has been told maxIdle times with no sign of the fault, and returns when that recurs.
	maxFacts, factConversations, maxIdle = 3, 2, 10
	factLife                             = 30 * 24 * time.Hour
)

// Advice is a known failure and the fix to offer for it.
type Advice struct {
	// Case is the variant whose fix has worked most often. Its Fix is never empty.
	Case
	Learning *Learning

	fault   failure.Fault
	journal journal
}

func (c Case) fault() failure.Fault {
	return failure.Diagnose(Printable(c.Command), Printable(c.Error))
}

// DecidingLine returns the line of the error that says why the command failed.
func (c Case) DecidingLine() string { return failure.DecidingLine(Printable(c.Error)) }

// keys are what the hooks find a learning by: its faults, and the commands that are bound to meet them.
func (l *Learning) keys() map[string]int {
	counts := map[string]int{}
	for _, c := range l.Cases() {
		f := c.fault()
		for _, key := range append(f.Keys(), failure.Triggers(f, cmp.Or(c.Fix, l.Fix))...) {
			counts[key] = 1
		}
	}
	if l.Quality().Applied > 0 {
		counts[usedTerm] = 1
	}
	return counts
}

// lookUp returns the advice of the learnings that have one of keys and a case that fits, the most trusted first.
func (s *Store) lookUp(
	r Run, open func(index.Source) *index.Index, keys []string, fits func(Advice) bool,
) (all []Advice) {
	for _, root := range s.roots {
		var folders []*index.Index
		var found []*index.Document
		for _, in := range root.folders() {
			ix := open(in.keyIndex())
			folders, found = append(folders, ix), append(found, ix.Find(keys)...)
		}
		slices.SortFunc(found, func(a, b *index.Document) int {
			return cmp.Or(b.Count(trustTerm)-a.Count(trustTerm), cmp.Compare(a.ID, b.ID))
		})
		for _, d := range found[:min(len(found), maxRead)] {
			if slices.ContainsFunc(all, func(a Advice) bool { return a.Learning.ID == d.ID }) {
				continue
			}
			var names []string
			for _, ix := range folders {
				names = append(names, ix.NamesOf(d.ID)...)
			}
			st, _ := root.load(d.ID, names) // doctor names what cannot be read
			if advice, ok := s.adviceOf(r, st, fits); ok {
				all = append(all, advice)
			}
		}
	}
	slices.SortStableFunc(all, func(a, b Advice) int { return cmp.Compare(b.Learning.Trust, a.Learning.Trust) })
	return all
}

// adviceOf picks, of the learning's cases that fit, the one whose fix has worked most often here. A
// fix that a person has set or approved stays ahead.
func (s *Store) adviceOf(r Run, st *stored, fits func(Advice) bool) (best Advice, found bool) {
	if st == nil || st.Rejected || !st.AppliesTo(r.Agent) || !s.mayShow(st.root, st) {
		return best, false
	}
	j, isChosen := readJournal(st.ID), len(st.ReplacedFixes) > 0 || !st.DecidedAt.IsZero()
	successes := func(a Advice) int { return j.count(worked.of(a.fault, a.Fix)) }
	for _, c := range st.Cases() {
		c.Fix = cmp.Or(c.Fix, st.Fix)
		a := Advice{Case: c, Learning: st.Learning, fault: c.fault(), journal: j}
		isBetter := !found || !isChosen && successes(a) > successes(best)
		if c.Fix != "" && isBetter && fits(a) && (r.Allow == nil || r.Allow(c.Fix)) {
			best, found = a, true
		}
	}
	return best, found
}

// triggers returns the keys of the commands that are bound to fail: none once one has succeeded.
func (a Advice) triggers() []string {
	if a.journal.count(passed) > 0 {
		return nil
	}
	return failure.Triggers(a.fault, a.Fix)
}

// triggered returns the advice whose fault a line is bound to meet. Each fault's Command is the part
// of the line that will.
func (s *Store) triggered(r Run, line string) []Advice {
	if len(line) > maxKept || !slices.ContainsFunc(s.roots, (*root).exists) {
		return nil
	}
	parts := failure.Lookups(line)
	partFor := func(a Advice) (part string) {
		for _, key := range a.triggers() {
			part = cmp.Or(part, parts[key])
		}
		return part
	}
	all := s.lookUp(r, index.OpenQuickly, slices.Collect(maps.Keys(parts)), func(a Advice) bool {
		return partFor(a) != "" && !failure.Runs(line, a.fault, a.Fix)
	})
	for i := range all {
		all[i].fault.Command = partFor(all[i])
	}
	return all
}

// Before returns the fixes for a command that is about to run and is bound to fail: it has the
// program or flag that is known to be missing, or is the very command that failed, and has never
// succeeded unchanged. A run is told of each learning once.
func (s *Store) Before(r Run, command string) ([]Advice, error) { return s.Prepare(r, command)() }

// Prepare does the look-up of Before, which changes nothing, and returns the rest of it.
func (s *Store) Prepare(r Run, command string) (warn func() ([]Advice, error)) {
	line := redact.Text(command[:min(len(command), maxKept+1)])
	known := s.triggered(r, line)
	return func() (advice []Advice, err error) {
		if len(known) == 0 {
			return nil, nil
		}
		err = s.edit(r, func(state *runState) error {
			for _, a := range known {
				warned := failure.Pending{Outcome: failure.Outcome{Command: line, Output: a.Error, Fault: a.fault}}
				state.wait(s, r, pending{Pending: warned, Learning: a.Learning.ID, Offer: a.Fix, Warned: true})
			}
			advice = state.tell(r, known, maxAdvice)
			return nil
		})
		return advice, err
	}
}

// tell returns the first of the advice that the run has not been given, and notes that it now has.
// Events that name no conversation cannot be told apart, so they are told each time.
func (state *runState) tell(r Run, all []Advice, limit int) (fresh []Advice) {
	for _, a := range all {
		if len(fresh) < limit && (r.Conversation == "" || !state.has(a.Learning.ID, offered)) {
			state.note(a.Learning.ID, offered)
			fresh = append(fresh, a)
		}
	}
	return fresh
}

// Start returns the standing facts for a conversation that is starting: the faults that have cost
// the most conversations time, and that their commands are still bound to meet. forgotten says that
// the agent has lost what it was told before, as when its context is compacted.
func (s *Store) Start(r Run, forgotten bool) (advice []Advice, err error) {
	cost := func(a Advice) int { return max(a.journal.count(met), a.Learning.Quality().AgentCount) }
	isStanding := func(a Advice) bool {
		isRecent := time.Since(later(a.journal.last, a.Learning.ModifiedAt())) < factLife && a.journal.idle < maxIdle
		return isRecent && cost(a) >= factConversations && len(a.triggers()) > 0 && a.fault.IsGeneral()
	}
	var facts []Advice
	journals, _ := os.ReadDir(journalPath(""))
	for _, root := range s.roots {
		ix := root.byKey()
		for _, d := range ix.Documents {
			_, hasJournal := slices.BinarySearchFunc(journals, d.ID, func(entry fs.DirEntry, id string) int {
				return strings.Compare(entry.Name(), id)
			})
			if level, _ := trustOf(&d); !hasJournal && level < L2 {
				continue
			}
			st, _ := ix.load(d.ID) // doctor names what cannot be read
			if a, ok := s.adviceOf(r, st, isStanding); ok {
				facts = append(facts, a)
			}
		}
	}
	if len(facts) == 0 && !forgotten {
		return nil, nil
	}
	slices.SortStableFunc(facts, func(a, b Advice) int { return cost(b) - cost(a) })
	err = s.edit(r, func(state *runState) error {
		state.Noted = slices.DeleteFunc(state.Noted, func(entry string) bool {
			return forgotten && strings.HasSuffix(entry, string(offered))
		})
		advice = state.tell(r, facts[:min(len(facts), maxFacts)], maxFacts)
		return nil
	})
	return advice, err
}
