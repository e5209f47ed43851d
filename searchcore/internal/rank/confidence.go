package rank

import (
	"fmt"

	"github.com/terraphim/tkg/searchcore/internal/query"
)

const (
	// SureChance is the Confidence from which the first results can be expected to answer a query.
	SureChance = 0.9
	// sureShare is how much of a query's words the first three must hold too. A lead over the other
	// files says nothing when none of them is about the query.
	sureShare = 0.5
	// reportTrust narrows the gaps between a report's scores, so that its mean confidence is how often it
	// is right. The fit overstates them, as it forgives the reports that no words could answer.
	reportTrust = 0.8
)

// chanceOfFirstThree reads scores as log-odds, which is how their weights were fitted.
func chanceOfFirstThree(files []*Candidate, t query.Type) float32 {
	trust := float32(1)
	if t == query.Report {
		trust = reportTrust
	}
	var first, all float32
	for i, c := range files {
		odds := likelihood(trust * (c.Score - files[0].Score))
		all += odds
		if i < 3 {
			first += odds
		}
	}
	return first / max(all, 1)
}

// Confidence estimates the chance that one of the first three files answers the query, and says why.
// It is 0 when they have little of the query.
func (r *Ranking) Confidence() (chance float32, why string) {
	if r.length() == 0 {
		return 0, "nothing matches"
	}
	first := r.Files[0]
	switch {
	case first.signals[isPlace] > 0:
		return 1, "the first result is the file that the query names"
	case first.defines != "" && r.Symbol:
		return 1, "the first result's file defines " + first.defines
	case first.literal && (r.literalSignal() != hasPhrase || len(r.Words) > 1):
		return 1, "the first result holds the query as typed"
	case first.signals[mainOfConcept] > 0:
		return 1, "the first results define the query's concept"
	}
	var found query.WordSet
	for _, c := range r.Files[:min(len(r.Files), 3)] {
		found |= c.present
	}
	for _, concept := range r.Concepts {
		if first.signals[throughGraph] > leastNeed {
			found |= concept.Words
		}
	}
	isPointedTo := first.signals[pointedTo]+first.signals[quotesMessage]+first.signals[printsQuery] > 0
	if share := r.Share(found); share < sureShare && !isPointedTo {
		return 0, fmt.Sprintf("the first results hold %.0f%% of the query's words, by weight", 100*share)
	}
	if r.firstThree < SureChance {
		return r.firstThree, "several other files match about as well as the first three"
	}
	return r.firstThree, "the first three results match much better than the others"
}
