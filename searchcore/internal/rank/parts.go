package rank

import (
	"math"

	"github.com/terraphim/tkg/internal/text/words"
	"github.com/terraphim/tkg/searchcore/internal/index"
	"github.com/terraphim/tkg/searchcore/internal/query"
)

// weightedTerm is a term of the query, and its part of the weight of the title and of the whole.
type weightedTerm struct{ title, whole float32 }

// weightedMention is an identifier of the query.
type weightedMention struct {
	query.Mention
	// asDefined and asUsed say how much it tells of the code that defines it, and of code that uses it.
	asDefined, asUsed float32
}

const (
	// maxDensity keeps a table that repeats one word from outweighing all else.
	maxDensity = 100
	// subjectWorth is how much more a word counts if the code uses it only to name things.
	subjectWorth = 2
)

// steepRarity favours rare words more than IDF does, since most of a long text is beside its point.
func steepRarity(holders, all int) float32 { return float32(math.Pow(words.IDF(holders, all), 1.4)) }

// shareInNames tells a subject of the code from a word of prose, which is as rare there but names nothing.
func (m *matches) shareInNames(holders []termStats) float32 {
	var naming, all float32
	for i := range holders {
		if t := &holders[i]; m.corpus.Index.Docs[t.file].Purpose == 0 {
			naming += min(1, t.names+t.fileName)
			all++
		}
	}
	return sqrt(naming / (all + 1))
}

func saturate(value, half float32) float32 { return value / (value + half) }

// emphasis is how much the query says a term, whatever its rarity.
func emphasis(t query.Term) float32 {
	return saturate(3*t.Title+t.Prose+0.4*t.Code, 3)
}

// addTerms weighs all the words of a query, where addWords weighs those of its title.
func (m *matches) addTerms() {
	m.terms = map[string]*weightedTerm{}
	total := weightedTerm{1e-9, 1e-9}
	for _, term := range m.Terms {
		holders := m.counter.count(query.Form{Term: term.Term, Weight: 1})
		if len(holders) == 0 {
			continue
		}
		rarity := steepRarity(len(holders), m.corpus.Count+1) * (1 + subjectWorth*m.shareInNames(holders))
		weight := &weightedTerm{title: rarity * min(1, term.Title), whole: rarity * emphasis(term)}
		m.terms[term.Term] = weight
		total.title, total.whole = total.title+weight.title, total.whole+weight.whole
		if m.Type == query.Report {
			m.addHolders(holders, term, rarity)
		}
	}
	for _, weight := range m.terms {
		weight.title, weight.whole = weight.title/total.title, weight.whole/total.whole
	}
	for _, word := range m.Words {
		for _, form := range word.Forms {
			if m.terms[form.Term] == nil && form.Weight > query.SynonymWeight {
				m.terms[form.Term] = m.terms[word.Term()]
			}
		}
	}
	m.normalise(titleText, proseText, codeText, wholeDensity, wholeInPath)
}

// addHolders credits the files that have a term of a report, for each part that it is in.
func (m *matches) addHolders(holders []termStats, term query.Term, rarity float32) {
	title, prose, code := m.column(titleText), m.column(proseText), m.column(codeText)
	dense, inPath := m.column(wholeDensity), m.column(wholeInPath)
	inTitle, inProse, inCode := min(1, term.Title), saturate(term.Prose, 1), saturate(term.Code, 1)
	whole := rarity * emphasis(term)
	for i := range holders {
		t := &holders[i]
		score := rarity * t.textScore()
		m.files.Add(t.file)
		title[t.file] += inTitle * score
		prose[t.file] += inProse * score
		code[t.file] += inCode * score
		dense[t.file] += whole * sqrt(min(t.density(), maxDensity))
		inPath[t.file] += whole * max(t.fileName, t.directory/2)
	}
}

// normalise scales some signals so that the best of the files that are not demoted has about 1.
func (m *matches) normalise(list ...signal) {
	for _, s := range list {
		most := float32(1e-9)
		for file, value := range m.columns[s] {
			if value > most {
				most = max(most, value*sqrt(m.corpus.prior(int32(file), m.Query)))
			}
		}
		m.scales[s] = 1 / most
	}
}

// weighMentions finds how much each identifier of the query says.
func (m *matches) weighMentions() {
	m.mentions = map[string]*weightedMention{}
	for _, mention := range m.Mentions {
		certainty := saturate(mention.Count, 1)
		weighted := &weightedMention{Mention: mention, asDefined: sqrt(certainty * m.distinction(mention.Name))}
		if len(mention.Name) > index.GramSize && len(words.Split(mention.Name)) > 1 {
			users := m.corpus.Index.MayContain(mention.Name).And(m.corpus.Files)
			weighted.asUsed = certainty * m.corpus.rarity(users.Len())
		}
		m.mentions[mention.Name] = weighted
	}
}

// rarity is 1 for something that one file has, and near 0 for what a tenth of them do.
func (c *Corpus) rarity(files int) float32 {
	rarity := float32(words.IDF(max(1, files), c.Count+1) / words.IDF(1, c.Count+1))
	return rarity * rarity
}
