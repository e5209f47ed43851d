package searchcore

import (
	"math"

	"github.com/terraphim/tkg/internal/text/words"
	"github.com/terraphim/tkg/searchcore/internal/index"
)

// holding is what a file has of one word, in all its forms.
type holding struct {
	bestForm, frequency, names, fileName, directory float32
}

// absentWeight is how much a word that no file has still counts, leaving room for the graph to supply it.
const absentWeight = 0.4

// weighWords gives each word its share of the query, and credits the files that hold it.
func (r *ranking) weighWords() {
	r.wordsWeight = 1e-9
	for i := range r.words {
		r.words[i].share = r.weighWord(i)
		r.wordsWeight += r.words[i].share
	}
	for i := range r.words {
		r.words[i].share /= r.wordsWeight
	}
}

func (r *ranking) weighWord(i int) (weight float32) {
	word := &r.words[i]
	r.collectHoldings(word.forms)
	// A lesser form counts for part of a file. Whole numbers keep the sum the same in any order.
	hundredths, topDensity := 0, float32(1e-9)
	word.fileNames = 0
	for _, file := range r.holders {
		h := &r.holdings[file]
		hundredths += int(100 * h.bestForm)
		if d := r.density(file); d > topDensity {
			topDensity = d
		}
		if h.fileName > 0 {
			word.fileNames++
		}
	}
	// The root flattens rarity: in a query about code, the rarest word is often the one least about it.
	weight = word.emphasis * float32(math.Cbrt(words.IDF(max(1, (hundredths+50)/100), r.selected.count+1)))
	if len(r.holders) == 0 {
		return weight * absentWeight
	}
	densityWeight := weight / float32(math.Sqrt(float64(topDensity)))
	for _, file := range r.holders {
		h, t := &r.holdings[file], r.tally(file)
		t.present |= 1 << i
		t.signals[inText] += weight * r.textScore(file)
		t.signals[density] += densityWeight * float32(math.Sqrt(float64(r.density(file))))
		if h.names+h.fileName+h.directory > 0 {
			t.signals[inAnyName] += weight * max(min(h.bestForm, h.names), h.fileName, h.directory)
			t.signals[inFileName] += weight * h.fileName
			t.signals[inDirectory] += weight * h.directory
		}
	}
	return weight
}

// collectHoldings replaces the holdings with those of one word.
func (r *ranking) collectHoldings(forms []form) {
	for _, file := range r.holders {
		r.holdings[file] = holding{}
	}
	r.holders = r.holders[:0]
	for _, form := range forms {
		worth := form.weight * form.weight
		for file, f := range r.index.Postings(form.term) {
			if !r.selected.files.Has(file) {
				continue
			}
			h := &r.holdings[file]
			if h.bestForm == 0 {
				r.holders = append(r.holders, file)
			}
			if form.weight > h.bestForm {
				h.bestForm = form.weight
			}
			h.frequency += worth / index.Occurrence * float32(f[index.Text])
			if f[index.Names]|f[index.FileName]|f[index.Directory] != 0 {
				h.names += worth * float32(f[index.Names])
				h.fileName = max(h.fileName, form.weight*float32(f[index.FileName]))
				h.directory = max(h.directory, form.weight*float32(f[index.Directory]))
			}
		}
	}
}

// density is the word's part of a file. The added length keeps a tiny file from being all of one word.
func (r *ranking) density(file int32) float32 {
	return r.holdings[file].frequency / (float32(r.index.Docs[file].Words) + 0.15*r.averageWords)
}

func (r *ranking) textScore(file int32) float32 {
	length := float32(r.index.Docs[file].Words) / r.averageWords
	return float32(words.BM25{K1: 4, B: 0.75}.Saturation(float64(r.holdings[file].frequency), float64(length)))
}
