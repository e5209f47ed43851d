package searchcore

import (
	"strings"

	"github.com/terraphim/tkg/internal/code/lang"
	"github.com/terraphim/tkg/internal/sys/project"
)

// signal is one reason to think that a file answers a query. Each has a value from 0 to 1.
type signal int

const (
	// From the frequencies of the query's words.
	inText signal = iota
	density
	inAnyName
	inFileName
	inDirectory
	// From the rest of the index.
	definesSymbol
	definesWords
	definesIdentifier
	throughGraph
	mentionsIdentifier
	hasSymbol
	hasVerbatim
	hasPhrase
	size
	// From the path.
	rareFileName
	leadsFileName
	wholeFileName
	pathCover
	shallow
	hasBodies
	// From the text.
	bestPassage
	spread
	closeTogether
	bestDefinition
	sameCase
	signalCount
)

type signals [signalCount]float32

// mood tells a question ("how are sessions saved") from a topic ("session storage"). A topic is most
// often a small file's name, and a question is more often answered inside a large, central one.
type mood int

const (
	topic mood = iota
	question
	moodCount
)

// signalTable has each signal's name and its weight in each mood. TestFitWeights finds the weights,
// except the large ones, which keep promises such as that a definition outranks its uses.
var signalTable = [signalCount]struct {
	name    string
	weights [moodCount]float32
}{
	inText:             {"text", [...]float32{1, 0.8}},
	density:            {"density", [...]float32{1.05, 0.85}},
	inAnyName:          {"any name", [...]float32{0.85, 1.05}},
	inFileName:         {"file name", [...]float32{0, 0.05}},
	inDirectory:        {"folder", [...]float32{1.15, 1}},
	definesSymbol:      {"defines symbol", [...]float32{14, 14}},
	definesWords:       {"defines words", [...]float32{0.7, 0.6}},
	definesIdentifier:  {"defines identifier", [...]float32{0.7, 0.45}},
	mentionsIdentifier: {"mentions identifier", [...]float32{0.8, 0.6}},
	hasSymbol:          {"has symbol", [...]float32{3, 3}},
	hasVerbatim:        {"verbatim", [...]float32{10, 10}},
	hasPhrase:          {"phrase", [...]float32{0.25, 0.3}},
	throughGraph:       {"graph", [...]float32{6, 6}},
	size:               {"size", [...]float32{0, 0.65}},
	rareFileName:       {"rare file name", [...]float32{0.25, 0.2}},
	leadsFileName:      {"first word in file name", [...]float32{0.6, 0.2}},
	wholeFileName:      {"whole file name", [...]float32{0.25, 0.15}},
	pathCover:          {"path cover", [...]float32{0.3, 0.25}},
	shallow:            {"shallow", [...]float32{0.6, 0.6}},
	hasBodies:          {"has bodies", [...]float32{0.25, 0.45}},
	bestPassage:        {"passage", [...]float32{0.95, 1.1}},
	spread:             {"several passages", [...]float32{0.4, 0.8}},
	closeTogether:      {"close together", [...]float32{0.75, 0.6}},
	bestDefinition:     {"definition name", [...]float32{0.45, 0.6}},
	sameCase:           {"same case", [...]float32{7, 7}},
}

func weightsFor(m mood) (weights signals) {
	for i, row := range &signalTable {
		weights[i] = row.weights[m]
	}
	return weights
}

func (s *signals) points(weights *signals) (total float32) {
	for i, value := range s {
		total += value * weights[i]
	}
	return total
}

const (
	testStanding   = 0.4
	legacyStanding = 0.75
)

// standing is what a file's points are multiplied by: people mostly want the code that does the work.
func (r *ranking) standing(file int32) float32 {
	doc, standing := &r.index.Docs[file], float32(1)
	unasked := doc.Purpose &^ r.asksFor
	switch {
	case unasked&lang.Generated != 0:
		standing = 0.3
	case unasked&(lang.Test|lang.Benchmark|lang.Example) != 0:
		standing = testStanding
	case unasked&lang.Vendored != 0:
		standing = 0.7
	case unasked&lang.Legacy != 0:
		standing = legacyStanding
	}
	switch {
	case doc.Class == lang.Code:
	case strings.Contains(r.index.Files[file].Path, project.DirName+"/"):
		standing *= 0.2 // the graph's own files hold every term
	case doc.Class == lang.Other:
		standing *= 0.7
	case !r.asksProse:
		standing *= 0.75
	}
	return standing
}

// explain lists the signals that scored, from the same numbers that points adds.
func (r *ranking) explain(c *candidate) []Signal {
	var list []Signal
	for i, value := range c.signals {
		if value*r.weights[i] != 0 {
			list = append(list, Signal{Name: signalTable[i].name, Value: rounded(value), Points: rounded(value * r.weights[i])})
		}
	}
	if c.standing != 1 {
		list = append(list, Signal{Name: "demoted", Value: rounded(c.standing), Points: rounded(c.signals.points(&r.weights) * (c.standing - 1))})
	}
	return list
}
