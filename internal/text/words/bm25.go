package words

import "math"

// BM25 weighs a term's frequency. K1 sets how slowly repeats stop counting, and B how much a long
// document is discounted.
type BM25 struct{ K1, B float64 }

// Saturation maps a frequency to [0, 1), in a document of relativeLength times the average.
func (p BM25) Saturation(frequency, relativeLength float64) float64 {
	return frequency / (frequency + p.K1*(1-p.B+p.B*relativeLength))
}

// IDF is the rarity of a term that occurs in matching of total documents. It is always positive.
func IDF(matching, total int) float64 {
	return math.Log(1 + (float64(total-matching)+0.5)/(float64(matching)+0.5))
}
