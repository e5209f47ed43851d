package rank

import (
	"strings"

	"github.com/terraphim/tkg/internal/code/lang"
	"github.com/terraphim/tkg/internal/sys/project"
	"github.com/terraphim/tkg/searchcore/internal/query"
)

// signal is one reason to think that a file answers a query. Its value runs from 0 to about 1.
type signal int

const (
	inText signal = iota
	density
	inAnyName
	inFileName
	inDirectory
	definesSymbol
	definesWords
	definesIdentifier
	throughGraph
	mainOfConcept
	mentionsIdentifier
	hasSymbol
	hasVerbatim
	hasPhrase
	size
	rareFileName
	leadsFileName
	wholeFileName
	pathCover
	shallow
	hasBodies
	bestPassage
	spread
	closeTogether
	bestDefinition
	sameCase
	signalCount
)

// stage says when a signal is first known. Each stage costs more than the last, and sees fewer files.
type stage int

const (
	fromIndex  stage = iota // for every file that matches
	fromLength              // for those that could still be among the best
	fromPath                // for the best hundred or so
	fromText                // for those that are read
)

// signalTable declares each signal, with its weight for each type of query. bench/fit finds the
// weights, except those of 3 and more, which keep rules such as that a definition outranks its uses.
var signalTable = [signalCount]struct {
	name            string
	stage           stage
	topic, question float32
}{
	inText:             {"text", fromIndex, 1, 0.8},
	density:            {"density", fromIndex, 1.05, 0.85},
	inAnyName:          {"any name", fromIndex, 0.85, 1.05},
	inFileName:         {"file name", fromIndex, 0, 0.05},
	inDirectory:        {"folder", fromIndex, 1.15, 1},
	definesSymbol:      {"defines symbol", fromIndex, 14, 14},
	definesWords:       {"defines words", fromIndex, 0.7, 0.6},
	definesIdentifier:  {"defines identifier", fromIndex, 0.7, 0.45},
	throughGraph:       {"graph", fromIndex, 6, 6},
	mainOfConcept:      {"main file of concept", fromIndex, 10, 10},
	mentionsIdentifier: {"mentions identifier", fromIndex, 0.8, 0.6},
	hasSymbol:          {"has symbol", fromIndex, 3, 3},
	hasVerbatim:        {"verbatim", fromIndex, 10, 10},
	hasPhrase:          {"phrase", fromIndex, 0.25, 0.3},
	size:               {"size", fromLength, 0, 0.65},
	rareFileName:       {"rare file name", fromPath, 0.25, 0.2},
	leadsFileName:      {"first word in file name", fromPath, 0.6, 0.2},
	wholeFileName:      {"whole file name", fromPath, 0.25, 0.15},
	pathCover:          {"path cover", fromPath, 0.3, 0.25},
	shallow:            {"shallow", fromPath, 0.6, 0.6},
	hasBodies:          {"has bodies", fromPath, 0.25, 0.45},
	bestPassage:        {"passage", fromText, 0.95, 1.1},
	spread:             {"several passages", fromText, 0.4, 0.8},
	closeTogether:      {"close together", fromText, 0.75, 0.6},
	bestDefinition:     {"definition name", fromText, 0.45, 0.6},
	sameCase:           {"same case", fromText, 7, 7},
}

// signals holds a value, or a weight, for each signal.
type signals [signalCount]float32

func weightsFor(t query.Type) *signals {
	var weights signals
	for i, row := range &signalTable {
		weights[i] = row.topic
		if t == query.Question {
			weights[i] = row.question
		}
	}
	return &weights
}

func (s *signals) points(weights *signals) (total float32) {
	for i, value := range s {
		total += value * weights[i]
	}
	return total
}

// upperBound is the most points that a stage can add under some weights.
func upperBound(of stage, weights *signals) (total float32) {
	for i, row := range &signalTable {
		if row.stage == of {
			total += weights[i]
		}
	}
	return total
}

const (
	testPrior   = 0.4
	legacyPrior = 0.75
)

// prior is what a file's points are multiplied by: people mostly want the code that does the work.
func (c *Corpus) prior(file int32, q *query.Query) float32 {
	doc, prior := &c.Index.Docs[file], float32(1)
	unasked := doc.Purpose &^ q.AsksFor
	switch {
	case unasked&lang.Generated != 0:
		prior = 0.3
	case unasked&(lang.Test|lang.Benchmark|lang.Example) != 0:
		prior = testPrior
	case unasked&lang.Vendored != 0:
		prior = 0.7
	case unasked&lang.Legacy != 0:
		prior = legacyPrior
	}
	switch {
	case doc.Class == lang.Code:
	case strings.Contains(c.path(file), project.DirName+"/"):
		prior *= 0.2 // the graph's own files hold every term
	case doc.Class == lang.Other:
		prior *= 0.7
	case !q.AsksProse:
		prior *= 0.75
	}
	return prior
}

// Signal is one part of a score.
type Signal struct {
	Name   string  `json:"name"`
	Value  float32 `json:"value"`
	Weight float32 `json:"weight"`
	Points float32 `json:"points"`
}

// Explain lists the parts of a file's score, from the same numbers that made it.
func (r *Ranking) Explain(c *Candidate) []Signal {
	var list []Signal
	for i, value := range c.signals {
		if value != 0 {
			list = append(list, Signal{signalTable[i].name, value, r.weights[i], value * r.weights[i]})
		}
	}
	points := c.signals.points(r.weights)
	if c.prior != 1 {
		list = append(list, Signal{Name: "demoted", Value: c.prior, Points: points * (c.prior - 1)})
	}
	if c.Score < points*c.prior {
		list = append(list, Signal{Name: "held back", Value: 1, Points: c.Score - points*c.prior})
	}
	return list
}
