package propose

import (
	"cmp"
	"context"
	"maps"
	"math"
	"path"
	"slices"
	"strings"

	"github.com/terraphim/tkg/anchors"
	"github.com/terraphim/tkg/internal/graph/usage"
	"github.com/terraphim/tkg/kgbuild"
	"github.com/terraphim/tkg/thesaurus"
)

// A name that more places define belongs to none of them.
const mostHomes = 2

// code is what concepts are proposed from: the working code, without tests, examples and tooling.
type code struct {
	root      string
	inventory *anchors.Inventory
	sources   usage.Sources
	counts    usage.Counts
	// files are sorted by path, and names by text.
	files  []*file
	byPath map[string]*file
	names  []*name
	byText map[string]*name
	// brands are the words that say only whose code this is.
	brands  map[string]bool
	manual  manual
	commits []*commit
	// commitsNaming finds commits by the keys of the phrases in their subjects.
	commitsNaming map[string][]*commit
}

// file is a source file that defines something.
type file struct {
	path   string
	number int // in code.files
	// title is the file's name without its extension, or its folder's for an index.ts or a mod.rs.
	title string
	// parts are the title's words, and subject those that are left without its role: UserService has user.
	parts, subject []part
	// names are those at home here that could be anchors, heaviest first.
	names []*name
	// size grows with the file's length, slowly, and is 1 for a hundred lines or four types.
	size float64
	ties []tie
}

// name is an identifier with all its definitions, the main one first.
type name struct {
	text string
	ids  []anchors.Identifier
	// parts are its words, after the project's own prefix: Curl_cookie_add has cookie and add.
	parts []part
	home  *file
	// mass is its share of its file's size. It is 0 if the name would make a poor anchor.
	mass float64
	// topic is the one that has claimed it.
	topic *topic
}

func (n *name) isType() bool    { return n.ids[0].IsType() }
func (n *name) isMethod() bool  { return n.ids[0].Kind == "method" }
func (n *name) isPrivate() bool { return !n.ids[0].Public }

func (n *name) isC() bool {
	extension, kind := path.Ext(n.home.path), n.ids[0].Kind
	return extension == ".c" || extension == ".h" && kind != "class" && kind != "method"
}

// isTitle reports whether the name's file is named after it.
func (n *name) isTitle() bool { return keyOf(phraseOf(n.parts)) == keyOf(phraseOf(n.home.parts)) }

func byMass(a, b *name) int {
	return cmp.Or(cmp.Compare(b.mass, a.mass), strings.Compare(a.text, b.text))
}

func within(file, place string) bool { return file == place || strings.HasPrefix(file, place+"/") }

func readCode(ctx context.Context, root string, progress anchors.Progress) (*code, error) {
	inventory, err := anchors.Mine(root, progress)
	if err != nil {
		return nil, err
	}
	sources, err := usage.OnDisk(root)
	if err != nil {
		return nil, err
	}
	c := &code{root: root, inventory: inventory, sources: sources}
	c.collect()
	c.manual, err = readManual(root)
	if err != nil {
		return nil, err
	}
	c.dropBrands()
	c.counts = sources.Count(slices.Collect(maps.Keys(c.byText)))
	c.weigh()
	err = c.readHistory(ctx)
	c.tieFiles()
	return c, err
}

// collect finds the public names, and the private types that implement something.
func (c *code) collect() {
	c.byPath, c.byText = map[string]*file{}, map[string]*name{}
	aside := map[string]bool{}
	for _, id := range c.inventory.Identifiers {
		if _, known := aside[id.File]; !known {
			aside[id.File] = usage.SidePlace(id.File) != ""
		}
		isHidden := !id.Public && len(id.Implements) == 0 || id.Name[0] == '_'
		if isHidden || aside[id.File] || !id.IsOurs() || !kgbuild.ValidTerm(id.Name) {
			continue
		}
		if c.byPath[id.File] == nil {
			f := &file{path: id.File, number: len(c.files), title: titleOf(id.File)}
			f.parts = split(f.title)
			c.byPath[id.File], c.files = f, append(c.files, f)
		}
		if c.byText[id.Name] == nil {
			c.byText[id.Name] = &name{text: id.Name, parts: split(id.Name)}
		}
		n := c.byText[id.Name]
		n.ids = append(n.ids, id)
	}
	for _, text := range slices.Sorted(maps.Keys(c.byText)) {
		n := c.byText[text]
		slices.SortStableFunc(n.ids, func(a, b anchors.Identifier) int { return c.rank(n, a) - c.rank(n, b) })
		if n.isType() {
			n.ids = slices.DeleteFunc(n.ids, func(id anchors.Identifier) bool { return !id.IsType() })
		}
		n.home = c.byPath[n.ids[0].File]
		if n.ids[0].IsDefinition() && len(n.parts) > 0 {
			c.names = append(c.names, n)
		} else {
			delete(c.byText, text)
		}
	}
}

func titleOf(file string) string {
	title := strings.TrimSuffix(strings.TrimSuffix(path.Base(file), path.Ext(file)), ".d")
	if slices.Contains([]string{"index", "mod", "__init__", "init"}, title) && strings.Contains(file, "/") {
		return path.Base(path.Dir(file))
	}
	return title
}

// rank orders a name's definitions: public types, private ones, what a type implements, functions and
// methods. Of each sort, one in a file that is named after it comes first.
func (c *code) rank(n *name, id anchors.Identifier) int {
	rank := 0
	switch {
	case id.Kind == "method":
		rank = 8
	case !id.IsType():
		rank = 6
	case !id.IsDefinition():
		rank = 4
	case !id.Public:
		rank = 2
	}
	if keyOf(phraseOf(n.parts)) != keyOf(phraseOf(c.byPath[id.File].parts)) {
		rank++
	}
	return rank
}

// dropBrands takes the project's name off the front of names and files, and likewise any prefix that a
// large share of the types or functions have.
func (c *code) dropBrands() {
	const share, fewest = 0.25, 30
	c.brands = projectNames(c.root, c.manual)
	maps.Copy(c.brands, c.outerFolders())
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
		n.parts = c.unbranded(n.parts)
	}
	for _, f := range c.files {
		f.parts = c.unbranded(f.parts)
		f.subject = withoutRole(f.parts)
	}
}

// outerFolders returns the keys of the folders that hold most of a sizeable project, as com/acme/shop does.
func (c *code) outerFolders() map[string]bool {
	const fewest = 20
	held, outer := map[string]int{}, map[string]bool{}
	for _, f := range c.files {
		for dir := path.Dir(f.path); dir != "."; dir = path.Dir(dir) {
			held[dir]++
		}
	}
	for dir, files := range held {
		key := keyOfText(path.Base(dir))
		if files >= fewest && 4*files >= 3*len(c.files) && !isFiller(key) {
			outer[key] = true
		}
	}
	return outer
}

func (c *code) unbranded(parts []part) []part {
	if len(parts) > 1 && c.brands[parts[0].word] {
		return parts[1:]
	}
	return parts
}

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
	if n.isPrivate() || n.ids[0].Kind == "constant" || !n.isType() && slices.Contains(accessors, n.parts[0].word) {
		weight /= 2
	}
	return weight
}

// isVague reports whether a search for the name would as likely mean something else.
func (c *code) isVague(n *name) bool {
	key, phrase := thesaurus.Key(n.text), phraseOf(n.parts)
	isOneWord := len(split(n.text)) == 1
	switch {
	case c.brands[keyOf(phrase)], len(key) <= 2:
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
