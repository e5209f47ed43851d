package searchcore

import (
	"math"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/terraphim/tkg/internal/sys/worktree"
	"github.com/terraphim/tkg/internal/text/words"
)

const moduleStrength = 0.12

// weighPath adds what the index cannot see in a path: words cut short or run together, and where it lies.
func (r *ranking) weighPath(c *candidate) {
	dir, name := path.Split(r.index.Files[c.file].Path)
	extension := path.Ext(name)
	name = strings.TrimSuffix(name, extension)
	hasDefinitions := r.index.Docs[c.file].Definitions > 0
	if standsForFolder(name) && dir != "" && hasDefinitions {
		name = path.Base(dir)
	}
	parts := words.Split(name)
	matched := make([]float32, len(parts))
	var inName float32
	for n, word := range r.words {
		var best float32
		for i, part := range parts {
			match, portion := word.matchPart(part)
			best, matched[i] = max(best, match), min(1, matched[i]+match*portion)
		}
		inName += word.share * best
		c.signals[rareFileName] += word.emphasis * best / float32(math.Sqrt(float64(max(1, word.fileNames)*len(r.words))))
		c.signals[leadsFileName] = max(c.signals[leadsFileName], best/float32(1+n))
	}
	c.signals[inFileName] = max(c.signals[inFileName], inName)
	var whole float32
	for _, match := range matched {
		whole += match / float32(len(parts))
	}
	c.signals[wholeFileName] = whole * whole
	if r.symbol && whole*inName > 0.99 { // a module is the definition of its name, if nothing else is
		c.signals[definesSymbol] = max(c.signals[definesSymbol], moduleStrength)
	}
	c.signals[pathCover] = min(1, c.signals[inFileName]+c.signals[inDirectory])
	c.signals[pathCover] *= c.signals[pathCover]
	c.signals[shallow] = 1 / float32(1+strings.Count(dir, "/"))
	if extension == ".pyi" || path.Ext(name) == ".d" { // a stub only repeats a definition
		c.signals[definesSymbol] *= 0.8
	} else if extension != ".h" && extension != ".hpp" {
		c.signals[hasBodies] = 1
	}
	if r.superseded(dir) {
		c.standing *= legacyStanding
	}
	r.rescore(c)
}

// superseded reports whether a folder lies in a vN that has the next version beside it, and that the
// query does not ask for.
func (r *ranking) superseded(dir string) bool {
	for start, end := 0, 0; start < len(dir); start = end + 1 {
		end = start + strings.IndexByte(dir[start:], '/')
		name := dir[start:end]
		digits, isVersion := strings.CutPrefix(name, "v")
		if !isVersion || slices.ContainsFunc(r.words, func(w queryWord) bool { return w.text == name }) {
			continue
		}
		if version, err := strconv.Atoi(digits); err == nil {
			next := dir[:start] + "v" + strconv.Itoa(version+1)
			from, to := worktree.Under(next, len(r.index.Files), func(i int) string { return r.index.Files[i].Path })
			for ; from < to; from++ {
				if r.selected.files.Has(int32(from)) {
					return true
				}
			}
		}
	}
	return false
}

// standsForFolder reports whether a file of this name is its folder's main one.
func standsForFolder(name string) bool {
	return name == "mod" || name == "index" || name == "__init__"
}

// matchPart says how well a part of a file name stands for the word, and how much of the part that uses.
func (w *queryWord) matchPart(part string) (match, portion float32) {
	for _, form := range w.forms {
		root := form.term[:len(form.term)-1]
		if strings.HasPrefix(part, root) && (part == form.term || words.Stem(part) == form.term) {
			return form.weight, 1
		}
	}
	stem := w.forms[0].term
	switch {
	case len(part) >= 3 && strings.HasPrefix(w.text, part):
		return 0.6, 1
	case len(stem) >= 3 && (strings.HasPrefix(part, stem) || len(stem) >= 4 && strings.Contains(part, stem)):
		return 0.8, float32(len(stem)) / float32(len(part))
	}
	return 0, 0
}
