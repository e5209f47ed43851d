package failure

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/terraphim/tkg/internal/text/words"
)

const (
	// subjectWeight makes "Cannot find module 'a'" and "… 'b'" differ more than two plain words would.
	subjectWeight = 4
	// maxErrorShare lets one error merge across `git push origin a` and `… b`, but not across programs.
	maxErrorShare = 0.7
)

// Similarity says how alike two failures are, from 0 to 1. It looks at nothing but the two, and
// Matches their paths, hashes, times, line numbers and colour codes, and their fixes.
//
// The errors count for most. They are compared as sets of words, once in all and once over just the
// failure lines that differ, and the lower figure stands: so a long log around another error stays apart.
func Similarity(a, b Case) float64 { return newProfile(a).similarity(newProfile(b)) }

// wordSet holds a weight for each word.
type wordSet map[string]float64

// profile is a Case made ready to compare.
type profile struct {
	command, all wordSet
	// lines holds the words of each error line, under their joined text.
	lines map[string]wordSet
}

func newProfile(c Case) profile {
	problem := c.Error
	if problem == "" && c.Command == "" {
		problem = c.Title + "\n" + c.Content
	}
	p := profile{command: wordSet{}, all: wordSet{}, lines: map[string]wordSet{}}
	p.command.add(c.Command)
	if program, _, _ := strings.Cut(c.Command, " "); strings.Contains(program, "/") {
		p.command[path.Base(program)] = 1 // ./build.sh is not just any path
	}
	for line := range strings.Lines(problem) {
		p.all.add(line)
	}
	for _, line := range ErrorLines(problem) {
		set := wordSet{}
		set.add(line)
		p.lines[set.key()] = set
	}
	return p
}

func (s wordSet) add(line string) {
	for t := range Tokens(line) {
		if t.Path {
			continue
		}
		word := words.Fold(t.Text)
		s[word] = max(s[word], 1)
		if t.quoted || strings.ContainsAny(word, digits+"_") {
			s[word] = subjectWeight
		}
	}
}

func (s wordSet) key() string { return strings.Join(slices.Sorted(maps.Keys(s)), " ") }

// overlap is the weighted Jaccard index.
func (s wordSet) overlap(other wordSet) float64 {
	var both, either float64
	for word, weight := range s {
		either += max(weight, other[word])
		if other[word] > 0 {
			both += max(weight, other[word])
		}
	}
	for word, weight := range other {
		if s[word] == 0 {
			either += weight
		}
	}
	if either == 0 {
		return 1
	}
	return both / either
}

// linesNotIn returns the words of the error lines that other lacks.
func (p profile) linesNotIn(other profile) wordSet {
	own := wordSet{}
	for key, line := range p.lines {
		if other.lines[key] == nil {
			for word, weight := range line {
				own[word] = max(own[word], weight)
			}
		}
	}
	return own
}

func (p profile) similarity(other profile) float64 {
	ours, theirs := p.linesNotIn(other), other.linesNotIn(p)
	if len(ours) == 0 || len(theirs) == 0 {
		ours, theirs = p.linesNotIn(profile{}), other.linesNotIn(profile{})
	}
	errors := min(p.all.overlap(other.all), ours.overlap(theirs))
	// A few words of error say little, and then the commands must agree.
	inErrors, inCommands := float64(len(p.all)+len(other.all)), float64(len(p.command)+len(other.command))
	share := min(maxErrorShare, inErrors/cmp.Or(inErrors+inCommands, 1))
	return errors * (1 - (1-share)*(1-p.command.overlap(other.command)))
}

// Fingerprint is equal for cases whose similarity is 1 by having the same words.
func Fingerprint(c Case) string {
	p := newProfile(c)
	return p.command.key() + "\x00" + p.all.key()
}

// RepeatKey is equal for two runs of a command that fail alike, in the same files.
func RepeatKey(command, output string) string {
	parts := []string{command}
	for line := range strings.Lines(output) {
		for t := range Tokens(line) {
			parts = append(parts, t.Text)
		}
	}
	return strings.Join(parts, "\x00")
}
