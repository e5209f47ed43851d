package main

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/terraphim/tkg/searchcore"
)

// weights is keyed by a signal's name, a colon and a type of query.
type weights map[string]float64

// fixedFrom is the weight from which a signal keeps a rule, and is not fitted.
const fixedFrom = 3

type example struct {
	query searchcore.LabelledQuery
	worth float64
	files []file
}

type file struct {
	chunk        searchcore.Chunk
	values       weights // of the signals that are fitted
	fixed, prior float64
	relevant     bool
}

func newExample(query searchcore.LabelledQuery, result *searchcore.Result, worth float64) example {
	e := example{query: query, worth: worth}
	for _, chunk := range result.Chunks {
		f := file{chunk: chunk, values: weights{}, prior: 1}
		isFile := func(t searchcore.Target) bool { return t.Path == chunk.Source }
		f.relevant = slices.ContainsFunc(query.Targets(), isFile)
		for _, signal := range chunk.Signals {
			switch {
			case signal.Name == "held back":
			case signal.Name == "demoted":
				f.prior = float64(signal.Value)
			case signal.Weight >= fixedFrom:
				f.fixed += float64(signal.Points)
			default:
				f.values[signal.Name+":"+result.QueryType] = float64(signal.Value)
			}
		}
		if len(chunk.Signals) > 0 {
			e.files = append(e.files, f)
		}
	}
	return e
}

func (f *file) score(w weights) float64 {
	points := f.fixed
	for name, value := range f.values {
		points += value * w[name]
	}
	return points * f.prior
}

// ndcg scores the repository under some weights, or with nil as it was ranked.
func (repo *repository) ndcg(w weights) (mean float64) {
	for _, e := range repo.examples {
		files := slices.Clone(e.files)
		if w != nil {
			slices.SortStableFunc(files, func(a, b file) int { return cmp.Compare(b.score(w), a.score(w)) })
		}
		var chunks []searchcore.Chunk
		for _, f := range files {
			chunks = append(chunks, f.chunk)
		}
		mean += e.query.NDCG(chunks) / float64(len(repo.examples))
	}
	return mean
}

// fit finds the weights, none negative, under which each relevant file is likeliest to be drawn
// before the others. Penalties pull each weight towards a middling value, and the types together.
func fit(repos []*repository, leftOut *repository) weights {
	const steps, rate, middling = 150, 0.4, 0.3
	const toMiddle, together = 0.005, 0.01
	w, momentum := weights{}, weights{}
	for range steps {
		gradient, total := weights{}, 0.0
		for _, repo := range repos {
			for i := 0; i < len(repo.examples) && repo != leftOut; i++ {
				repo.examples[i].addGradient(gradient, w)
				total += repo.examples[i].worth
			}
		}
		for key := range gradient {
			name, _, _ := strings.Cut(key, ":")
			penalty := toMiddle*(w[key]-middling) + together*(2*w[key]-w[name+":topic"]-w[name+":question"])
			momentum[key] = 0.9*momentum[key] + gradient[key]/total + penalty
		}
		for key := range gradient {
			w[key] = max(0, w[key]-rate*momentum[key])
		}
	}
	return w
}

func (e *example) addGradient(gradient, w weights) {
	// The floor keeps a query that words cannot answer from dragging the weights about.
	const sharpness, floor = 4, 0.02
	odds, pull := make([]float64, len(e.files)), make([]float64, len(e.files))
	var others float64
	for i, f := range e.files {
		odds[i] = math.Exp(sharpness * f.score(w))
		if !f.relevant {
			others += odds[i]
		}
	}
	var perOdds float64 // the pull on a file that is not relevant
	for i, f := range e.files {
		if f.relevant {
			chance := odds[i] / (others + odds[i])
			scale := e.worth * chance / (chance + floor) / float64(len(e.query.Targets()))
			pull[i] = scale * (chance - 1)
			perOdds += scale / (others + odds[i])
		}
	}
	for i, f := range e.files {
		if !f.relevant {
			pull[i] = perOdds * odds[i]
		}
		for name, value := range f.values {
			gradient[name] += sharpness * pull[i] * value * f.prior
		}
	}
}
