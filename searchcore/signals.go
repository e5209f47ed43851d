package searchcore

import (
	"os"
	"strconv"
	"strings"
	"sync"

	"github.com/terraphim/tkg/internal/filekind"
	"github.com/terraphim/tkg/internal/project"
	"github.com/terraphim/tkg/internal/textindex"
)

// signal is one reason to think that a file answers a query. Each has a value from 0 to 1.
type signal int

const (
	// From the index.
	inText signal = iota
	coverage
	inComments
	inFunctionNames
	inTypeNames
	inSynopses
	inSummary
	inFileName
	inDirectory
	definesSymbol
	definesName
	hasSymbol
	hasVerbatim
	hasPhrase
	throughGraph
	size
	substance
	// From the path.
	isFileName
	depth
	declarationsOnly
	// From the text.
	bestPassage
	bestDefinition
	proximity
	sameCase
	signalCount
)

type signals [signalCount]float32

var signalNames = [signalCount]string{
	"text", "coverage", "comments", "function names", "type names", "doc comments", "summary", "file name", "directory",
	"defines symbol", "defines a name", "has symbol", "verbatim", "phrase", "graph", "size", "substance", "whole file name", "depth", "header", "passage", "definition", "proximity", "same case",
}

var weights = signals{
	inText: 2, coverage: 0.5, inComments: 0.5, inFunctionNames: 0.7, inTypeNames: 0.5, inSynopses: 0.3, inSummary: 0.5,
	inFileName: 1.2, inDirectory: 0.4, definesSymbol: 6, definesName: 1, hasSymbol: 2, hasVerbatim: 8, hasPhrase: 0.5, throughGraph: 6,
	size: 0.2, substance: 0.3, isFileName: 0.4, depth: 0.1, declarationsOnly: 0.2, bestPassage: 0.7, bestDefinition: 0.3, proximity: 0.3, sameCase: 2,
}

func (s *signals) points() (total float32) {
	for i, value := range s {
		total += value * weights[i]
	}
	return total
}

// standing is what a file's points are multiplied by: people mostly want the code that does the work.
func (q *query) standing(doc textindex.Doc, path string) float32 {
	standing := float32(1)
	unasked := doc.Purpose &^ q.asksFor
	switch {
	case unasked&filekind.Generated != 0:
		standing = 0.4
	case unasked&(filekind.Test|filekind.Benchmark|filekind.Example) != 0:
		standing = tuned("test", 0.55)
	case unasked&filekind.Vendored != 0:
		standing = 0.7
	case unasked&filekind.Legacy != 0:
		standing = 0.8
	}
	switch {
	case doc.Class == filekind.Code:
	case strings.Contains(path, project.DirName+"/"):
		standing *= 0.2 // the graph's own files hold every term
	case doc.Class == filekind.Other:
		standing *= 0.7
	case !q.asksProse:
		standing *= 0.75
	}
	return standing
}

// explain lists the signals that scored, from the same numbers that points adds.
func (c *candidate) explain() []Signal {
	var list []Signal
	for i, value := range c.signals {
		if value != 0 {
			list = append(list, Signal{Name: signalNames[i], Value: rounded(value), Points: rounded(value * weights[i])})
		}
	}
	if c.standing != 1 {
		list = append(list, Signal{Name: "demoted", Value: rounded(c.standing), Points: rounded(c.signals.points() * (c.standing - 1))})
	}
	return list
}

var overrides = sync.OnceValue(func() map[string]float32 {
	m := map[string]float32{}
	for _, kv := range strings.Fields(os.Getenv("TUNE")) {
		k, v, _ := strings.Cut(kv, "=")
		f, _ := strconv.ParseFloat(v, 32)
		m[k] = float32(f)
	}
	return m
})

func tuned(name string, value float32) float32 {
	if v, ok := overrides()[name]; ok {
		return v
	}
	return value
}
