package propose

import (
	"cmp"
	"math"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/terraphim/tkg/anchors"
	"github.com/terraphim/tkg/internal/code/lang"
	"github.com/terraphim/tkg/internal/code/symbols"
	"github.com/terraphim/tkg/internal/graph/usage"
	"github.com/terraphim/tkg/internal/sys/safefile"
	"github.com/terraphim/tkg/internal/text/words"
	"github.com/terraphim/tkg/kgbuild"
	"github.com/terraphim/tkg/thesaurus"
)

// name is a public identifier of the project's working code, with all its definitions.
type name struct {
	text string
	ids  []anchors.Identifier
	// parts are its words, after the project's own prefix: Curl_cookie_add has cookie and add.
	parts []part
	// files is how many source files mention it.
	files  int
	common bool
	// plainWord marks a name such as User, which the code has more often as a mere word.
	plainWord bool
}

type part struct {
	word       string // folded and singular
	start, end int
}

func (n *name) isType() bool { return n.ids[0].IsType() }

func (n *name) isPrivate() bool { return !n.ids[0].Public }

// weight grows with use, slowly, so that one famous name does not make a concept.
func (n *name) weight() float64 { return math.Log2(2 + float64(n.files)) }

func (n *name) isC() bool {
	ext, kind := path.Ext(n.ids[0].File), n.ids[0].Kind
	return ext == ".c" || ext == ".h" && kind != "class" && kind != "method"
}

func (n *name) isTrueInterface() bool {
	return n.ids[0].Kind == "trait" || n.ids[0].Kind == "interface"
}

// canBeImplemented is false of a Go struct that others embed, of a Rust struct that only shares
// its name with another crate's trait, and of a Ruby module, which any class may mix in.
func (n *name) canBeImplemented() bool {
	return slices.ContainsFunc(n.ids, func(id anchors.Identifier) bool {
		ext := path.Ext(id.File)
		return id.Kind == "trait" || id.Kind == "interface" || id.IsType() && id.Kind != "module" && ext != ".rs" && ext != ".go"
	})
}

// standsAlone reports whether a function's name means something without its type's. A method's
// rarely does, unless its place has no types, as with JavaScript's prototypes.
func (n *name) standsAlone(placeHasTypes bool) bool {
	ext := path.Ext(n.ids[0].File)
	return ext != ".cs" && ext != ".java" && (n.ids[0].Kind == "function" || !placeHasTypes)
}

// spans returns the runs of the name's words that could be its subject. In C that is what comes first.
func (n *name) spans() [][]part {
	var spans [][]part
	for from := 0; from < len(n.parts) && (from == 0 || !n.isC()); from++ {
		for to := from + 1; to <= min(len(n.parts), from+longestPhrase); to++ {
			spans = append(spans, n.parts[from:to])
		}
	}
	return spans
}

func phraseOf(parts []part) string {
	spelled := make([]string, len(parts))
	for i, p := range parts {
		spelled[i] = p.word
	}
	return strings.Join(spelled, " ")
}

func isFile(place string) bool { return symbols.Reads(place) }

func (n *name) isIn(place string) bool {
	return slices.ContainsFunc(n.ids, func(id anchors.Identifier) bool { return within(id.File, place) })
}

func within(file, place string) bool { return file == place || strings.HasPrefix(file, place+"/") }

func byUse(a, b *name) int { return cmp.Or(b.files-a.files, strings.Compare(a.text, b.text)) }

// code is what concepts are proposed from.
type code struct {
	root      string
	inventory *anchors.Inventory
	counts    usage.Counts
	// names are sorted by use, and brands are the prefixes that say only whose code this is.
	names  []*name
	byText map[string]*name
	brands map[string]bool
	// hidden are the private types that implement something.
	hidden []*name
	// readme holds the words of the project's README, folded and singular, between spaces.
	readme string

	alwaysAWord map[wordUse]bool
}

func readCode(root string) (*code, error) {
	inventory, err := anchors.Mine(root, nil)
	if err != nil {
		return nil, err
	}
	c := &code{root: root, inventory: inventory, byText: map[string]*name{}, alwaysAWord: map[wordUse]bool{}}
	for _, id := range inventory.Identifiers {
		if !id.Public && len(id.Implements) == 0 || !id.IsOurs() || sideFolder(id.File) != "" || id.Name[0] == '_' || !kgbuild.ValidTerm(id.Name) {
			continue
		}
		if !id.Public {
			c.hidden = append(c.hidden, &name{text: id.Name, parts: split(id.Name), ids: []anchors.Identifier{id}})
			continue
		}
		n := c.byText[id.Name]
		if n == nil {
			n = &name{text: id.Name, parts: split(id.Name)}
			c.byText[id.Name], c.names = n, append(c.names, n)
		}
		n.ids = append(n.ids, id)
	}
	c.names = slices.DeleteFunc(c.names, func(n *name) bool {
		slices.SortStableFunc(n.ids, func(a, b anchors.Identifier) int { return rank(a) - rank(b) })
		if n.isType() {
			n.ids = slices.DeleteFunc(n.ids, func(id anchors.Identifier) bool { return !id.IsType() })
		}
		useless := !n.ids[0].IsDefinition() || len(n.parts) == 0 || !n.isType() && len(n.parts) == 1
		if useless {
			delete(c.byText, n.text)
		}
		return useless
	})
	c.hidden = slices.DeleteFunc(c.hidden, func(n *name) bool { return len(n.parts) == 0 || c.byText[n.text] != nil })
	slices.SortStableFunc(c.hidden, byUse)
	c.hidden = slices.CompactFunc(c.hidden, func(a, b *name) bool { return a.text == b.text })
	c.readme = readmeWords(root)
	c.dropBrands()
	return c, c.countUses()
}

func readmeWords(root string) string {
	const mostRead = 1 << 20
	for _, file := range []string{"README.md", "README.rst", "README", "Readme.md", "readme.md"} {
		if inside, err := safefile.Inside(root, filepath.Join(root, file)); err == nil {
			if text, err := safefile.ReadText(inside, mostRead); err == nil {
				return " " + phraseOf(split(string(text))) + " "
			}
		}
	}
	return ""
}

// rank orders a name's definitions: types, then what a type implements, then functions.
func rank(id anchors.Identifier) int {
	switch {
	case !id.IsType():
		return 2
	case !id.IsDefinition():
		return 1
	}
	return 0
}

func split(text string) []part {
	var parts []part
	for start, end := words.Next(text, 0); start < end; start, end = words.Next(text, end) {
		// A lone capital belongs to the next word, as in OAuth, unless it is the I of IHandler.
		if last := len(parts) - 1; last >= 0 && parts[last].end == start && start-parts[last].start == 1 {
			if start > 1 || text[0] != 'I' {
				start = parts[last].start
			}
			parts = parts[:last]
		}
		parts = append(parts, part{singular(words.Fold(text[start:end])), start, end})
	}
	return parts
}

// singular is gentler than a stemmer, which would make one word of Provider and Provide.
func singular(word string) string {
	switch {
	case len(word) > 4 && strings.HasSuffix(word, "ies") && word != "cookies":
		return word[:len(word)-3] + "y"
	case len(word) > 4 && strings.HasSuffix(word, "s") && !strings.ContainsAny(word[len(word)-2:len(word)-1], "siuap"):
		return word[:len(word)-1]
	}
	return word
}

// dropBrands takes a prefix off when a large share of the types or functions have it.
func (c *code) dropBrands() {
	const share, fewest = 0.25, 30
	c.brands = map[string]bool{}
	for _, types := range []bool{true, false} {
		total, first := 0, map[string]int{}
		for _, n := range c.names {
			if n.isType() == types {
				total++
				first[n.parts[0].word]++
			}
		}
		for word, count := range first {
			if count >= fewest && float64(count) > share*float64(total) && !isFiller(word) {
				c.brands[word] = true
			}
		}
	}
	for _, n := range c.names {
		if len(n.parts) > 1 && c.brands[n.parts[0].word] {
			n.parts = n.parts[1:]
		}
	}
}

func (c *code) countUses() error {
	all := slices.Concat(c.names, c.hidden)
	entries := make([]thesaurus.Entry, len(all))
	for i, n := range all {
		entries[i].Key = n.text
	}
	vocabulary := thesaurus.New("", entries)
	var err error
	c.counts, err = usage.Count(c.root, func(text string, found func(string)) {
		for match := range vocabulary.Matches(text, thesaurus.WholeWords) {
			found(match.Key)
			if n := c.byText[text[match.Start:match.End]]; n != nil {
				found(n.text)
			}
		}
	})
	for _, n := range all {
		key := thesaurus.Key(n.text)
		n.files, n.common = c.counts.Mentions[n.text], c.counts.TooCommon(key)
		n.plainWord = len(words.Split(n.text)) == 1 && 3*n.files < c.counts.Mentions[key]
	}
	slices.SortFunc(c.names, byUse)
	return err
}

// sideFolder returns the folder, or else the file, that makes a file an example, a benchmark, old
// code or tooling. It returns "" for the working code.
func sideFolder(file string) string {
	const aside = lang.Example | lang.Benchmark | lang.Legacy
	for end, depth := 0, 0; ; depth++ {
		slash := strings.IndexByte(file[end:], '/')
		if slash < 0 {
			break
		}
		end += slash + 1
		dir := file[:end-1]
		if lang.PurposeOf(file[:end])&aside != 0 || isToolingFolder(path.Base(dir), depth) {
			return dir
		}
	}
	if lang.PurposeOf(file)&aside != 0 || strings.HasSuffix(file, ".gradle.kts") {
		return file
	}
	return ""
}
