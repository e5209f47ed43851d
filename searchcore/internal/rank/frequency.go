package rank

import (
	"math"

	"github.com/terraphim/tkg/internal/text/words"
	"github.com/terraphim/tkg/searchcore/internal/index"
	"github.com/terraphim/tkg/searchcore/internal/query"
)

// termStats is what a file has of one word, in all its forms.
type termStats struct {
	file                                            int32
	length                                          float32 // the file's, beside the average
	bestForm, frequency, names, fileName, directory float32
}

// density is the word's part of a file. The added length keeps a tiny file from being all of one word.
func (t *termStats) density() float32 { return t.frequency / (t.length + 0.15) }

func (t *termStats) textScore() float32 {
	return float32(words.BM25{K1: 4, B: 0.75}.Saturation(float64(t.frequency), float64(t.length)))
}

// termCounter merges the postings of a word's forms.
type termCounter struct {
	corpus *Corpus
	stats  []termStats
	places []int32 // by file: its place in stats, from 1
}

// count returns the files that have any of forms. The slice lasts until the next call.
func (c *termCounter) count(forms ...query.Form) []termStats {
	for _, t := range c.stats {
		c.places[t.file] = 0
	}
	c.stats = c.stats[:0]
	average := c.corpus.averageWords()
	for _, form := range forms {
		worth := form.Weight * form.Weight
		for file, f := range c.corpus.Index.Postings(form.Term) {
			if !c.corpus.Files.Has(file) {
				continue
			}
			if c.places[file] == 0 {
				length := float32(c.corpus.Index.Docs[file].Words) / average
				c.stats = append(c.stats, termStats{file: file, length: length})
				c.places[file] = int32(len(c.stats))
			}
			t := &c.stats[c.places[file]-1]
			t.bestForm = max(t.bestForm, form.Weight)
			t.frequency += worth / index.Occurrence * float32(f[index.Text])
			if f[index.Names]|f[index.FileName]|f[index.Directory] != 0 {
				t.names += worth * float32(f[index.Names])
				t.fileName = max(t.fileName, form.Weight*float32(f[index.FileName]))
				t.directory = max(t.directory, form.Weight*float32(f[index.Directory]))
			}
		}
	}
	return c.stats
}

// absentWeight is how much a word that no file has still counts, leaving room for the graph to supply it.
const absentWeight = 0.4

// addWords gives each word its share of the query, and credits the files that hold it.
func (m *matches) addWords() {
	total := float32(1e-9)
	m.shares = make([]float32, len(m.Words))
	for i, word := range m.Words {
		m.shares[i] = m.addWord(i, m.counter.count(word.Forms...))
		total += m.shares[i]
	}
	for i := range m.shares {
		m.shares[i] /= total
	}
	for _, s := range m.used {
		m.scales[s] = 1 / total
	}
}

func (m *matches) addWord(word int, holders []termStats) (weight float32) {
	// A lesser form counts for part of a file. Whole numbers keep the sum the same in any order.
	hundredths, named, topDensity := 0, 0, float32(1e-9)
	for i := range holders {
		t := &holders[i]
		hundredths += int(100 * t.bestForm)
		topDensity = max(topDensity, t.density())
		if t.fileName > 0 {
			named++
		}
	}
	// The root flattens rarity: in a query about code, the rarest word is often the one least about it.
	rarity := math.Cbrt(words.IDF(max(1, (hundredths+50)/100), m.corpus.Count+1))
	m.rarities = append(m.rarities, sqrt(sqrt(m.corpus.rarity(len(holders)))))
	weight = m.Words[word].Emphasis * float32(rarity)
	if len(holders) == 0 {
		return weight * absentWeight
	}
	text, dense := m.column(inText), m.column(density)
	for i := range holders {
		t := &holders[i]
		m.files.Add(t.file)
		m.present[t.file] |= 1 << word
		text[t.file] += weight * t.textScore()
		dense[t.file] += weight * sqrt(t.density()/topDensity)
		if t.names+t.fileName+t.directory > 0 {
			m.add(inAnyName, t.file, weight*max(min(t.bestForm, t.names), t.fileName, t.directory))
			m.add(inDirectory, t.file, weight*t.directory)
			m.add(inRareFileName, t.file, weight*t.fileName/sqrt(float32(max(1, named))))
		}
	}
	return weight
}

func sqrt(x float32) float32 { return float32(math.Sqrt(float64(x))) }
