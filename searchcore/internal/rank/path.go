package rank

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/terraphim/tkg/internal/sys/worktree"
	"github.com/terraphim/tkg/internal/text/words"
	"github.com/terraphim/tkg/searchcore/internal/query"
)

const moduleStrength = 0.12

// addPath adds what the index cannot see in a path: words cut short or run together, and where it lies.
func (m *matches) addPath(c *Candidate) {
	s := &c.signals
	dir, name := path.Split(c.Path)
	extension := path.Ext(name)
	name = strings.TrimSuffix(name, extension)
	if standsForFolder(name) && dir != "" && m.corpus.Index.Docs[c.file].Defines {
		name = path.Base(dir)
	}
	parts := words.Split(name)
	matched := make([]float32, len(parts))
	var inName float32
	for n, word := range m.Words {
		var best float32
		for i, part := range parts {
			match, portion := matchPart(&word, part)
			best, matched[i] = max(best, match), min(1, matched[i]+match*portion)
		}
		inName += m.shares[n] * best
		s[leadsFileName] = max(s[leadsFileName], best/float32(1+n))
	}
	var whole float32
	for _, match := range matched {
		whole += match / float32(len(parts))
	}
	if m.Symbol && whole*inName > 0.99 { // a module is the definition of its name, if nothing else is
		s[definesSymbol] = max(s[definesSymbol], moduleStrength)
	}
	cover := min(1, inName+s[inDirectory])
	s[pathCover] = cover * cover
	s[shallow] = 1 / float32(1+strings.Count(dir, "/"))
	if extension == ".pyi" || path.Ext(name) == ".d" { // a stub only repeats a definition
		s[definesSymbol] *= 0.8
	} else if extension != ".h" && extension != ".hpp" {
		s[hasBodies] = 1
	}
	joined := strings.ReplaceAll(name, "_", "")
	for _, typed := range m.Names {
		if strings.EqualFold(typed.Text, joined) || typed.Text == name {
			s[titleIsFileName] = max(s[titleIsFileName], m.rarityOf(typed.Words))
		}
	}
	if m.Symbol && s[titleIsFileName] > 0 { // however common its words are, a name's own file is its main one
		s[titleIsFileName] = 1
		s[definesSymbol] *= 1.05
	}
	if m.superseded(dir) {
		c.prior *= legacyPrior
		// No demoted file has history, of which an old version has the most.
		s[likeCommits], s[shareOfCommits] = 0, 0
	}
}

// superseded reports whether a folder lies in a vN that has the next version beside it, and that the
// query does not ask for.
func (m *matches) superseded(dir string) bool {
	for start, end := 0, 0; start < len(dir); start = end + 1 {
		end = start + strings.IndexByte(dir[start:], '/')
		name := dir[start:end]
		digits, isVersion := strings.CutPrefix(name, "v")
		if !isVersion || slices.ContainsFunc(m.Words, func(w query.Word) bool { return w.Text == name }) {
			continue
		}
		if version, err := strconv.Atoi(digits); err == nil {
			next := dir[:start] + "v" + strconv.Itoa(version+1)
			from, to := worktree.Under(next, len(m.present), func(i int) string { return m.corpus.path(int32(i)) })
			for file := from; file < to; file++ {
				if m.corpus.Files.Has(int32(file)) {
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

// matchPart says how well a part of a file name stands for a word, and how much of the part that uses.
func matchPart(word *query.Word, part string) (match, portion float32) {
	for _, form := range word.Forms {
		root := form.Term[:len(form.Term)-1]
		if strings.HasPrefix(part, root) && (part == form.Term || words.Stem(part) == form.Term) {
			return form.Weight, 1
		}
	}
	stem := word.Term()
	switch {
	case len(part) >= 3 && strings.HasPrefix(word.Text, part):
		return 0.6, 1
	case len(stem) >= 3 && strings.HasPrefix(part, stem), len(stem) >= 4 && strings.Contains(part, stem):
		return 0.8, float32(len(stem)) / float32(len(part))
	}
	return 0, 0
}
