package propose

import (
	"math"
	"path"
	"slices"
	"strings"

	"github.com/terraphim/tkg/thesaurus"
)

// A name that more places define belongs to none of them.
const mostHomes = 2

// weigh shares each file's size among its names, by how much code each stands for and how much it is used.
func (c *code) weigh() {
	const smallest, largest = 0.5, 6
	for _, n := range c.names {
		if !c.isVague(n) {
			n.home.names = append(n.home.names, n)
		}
	}
	for _, f := range c.files {
		lines := 0
		if at, found := slices.BinarySearch(c.sources.Paths, f.path); found {
			lines = c.counts.Lines[at]
		}
		bulk := max(float64(lines)/100, float64(count(f.names, (*name).isType))/4, float64(len(f.names))/8)
		f.size = min(max(math.Sqrt(bulk), smallest), largest)
		// A method's name means little without its type's, so it stands for a file only if nothing else can.
		if slices.ContainsFunc(f.names, func(n *name) bool { return !n.isMethod() }) {
			f.names = slices.DeleteFunc(f.names, (*name).isMethod)
		}
		slices.SortStableFunc(f.names, func(a, b *name) int { return a.ids[0].Line - b.ids[0].Line })
		total, end := 0.0, lines
		for _, n := range slices.Backward(f.names) {
			n.mass = c.prominence(n, end-n.ids[0].Line)
			total, end = total+n.mass, n.ids[0].Line
		}
		for _, n := range f.names {
			n.mass *= f.size / total
		}
		slices.SortFunc(f.names, byMass)
	}
}

func (c *code) prominence(n *name, lines int) float64 {
	weight := math.Log2(float64(2+len(c.counts.Users[n.text]))) * math.Sqrt(float64(10+max(0, lines)))
	if n.isType() && !isPlumbing(phraseOf(n.parts)) {
		weight *= 2
	}
	if n.isTitle() {
		weight *= 3
	}
	if n.isDetail || n.ids[0].Kind == "constant" || !n.isType() && slices.Contains(accessors, n.parts[0].word) {
		weight /= 2
	}
	return weight
}

// isVague reports whether a search for the name would as likely mean something else.
func (c *code) isVague(n *name) bool {
	key, phrase := thesaurus.Key(n.text), phraseOf(n.parts)
	isOneWord := len(split(n.text)) == 1
	switch {
	case c.brands[keyOf(phrase)], len(key) <= 2, n.isPrivateWord():
		return true
	case n.isTitle() && !isGeneric(phrase):
		return n.isMethod() && isOneWord
	case c.counts.TooCommon(key), n.homes(isOneWord) > mostHomes:
		return true
	case isOneWord:
		return isGeneric(phrase) || c.isPlainWord(n)
	}
	return n.isMethod() && isGeneric(phrase)
}

// isPlainWord is true of render, and of User if the code has it more often as a mere word.
func (c *code) isPlainWord(n *name) bool {
	isRarelyMeant := 3*len(c.counts.Users[n.text]) < c.counts.Mentions[thesaurus.Key(n.text)]
	return len(split(n.text)) == 1 && (!n.isType() || isRarelyMeant)
}

// homes counts the folders that define the name, or the files. A header and its source are one file.
func (n *name) homes(byFile bool) int {
	places := map[string]bool{}
	for _, id := range n.ids {
		place := path.Dir(id.File)
		if byFile {
			place = strings.TrimSuffix(id.File, path.Ext(id.File))
		}
		if id.IsDefinition() {
			places[place] = true
		}
	}
	return len(places)
}
