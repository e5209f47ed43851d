package propose

import (
	"cmp"
	"math"
	"slices"

	"github.com/terraphim/tkg/anchors"
)

const (
	// A name that more files use, or a commit that changes more, says nothing of which belong together.
	mostUsers   = 40
	mostChanged = 12
)

// tie says how much of a file's dealings are with another. Each share is at most 1 over all its ties.
type tie struct {
	to *file
	// use counts names that one defines and the other has, and change the commits that changed both.
	use, change float64
}

func (t tie) strength() float64 { return (t.use + t.change) / 2 }

// tieFiles finds what uses what, and what changes together.
func (c *code) tieFiles() {
	join := func(a, b *file, use, change float64) {
		if a != nil && a != b {
			a.ties, b.ties = append(a.ties, tie{b, use, change}), append(b.ties, tie{a, use, change})
		}
	}
	for _, n := range c.names {
		users := c.counts.Users[n.text]
		if n.mass == 0 || len(users) > mostUsers {
			continue
		}
		for _, user := range users {
			path := c.sources.Paths[user]
			// Another platform's definition is no use, but a source file belongs with its header.
			defines := slices.ContainsFunc(n.ids, func(id anchors.Identifier) bool { return id.File == path })
			if !defines || n.isC() {
				join(c.byPath[path], n.home, 1/float64(len(users)), 0)
			}
		}
	}
	for _, commit := range c.commits {
		for i, a := range commit.files {
			for _, b := range commit.files[:i] {
				join(a, b, 0, 1/float64(len(commit.files)-1))
			}
		}
	}
	for _, f := range c.files {
		f.ties = shares(f.ties)
	}
}

// shares merges the ties to each file, and turns their counts into shares.
func shares(ties []tie) []tie {
	// The totals start above 0, so that one commit or one mention is not all the evidence there could be.
	uses, changes := 0.1, 1.0
	slices.SortStableFunc(ties, func(a, b tie) int { return cmp.Compare(a.to.number, b.to.number) })
	var merged []tie
	for _, t := range ties {
		uses, changes = uses+t.use, changes+t.change
		if last := len(merged) - 1; last >= 0 && merged[last].to == t.to {
			merged[last].use += t.use
			merged[last].change += t.change
		} else {
			merged = append(merged, t)
		}
	}
	for i := range merged {
		merged[i].use /= uses
		merged[i].change /= changes
	}
	return merged
}

// tiedTo returns the share of a file's ties that lead to the files which pass a test. A file with few
// ties has a small share whatever they are.
func (f *file) tiedTo(inside func(*file) bool) float64 {
	within, all := 0.0, 0.1
	for _, t := range f.ties {
		all += t.strength()
		if inside(t.to) {
			within += t.strength()
		}
	}
	return within / all
}

// closeness is above 1 if much of the files' ties stay among them, for their share of all the files. The
// parts of a subsystem use one another and change together. Those of a layer, such as all controllers, do not.
func closeness(files []*file, all int) float64 {
	inside := setOf(files)
	total := 0.0
	for _, f := range files {
		total += f.tiedTo(inside.has)
	}
	expected := 0.1 + 0.5*math.Sqrt(float64(len(files))/float64(all))
	return total / float64(len(files)) / expected
}
