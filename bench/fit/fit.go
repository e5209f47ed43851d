package main

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/terraphim/tkg/searchcore"
)

const (
	// fixedFrom is the weight from which a signal keeps a rule, and is not fitted.
	fixedFrom = 3
	// sharpness is the log-odds of one point.
	sharpness = 4
)

// model is the examples, and the weights to be found. Each is named by a type of query and a signal.
type model struct {
	names    []string
	shipped  []float64
	examples []*example
}

type example struct {
	record
	set     string
	worth   float64
	results []result
}

type result struct {
	chunk        searchcore.Chunk
	values       []value // of the signals that are fitted
	fixed, prior float64
	relevant     bool
}

type value struct {
	weight int // its place in the model's names
	value  float64
}

func (m *model) add(r record, set string, worth float64) {
	e := &example{record: r, set: set, worth: worth}
	if r.Type == definition {
		e.set += ", definitions"
	}
	for _, chunk := range r.Chunks {
		found := result{chunk: chunk, prior: 1}
		found.relevant = slices.ContainsFunc(r.Query.Targets(), func(t searchcore.Target) bool {
			return t.Path == chunk.Source && (r.Type != definition || t.Holds(chunk))
		})
		for _, signal := range chunk.Signals {
			switch {
			case signal.Name == "demoted":
				found.prior = float64(signal.Value)
			case signal.Weight >= fixedFrom:
				found.fixed += float64(signal.Points)
			case signal.Weight > 0:
				found.values = append(found.values, value{m.place(r.Type, signal), float64(signal.Value)})
			}
		}
		if len(chunk.Signals) > 0 {
			e.results = append(e.results, found)
		}
	}
	m.examples = append(m.examples, e)
}

func (m *model) place(queryType string, signal searchcore.Signal) int {
	name := queryType + ": " + signal.Name
	if !slices.Contains(m.names, name) {
		m.names, m.shipped = append(m.names, name), append(m.shipped, float64(signal.Weight))
	}
	return slices.Index(m.names, name)
}

func (r *result) score(weights []float64) float64 {
	points := r.fixed
	for _, v := range r.values {
		points += v.value * weights[v.weight]
	}
	return points * r.prior
}

func (e *example) rank(weights []float64) (chunks []searchcore.Chunk) {
	results := slices.Clone(e.results)
	slices.SortStableFunc(results, func(a, b result) int { return cmp.Compare(b.score(weights), a.score(weights)) })
	for _, r := range results {
		chunks = append(chunks, r.chunk)
	}
	return chunks
}

func (e *example) countFound(chunks []searchcore.Chunk) (count int) {
	for _, target := range e.Query.Targets() {
		if slices.ContainsFunc(chunks, target.Holds) {
			count++
		}
	}
	return count
}

// shrinking is, for each type of query, the value that its weights are pulled towards, and how hard.
// Weights that stay near one another carry over to other repositories better than a close fit does.
var shrinking = map[string]struct{ towards, strength float64 }{
	"topic": {0.5, 0.07}, "question": {0.5, 0.07}, "report": {0.2, 0.3}, definition: {0.2, 0.03},
}

// fit finds the weights, none negative, under which each relevant result is likeliest to be drawn
// before the others.
func (m *model) fit(leftOut string) []float64 {
	const steps, rate = 80, 0.4
	weights, momentum := slices.Repeat([]float64{0.2}, len(m.names)), make([]float64, len(m.names))
	for range steps {
		gradient, totals := make([]float64, len(weights)), map[string]float64{}
		for _, e := range m.examples {
			if e.Repository != leftOut {
				e.addGradient(gradient, weights)
				totals[e.Type] += e.worth
			}
		}
		for i, name := range m.names {
			queryType, _, _ := strings.Cut(name, ": ")
			pull := shrinking[queryType]
			slope := gradient[i]/totals[queryType] + pull.strength*(weights[i]-pull.towards)
			momentum[i] = 0.8*momentum[i] + slope
		}
		for i := range weights {
			weights[i] = max(0, weights[i]-rate*momentum[i])
		}
	}
	return weights
}

func (e *example) addGradient(gradient, weights []float64) {
	// The floor keeps a query that words cannot answer from dragging the weights about.
	const floor = 0.05
	odds, pull := make([]float64, len(e.results)), make([]float64, len(e.results))
	var others float64
	for i := range e.results {
		odds[i] = math.Exp(sharpness * e.results[i].score(weights))
		if !e.results[i].relevant {
			others += odds[i]
		}
	}
	var perOdds float64 // the pull on a result that is not relevant
	for i := range e.results {
		if e.results[i].relevant {
			chance := odds[i] / (others + odds[i])
			scale := e.worth * chance / (chance + floor) / float64(len(e.Query.Targets()))
			pull[i] = scale * (chance - 1)
			perOdds += scale / (others + odds[i])
		}
	}
	for i := range e.results {
		r := &e.results[i]
		if !r.relevant {
			pull[i] = perOdds * odds[i]
		}
		for _, v := range r.values {
			gradient[v.weight] += sharpness * pull[i] * v.value * r.prior
		}
	}
}
