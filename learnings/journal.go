package learnings

import (
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/terraphim/tkg/internal/sys/project"
	"github.com/terraphim/tkg/internal/sys/safefile"
	"github.com/terraphim/tkg/internal/sys/statefile"
	"github.com/terraphim/tkg/learnings/internal/failure"
	"github.com/terraphim/tkg/learnings/internal/index"
)

// A learning's journal says what became of it on this machine. It has a line for each event, at most
// one of a kind from each run: the Unix time, the event, and for some the digest of a fix's shape.
// It is not shared, so that meeting a fault changes no file that git tracks.

type event string

const (
	met       event = "met"       // a command failed with the fault
	offered   event = "offered"   // an agent was told the fix
	followed  event = "followed"  // and then ran it
	effective event = "effective" // and so got past the fault
	worked    event = "worked"    // a fix got past the fault, whether or not it was offered
	passed    event = "passed"    // the command succeeded unchanged
)

// journal counts the events of one learning, each also with its detail.
type journal struct {
	counts map[string]int
	// last is when the fault was last met, or avoided.
	last time.Time
	// idle counts the offers since then.
	idle int
}

func journalPath(id string) string {
	return filepath.Join(project.UserStateDir(), "learnings", "journal", id)
}

func readJournal(id string) journal {
	j := journal{counts: map[string]int{}}
	data, _ := safefile.Read(journalPath(id), MaxFileSize)
	for line := range strings.Lines(string(data)) {
		when, entry, _ := strings.Cut(strings.TrimSpace(line), " ")
		j.counts[entry]++
		if seconds, _ := strconv.ParseInt(when, 10, 64); entry == string(met) || entry == string(effective) {
			j.last, j.idle = time.Unix(seconds, 0), 0
		} else if entry == string(offered) {
			j.idle++
		}
	}
	return j
}

func (j journal) count(e event) int { return j.counts[string(e)] }

// of is the event for one of a learning's fixes.
func (e event) of(f failure.Fault, fix string) event {
	return e + " " + event(idStem(failure.Shape(f, fix))[:8])
}

func (state *runState) has(id string, e event) bool {
	return slices.Contains(state.Noted, id+" "+string(e))
}

// note adds an event to a learning's journal, unless this run has done so.
func (state *runState) note(id string, e event) {
	if !state.has(id, e) {
		state.Noted = append(state.Noted, id+" "+string(e))
		_ = statefile.Append(journalPath(id), fmt.Sprintf("%d %s\n", time.Now().Unix(), e)) // advice goes on without
	}
}

// Stats counts the conversations on this machine in which something became of a learning.
type Stats struct {
	// Met counts those in which a command failed with its fault, and Offered those that were told the fix.
	Met     int `json:"met"`
	Offered int `json:"offered"`
	// Followed counts those that then ran the fix, and Effective those in which it worked.
	Followed  int `json:"followed"`
	Effective int `json:"effective"`
}

// Stats returns what became of the learning on this machine. Quality has the uses on all machines.
func (l *Learning) Stats() Stats {
	j := readJournal(l.ID)
	return Stats{j.count(met), j.count(offered), j.count(followed), j.count(effective)}
}

// Active is List for the learnings that have any Stats or uses. It also returns how many there are in all.
func (s *Store) Active() (active []*Learning, total int, faults []Fault) {
	journals, _ := safefile.Names(journalPath("")) // then no journal can be read either
	slices.Sort(journals)
	all, others, faults := s.listChosen(func(documents []index.Document) []index.Document {
		return slices.DeleteFunc(documents, func(d index.Document) bool {
			_, hasJournal := slices.BinarySearch(journals, d.ID)
			return !hasJournal && d.Count(usedTerm) == 0
		})
	})
	isIdle := func(l *Learning) bool { return l.Quality().Applied <= 0 && l.Stats() == Stats{} }
	total = len(all) + others
	return slices.DeleteFunc(all, isIdle), total, faults
}
