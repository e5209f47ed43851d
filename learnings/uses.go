package learnings

import (
	"cmp"
	"fmt"
	"slices"
	"sort"
	"strings"
	"time"
)

// What moves a learning between L1 and L2.
const (
	usesToPromote    = 3
	agentsToPromote  = 2
	failuresToDemote = 3 // among the last recentUses
	recentUses       = 5
)

const useTimeLayout = "20060102T150405.000000Z"

// Use records that an agent tried a learning. Time and agent tell one use from another, so copies
// of a learning merge by uniting their uses.
type Use struct {
	At     time.Time
	Agent  string
	Failed bool
}

// String returns the use as it is stored, in a form that is also a file name:
// "20260530T090000.000000Z-ok-builder".
func (u Use) String() string {
	return u.At.UTC().Format(useTimeLayout) + "-" + u.outcome() + "-" + u.Agent
}

func (u Use) outcome() string {
	if u.Failed {
		return "failed"
	}
	return "ok"
}

func parseUse(text string) (Use, error) {
	when, rest, _ := strings.Cut(text, "-")
	outcome, agent, _ := strings.Cut(rest, "-")
	at, err := time.Parse(useTimeLayout, when)
	if err != nil || outcome != "ok" && outcome != "failed" || !isName(agent, maxAgentName) {
		return Use{}, fmt.Errorf("%q is not a use; one looks like 20260530T090000.000000Z-ok-builder", text)
	}
	return Use{At: at, Agent: agent, Failed: outcome == "failed"}, nil
}

func compareUses(a, b Use) int {
	return cmp.Or(a.At.Compare(b.At), cmp.Compare(a.Agent, b.Agent), cmp.Compare(a.outcome(), b.outcome()))
}

func uniteUses(a, b []Use) []Use {
	uses := slices.Concat(a, b)
	slices.SortFunc(uses, compareUses)
	return slices.CompactFunc(uses, func(a, b Use) bool { return compareUses(a, b) == 0 })
}

// Quality is the totals of a learning's uses.
type Quality struct {
	Applied    int      `json:"applied_count"`
	Effective  int      `json:"effective_count"`
	AgentCount int      `json:"agent_count"`
	Agents     []string `json:"agent_names"`
	// LastApplied and SuccessRate, from 0 to 1, are nil until there is a use.
	LastApplied *time.Time `json:"last_applied_at"`
	SuccessRate *float64   `json:"success_rate"`

	lastApplied time.Time
}

// Quality adds up the uses, with those that Terraphim counted before.
func (l *Learning) Quality() Quality { return addUses(l.unlisted, l.Uses) }

func addUses(base Quality, uses []Use) Quality {
	q := Quality{
		Applied:     base.Applied + len(uses),
		Effective:   base.Effective,
		Agents:      append([]string{}, base.Agents...),
		lastApplied: base.lastApplied,
	}
	for _, use := range uses {
		q.Agents = append(q.Agents, use.Agent)
		if !use.Failed {
			q.Effective++
		}
		q.lastApplied = later(q.lastApplied, use.At)
	}
	if !q.lastApplied.IsZero() {
		q.LastApplied = new(q.lastApplied)
	}
	slices.Sort(q.Agents)
	q.Agents = slices.Compact(q.Agents)
	q.AgentCount = len(q.Agents)
	if q.Applied > 0 {
		q.SuccessRate = new(float64(q.Effective) / float64(q.Applied))
	}
	return q
}

// without returns the part of the totals that uses do not explain.
func (q Quality) without(uses []Use) Quality {
	listed := addUses(Quality{}, uses)
	rest := Quality{Applied: q.Applied - listed.Applied}
	if rest.Applied <= 0 {
		return Quality{}
	}
	rest.Effective = min(max(q.Effective-listed.Effective, 0), rest.Applied)
	rest.Agents, rest.lastApplied = q.Agents, q.lastApplied
	return rest
}

// record adds a use, later than every other whatever the clock says, and moves the level if it is due.
func (l *Learning) record(use Use) {
	use.At = later(use.At, l.nextMoment())
	l.Uses = append(l.Uses, use)
	l.updateTrust()
}

// nextMoment is just after every time in the learning.
func (l *Learning) nextMoment() time.Time {
	return later(l.ModifiedAt(), later(l.PromotedAt, l.DecidedAt)).Truncate(time.Microsecond).Add(time.Microsecond)
}

// updateTrust gives the learning the level that its uses have earned. It reads no clock, so that two
// branches that reach the same level write the same bytes, which git merges.
func (l *Learning) updateTrust() {
	if l.Rejected || l.Trust == L3 || len(l.Uses) == 0 {
		return
	}
	last := l.Uses[len(l.Uses)-1]
	if l.Trust < L2 && l.PromotedAt.IsZero() {
		if !last.Failed && proven(l.unlisted, l.Uses) {
			l.Trust, l.PromotedAt = L2, last.At
		}
		return
	}
	since := later(l.PromotedAt, l.DecidedAt)
	afterwards, demoted := sinceDemotion(l.Uses[usesUntil(l.Uses, since):])
	switch {
	case !demoted: // an L1 here was demoted by a person
	case !proven(Quality{}, afterwards):
		l.Trust = L1
		if l.PromotedAt.IsZero() {
			l.PromotedAt = later(l.CapturedAt, time.Unix(0, 0).UTC())
		}
	default:
		l.Trust = L2
	}
}

// usesUntil counts the uses that are no later than a time.
func usesUntil(uses []Use, at time.Time) int {
	return sort.Search(len(uses), func(i int) bool { return uses[i].At.After(at) })
}

// sinceDemotion returns the uses that follow the last run of failures that is bad enough to demote.
func sinceDemotion(uses []Use) (afterwards []Use, demoted bool) {
	for end := len(uses); end >= failuresToDemote; end-- {
		if !uses[end-1].Failed {
			continue
		}
		recent := addUses(Quality{}, uses[max(0, end-recentUses):end])
		if recent.Applied-recent.Effective >= failuresToDemote {
			return uses[end:], true
		}
	}
	return uses, false
}

// proven reports whether enough agents have had enough success.
func proven(unlisted Quality, uses []Use) bool {
	if unlisted.Effective < unlisted.Applied {
		unlisted.Agents = nil // totals do not say whose uses failed
	}
	q := addUses(unlisted, slices.DeleteFunc(slices.Clone(uses), func(u Use) bool { return u.Failed }))
	return q.Effective >= usesToPromote && q.AgentCount >= agentsToPromote
}
