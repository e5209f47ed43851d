package searchcore

import (
	"path"
	"strings"

	"github.com/terraphim/tkg/internal/words"
)

// weighPath replaces the index's view of a file's name, which knows only whole words, with one that
// also knows words cut short and run together.
func (r *ranking) weighPath(c *candidate) {
	dir, name := path.Split(r.index.Files[c.file].Path)
	extension := path.Ext(name)
	name = strings.TrimSuffix(name, extension)
	if standsForFolder(name) && dir != "" {
		name = path.Base(dir)
	}
	parts := words.Split(name)
	matched := make([]float32, len(parts))
	var inName float32
	for _, word := range r.words {
		var best float32
		for i, part := range parts {
			match, portion := word.matchPart(part)
			best, matched[i] = max(best, match), min(1, matched[i]+match*portion)
		}
		inName += word.share * best
	}
	c.signals[inFileName] = max(c.signals[inFileName], inName)
	var whole float32
	for _, match := range matched {
		whole += match / float32(len(parts))
	}
	c.signals[isFileName] = whole * whole
	c.signals[depth] = 1 / float32(1+strings.Count(dir, "/"))
	if extension != ".h" && extension != ".hpp" && extension != ".pyi" && path.Ext(name) != ".d" {
		c.signals[declarationsOnly] = 1
	}
	c.rescore()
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
		return tuned("short", 0.6), 1
	case len(stem) >= 3 && (strings.HasPrefix(part, stem) || len(stem) >= 4 && strings.Contains(part, stem)):
		return tuned("glued", 0.8), float32(len(stem)) / float32(len(part))
	}
	return 0, 0
}
