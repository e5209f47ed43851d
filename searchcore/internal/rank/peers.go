package rank

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/terraphim/tkg/internal/code/lang"
)

const (
	// seedDefinitions and seedFiles are how many of the best pass their score on.
	seedDefinitions = 12
	seedFiles       = 8
	// headBytes is how much of a file is searched for its imports.
	headBytes = 4000
	// sharpness is the log-odds of one point, to which bench/fit scales the weights.
	sharpness = 4
)

// relative are the signals of a definition that only mean something beside those of the others.
var relative = [...]signal{bodyTitle, bodyWhole, bodyMentions, nameTitle, nameWhole, ownerWhole}

// peers is what the first files that were read say of one another, and of any that are read later.
// It follows the code one step from the best, since a report often names the symptom and the fault
// lies in what that calls.
type peers struct {
	*matches
	most    signals
	seeds   []seed
	called  map[string]float32 // by name: how much the seeds use it
	files   []seedFile
	changed map[int32]float32
}

// seed is one of the best definitions.
type seed struct {
	name  string
	worth float32
}

type seedFile struct {
	*Candidate
	worth float32
}

func newPeers(m *matches, files []*Candidate) *peers {
	p := &peers{matches: m, called: map[string]float32{}}
	for _, c := range files {
		for i := range c.passages {
			for _, s := range relative {
				p.most[s] = max(p.most[s], c.passages[i].signals[s]*sqrt(c.prior*p.priorOf(&c.passages[i])))
			}
		}
	}
	for _, c := range files {
		p.scale(c)
		p.most[bestDefinitions] = max(p.most[bestDefinitions], p.definitionPoints(c)*sqrt(c.prior))
	}
	for _, c := range files {
		p.score(c)
	}

	best := p.bestDefinitions(files)
	for _, d := range best[:min(len(best), seedDefinitions)] {
		p.addSeed(d, sqrt(likelihood(d.passage.score-best[0].passage.score)))
	}
	files = slices.SortedFunc(slices.Values(files), byScore)
	worths := map[int32]float32{}
	for _, c := range files[:min(len(files), seedFiles)] {
		worths[c.file] = likelihood((c.Score - files[0].Score) / 3)
		p.files = append(p.files, seedFile{c, worths[c.file]})
	}
	p.changed = m.past.changedWith(worths)
	return p
}

// likelihood turns a gap between two scores into how likely the lower is to be right, beside the higher.
func likelihood(gap float32) float32 { return float32(math.Exp(float64(sharpness * gap))) }

func (p *peers) addSeed(d rankedPassage, worth float32) {
	text := d.file.text
	name := d.passage.definition.Name.In(text)
	p.seeds = append(p.seeds, seed{name, worth * p.distinction(name)})
	used := map[string]bool{name: true}
	for span := range identifiers(text, d.passage.span) {
		isCallOrType := strings.HasPrefix(text[span.End:], "(") || text[span.Start] < 'a'
		if isCallOrType && !used[span.In(text)] {
			used[span.In(text)] = true
			p.called[span.In(text)] += worth
		}
	}
}

// distinction is how surely a use of a name means any one of its definitions.
func (m *matches) distinction(name string) float32 {
	count := 0
	for file := range m.corpus.definers(name) {
		if m.corpus.prior(file, m.Query) == 1 {
			count++
		}
	}
	return 1 / sqrt(float32(max(1, count)))
}

// relative is bounded, since a file that is read later may have much more than all the first.
func (p *peers) relative(s signal, value float32) float32 {
	return min(1.5, value/max(p.most[s], 1e-9))
}

func (p *peers) scale(c *Candidate) {
	if c.isScaled {
		return
	}
	c.isScaled = true
	for i := range c.passages {
		for _, s := range relative {
			c.passages[i].signals[s] = p.relative(s, c.passages[i].signals[s])
		}
	}
}

// relate gives a file and its definitions the signals of the fromPeers stage, and their final scores.
func (p *peers) relate(c *Candidate) {
	p.scale(c)
	for i := range c.passages {
		part := &c.passages[i]
		if part.definition == nil {
			continue
		}
		name := part.definition.Name.In(c.text)
		if worth := p.called[name]; worth > 0 {
			part.signals[calledByBest] = saturate(worth*p.distinction(name), 0.5)
		}
		for _, s := range p.seeds {
			if s.name != name && strings.Contains(part.span.In(c.text), s.name+"(") {
				part.signals[callsBest] = max(part.signals[callsBest], s.worth)
			}
		}
	}
	for _, best := range p.files {
		if best.Candidate != c && imports(best.text, stemOf(c.Path)) {
			c.signals[importedByBest] = max(c.signals[importedByBest], best.worth)
		}
	}
	c.signals[changesWithBest] = p.changed[c.file]
	p.score(c)
}

// imports guesses, from the head of a file, whether it imports a module.
func imports(text, module string) bool {
	head := text[:min(len(text), headBytes)]
	forms := []string{"/" + module, "." + module + " import", "::" + module, "import " + module, "." + module + ";"}
	return slices.ContainsFunc(forms, func(form string) bool { return strings.Contains(head, form) })
}

// definitionPoints is a soft maximum of what a file's definitions score by themselves.
func (p *peers) definitionPoints(c *Candidate) float32 {
	var odds float64
	for i := range c.passages {
		own := *c.passages[i].signals
		own[ofFile], own[isFunction], own[isName] = 0, 0, 0
		odds += math.Exp(float64(sharpness * own.points(p.definitionWeights) * p.priorOf(&c.passages[i])))
	}
	return float32(math.Log1p(odds)) / sharpness
}

// score gives a file the best of its definitions' signals, and each definition its file's score.
func (p *peers) score(c *Candidate) {
	for i := range c.passages {
		part := &c.passages[i]
		part.signals[ofFile], part.prior = 0, p.priorOf(part)
		for s, value := range part.signals {
			c.signals[s] = max(c.signals[s], value*part.prior)
		}
	}
	c.signals[bestDefinitions] = p.relative(bestDefinitions, p.definitionPoints(c))
	c.rescore(p.weights)
	for i := range c.passages {
		part := &c.passages[i]
		part.signals[ofFile] = c.signals.points(p.weights)
		part.prior *= c.prior
		part.score = part.signals.points(p.definitionWeights) * part.prior
	}
}

func (q *weightedQuery) priorOf(p *passage) float32 {
	switch {
	case p.around.isTest && q.AsksFor&lang.Test == 0:
		return testPrior
	case p.isStub:
		return stubPrior
	}
	return 1
}

// bestDefinitions returns the functions and types of some files that have anything of the query, best first.
func (q *weightedQuery) bestDefinitions(files []*Candidate) (list []rankedPassage) {
	for _, c := range files {
		for i := range c.passages {
			p := &c.passages[i]
			if p.definition != nil && p.definition.Kind >= lang.Function && p.hasEvidence() {
				list = append(list, rankedPassage{file: c, passage: p})
			}
		}
	}
	slices.SortStableFunc(list, func(a, b rankedPassage) int {
		return cmp.Or(cmp.Compare(b.passage.score, a.passage.score), cmp.Compare(a.file.file, b.file.file))
	})
	return list
}

func (p *passage) hasEvidence() bool {
	s := p.signals
	return s[bodyWhole]+s[namedAnywhere]+s[pointedTo]+s[quotesMessage]+s[calledByBest] > 0
}
