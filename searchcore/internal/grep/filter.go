package grep

import "math"

// filter finds the places where a line may match, with a scan for each sequence of a choice or one for all.
type filter struct {
	scans []scan
	// These say that the first or last line may match without the newline that stands for an anchor.
	needsNewlineBefore, needsNewlineAfter bool
	// findsStarts says that a match starts where its sequence does, and hasLonger that the last scan
	// is for the longer characters of classes, which may lie anywhere in one.
	findsStarts, hasLonger bool
	// cost estimates that of filtering.
	cost float64
}

// Costs are times. The unit is what the DFA takes to read a byte.
const (
	stopCost     = 20
	lineCost     = 30
	lineByteCost = 2
	lineBytes    = 40
)

func newFilter(sequences choice) *filter {
	f := &filter{}
	var longer place
	for _, s := range sequences {
		if len(s) == 0 {
			return &filter{cost: math.MaxFloat32} // every line is a candidate
		}
		for _, p := range s {
			longer.bytes.add(p.longer)
			f.needsNewlineBefore = f.needsNewlineBefore || p.isBeforeLine
			f.needsNewlineAfter = f.needsNewlineAfter || p.isAfterLine
		}
	}
	for _, scan := range scansFor(sequences) {
		f.add(scan)
	}
	f.hasLonger = longer.bytes != byteSet{}
	if f.hasLonger {
		f.add(newScan(sequence{&longer}))
	}
	return f
}

func scansFor(sequences choice) (scans []scan) {
	cost, areAlike := 0.0, true
	for i, s := range sequences {
		scans = append(scans, newScan(s))
		cost += scans[i].cost
		areAlike = areAlike && s[0].isBeforeLine == sequences[0][0].isBeforeLine
	}
	if areAlike && cost > shiftOrCost {
		if joint := shiftOrScan(sequences); joint.cost < cost {
			return []scan{joint}
		}
	}
	return scans
}

func (f *filter) add(scan scan) {
	f.scans = append(f.scans, scan)
	f.cost += scan.cost
	for _, s := range scan.sequences {
		candidates := 0.5
		for _, p := range s {
			candidates *= inCompany(p.share)
		}
		f.cost += candidates * (lineCost + lineByteCost*lineBytes)
	}
}

// cheapest returns the number of the choice that is quickest to filter by.
func cheapest(choices []choice) (best int, bestFilter *filter) {
	for i, c := range choices {
		if f := newFilter(c); bestFilter == nil || f.cost < bestFilter.cost {
			best, bestFilter = i, f
		}
	}
	return best, bestFilter
}
