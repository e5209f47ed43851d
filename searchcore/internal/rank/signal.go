package rank

import (
	"github.com/terraphim/tkg/internal/code/lang"
	"github.com/terraphim/tkg/searchcore/internal/query"
)

// signal is one reason to think that a file answers a query. Its value runs from 0 to about 1.
type signal int

const (
	inText signal = iota
	density
	inAnyName
	inDirectory
	inRareFileName
	definesSymbol
	definesWords
	definesIdentifier
	throughGraph
	mainOfConcept
	mentionsIdentifier
	hasSymbol
	hasVerbatim
	hasPhrase
	wholeInPath
	isPlace
	namedPath
	inTrace
	mayQuote
	likeCommits
	titleText
	proseText
	codeText
	wholeDensity
	shareOfCommits
	changedLately
	changesWithTests

	size
	small
	mostlyCode

	leadsFileName
	pathCover
	shallow
	hasBodies
	titleIsFileName

	bestPassage
	spread
	closeTogether
	inSummary
	sameCase
	printsQuery

	bodyTitle
	bodyWhole
	bodyMentions
	bodyLength
	nameTitle
	nameWhole
	ownerWhole
	namedInTitle
	namedAnywhere
	ownerNamed
	isName
	isFunction
	pointedTo
	quotesCode
	quotesMessage
	namedWithOwner

	calledByBest
	callsBest
	changesWithBest
	ofFile
	importedByBest
	bestDefinitions
	signalCount
)

// stage says when a signal is first known. Each stage costs more than the last, and sees fewer files.
type stage int

const (
	fromIndex      stage = iota // for every file that matches
	fromLength                  // for those that could still be among the best
	fromPath                    // for the best hundred or so
	fromText                    // for those that are read
	fromDefinition              // for each of their definitions, if those are ranked; a file has the best of its own
	fromPeers                   // for the same, from the best among them
)

// signalTable declares each signal, with its weight for ranking files under each type of query, and
// for ranking definitions. bench/fit finds the weights, except those of 0 and those of 3 and more,
// which keep rules such as that a definition outranks its uses.
var signalTable = [signalCount]struct {
	name                                string
	stage                               stage
	topic, question, report, definition float32
}{
	inText:             {"text", fromIndex, 0.7, 0.61, 0.21, 0},
	density:            {"density", fromIndex, 0.78, 0.64, 0.21, 0},
	inAnyName:          {"any name", fromIndex, 0.66, 0.91, 0.22, 0},
	inDirectory:        {"folder", fromIndex, 0.6, 0.53, 0.22, 0},
	inRareFileName:     {"rare file name", fromIndex, 0.58, 0.5, 0, 0},
	definesSymbol:      {"defines symbol", fromIndex, 14, 14, 0, 0},
	definesWords:       {"defines words", fromIndex, 0.63, 0.61, 0, 0},
	definesIdentifier:  {"defines identifier", fromIndex, 0.73, 0.54, 0.2, 0},
	throughGraph:       {"graph", fromIndex, 6, 6, 0.4, 0},
	mainOfConcept:      {"main file of concept", fromIndex, 10, 10, 0, 0},
	mentionsIdentifier: {"mentions identifier", fromIndex, 0.56, 0.5, 0.19, 0},
	hasSymbol:          {"has symbol", fromIndex, 3, 3, 0, 0},
	hasVerbatim:        {"verbatim", fromIndex, 10, 10, 0, 0},
	hasPhrase:          {"phrase", fromIndex, 0.5, 0.28, 0, 0},
	wholeInPath:        {"whole text in path", fromIndex, 0, 0, 0.25, 0},
	isPlace:            {"is path", fromIndex, 40, 40, 0, 0},
	namedPath:          {"named path", fromIndex, 4, 4, 0.28, 0},
	inTrace:            {"in trace", fromIndex, 4, 4, 0.25, 0},
	mayQuote:           {"may quote", fromIndex, 0.51, 0.64, 0.17, 0},
	likeCommits:        {"history", fromIndex, 0.35, 0.44, 0.3, 0},
	titleText:          {"title", fromIndex, 0, 0, 0.22, 0},
	proseText:          {"prose", fromIndex, 0, 0, 0.25, 0},
	codeText:           {"code", fromIndex, 0, 0, 0.21, 0},
	wholeDensity:       {"whole density", fromIndex, 0, 0, 0.26, 0},
	shareOfCommits:     {"share of history", fromIndex, 0.39, 0.41, 0.33, 0},
	changedLately:      {"changed lately", fromIndex, 0, 0, 0.18, 0},
	changesWithTests:   {"changes with tests", fromIndex, 0, 0, 0.24, 0},

	size:       {"size", fromLength, 0.36, 0.81, 0, 0},
	mostlyCode: {"mostly code", fromLength, 0.37, 0.39, 0, 0},
	small:      {"small", fromLength, 0.68, 0.2, 0, 0},

	leadsFileName:   {"first word in file name", fromPath, 0.66, 0.32, 0, 0},
	pathCover:       {"path cover", fromPath, 0, 0, 0.21, 0},
	shallow:         {"shallow", fromPath, 0.5, 0.52, 0, 0},
	hasBodies:       {"has bodies", fromPath, 0.44, 0.55, 0.21, 0},
	titleIsFileName: {"named file", fromPath, 0.57, 0.44, 0.26, 0},

	bestPassage:   {"passage", fromText, 0.74, 0.8, 0.21, 0},
	spread:        {"several passages", fromText, 0.59, 0.79, 0, 0},
	closeTogether: {"close together", fromText, 0.74, 0.55, 0, 0},
	inSummary:     {"summary", fromText, 0.67, 0.56, 0, 0},
	sameCase:      {"same case", fromText, 7, 7, 0, 0},
	printsQuery:   {"prints query", fromText, 10, 10, 5, 0},

	bodyTitle:      {"title in definition", fromDefinition, 0, 0, 0, 0.3},
	bodyWhole:      {"text in definition", fromDefinition, 0, 0, 0.21, 0.89},
	bodyMentions:   {"mentions in definition", fromDefinition, 0, 0, 0.21, 0.45},
	bodyLength:     {"length of definition", fromDefinition, 0, 0, 0.19, 0.54},
	nameTitle:      {"title in name", fromDefinition, 0, 0, 0, 0.26},
	nameWhole:      {"text in name", fromDefinition, 0, 0, 0, 0.15},
	ownerWhole:     {"text in owner", fromDefinition, 0, 0, 0, 0.5},
	namedInTitle:   {"named in title", fromDefinition, 0, 0, 0.21, 0.01},
	namedAnywhere:  {"named", fromDefinition, 0, 0, 0, 0.28},
	ownerNamed:     {"owner named", fromDefinition, 0, 0, 0, 0.34},
	isName:         {"is the name", fromDefinition, 0, 0, 0, 30},
	isFunction:     {"function", fromDefinition, 0, 0, 0, 1.14},
	pointedTo:      {"pointed to", fromDefinition, 0, 0, 0.32, 1.09},
	quotesCode:     {"quoted code", fromDefinition, 0, 0, 0.18, 0.33},
	quotesMessage:  {"quoted message", fromDefinition, 0, 0, 0.17, 0.21},
	namedWithOwner: {"named with owner", fromDefinition, 0, 0, 0, 0.38},

	calledByBest:    {"called by best", fromPeers, 0, 0, 0.22, 0.49},
	callsBest:       {"calls best", fromPeers, 0, 0, 0.25, 0},
	changesWithBest: {"changes with best", fromPeers, 0, 0, 0.22, 0},
	ofFile:          {"file", fromPeers, 0, 0, 0, 0.93},
	importedByBest:  {"imported by best", fromPeers, 0, 0, 0.19, 0},
	bestDefinitions: {"best definitions", fromPeers, 0, 0, 0.23, 0},
}

// signals holds a value, or a weight, for each signal.
type signals [signalCount]float32

// weightsFor returns the weights for ranking files under a type of query, and those for ranking definitions.
func weightsFor(t query.Type) (forFiles, forDefinitions *signals) {
	forFiles, forDefinitions = &signals{}, &signals{}
	for i, row := range &signalTable {
		forDefinitions[i] = row.definition
		switch t {
		case query.Topic:
			forFiles[i] = row.topic
		case query.Question:
			forFiles[i] = row.question
		case query.Report:
			forFiles[i] = row.report
		}
	}
	return forFiles, forDefinitions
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
	stubPrior   = 0.8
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
	case doc.OfGraph:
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
	// Commits are those that gave a file its history signal, each as its id and subject.
	Commits []string `json:"commits,omitempty"`
}

// explainedCommits is how many commits an explanation names.
const explainedCommits = 3

// Explain lists the parts of an excerpt's score, from the same numbers that made it. A file's further
// passages have none.
func (r *Ranking) Explain(e Excerpt) []Signal {
	values, weights, prior, score := &e.File.signals, r.weights, e.File.prior, e.File.Score
	if r.listsDefinitions {
		values, weights, prior, score = e.passage.signals, r.definitionWeights, e.passage.prior, e.passage.score
	} else if !e.isBest {
		return nil
	}
	var list []Signal
	for i, value := range values {
		part := Signal{Name: signalTable[i].name, Value: value, Weight: weights[i], Points: value * weights[i]}
		if part.Points == 0 {
			continue
		}
		if signal(i) == likeCommits || signal(i) == ofFile {
			part.Commits = r.past.closestCommits(e.File.file, explainedCommits)
		}
		list = append(list, part)
	}
	points := values.points(weights)
	if prior != 1 {
		list = append(list, Signal{Name: "demoted", Value: prior, Points: points * (prior - 1)})
	}
	if score < points*prior {
		list = append(list, Signal{Name: "held back", Value: 1, Points: score - points*prior})
	}
	return list
}
