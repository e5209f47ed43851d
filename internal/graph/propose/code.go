package propose

import (
	"cmp"
	"context"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/terraphim/tkg/anchors"
	"github.com/terraphim/tkg/internal/graph/usage"
	"github.com/terraphim/tkg/internal/sys/worktree"
	"github.com/terraphim/tkg/internal/text/words"
	"github.com/terraphim/tkg/kgbuild"
)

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
	// types counts the names that are types.
	types int
	// takesPrivate is set if the project exports so little that its private names must stand for it.
	takesPrivate bool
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
	// isDetail is set if it is private, in a project that makes its main types public.
	isDetail bool
	// mass is its share of its file's size. It is 0 if the name would make a poor anchor.
	mass float64
	// topic is the one that has claimed it.
	topic *topic
}

func (n *name) isType() bool    { return n.ids[0].IsType() }
func (n *name) isMethod() bool  { return n.ids[0].Kind == "method" }
func (n *name) isPrivate() bool { return !n.ids[0].Public }

func (n *name) isOneWord() bool { return len(words.Split(n.text)) == 1 }

// isPrivateWord is true of Go's hit and match, which no search for those words is meant to find.
func (n *name) isPrivateWord() bool {
	return n.isPrivate() && n.isOneWord() && n.text == words.Fold(n.text)
}

func (n *name) isC() bool {
	extension, kind := path.Ext(n.home.path), n.ids[0].Kind
	return extension == ".c" || extension == ".h" && kind != "class" && kind != "method"
}

// isTitle reports whether the name's file is named after it.
func (n *name) isTitle() bool { return keyOf(phraseOf(n.parts)) == keyOf(phraseOf(n.home.parts)) }

func byMass(a, b *name) int {
	return cmp.Or(cmp.Compare(b.mass, a.mass), strings.Compare(a.text, b.text))
}

func readCode(ctx context.Context, root string, progress anchors.Progress) (*code, error) {
	c := &code{root: root}
	var log []worktree.Commit
	var errs [4]error
	var reading sync.WaitGroup
	reading.Go(func() { log, errs[0] = worktree.Log(ctx, root, nil) })
	c.sources, errs[1] = usage.OnDisk(root) // alone, so that the others find git's list of files cached
	reading.Go(func() { c.manual, errs[2] = readManual(root) })
	c.inventory, errs[3] = anchors.Mine(root, progress)
	reading.Wait()
	if err := cmp.Or(errs[:]...); err != nil {
		return nil, err
	}
	c.collect()
	c.dropBrands()
	c.counts = c.sources.Count(slices.AppendSeq(equivalentWords(), maps.Keys(c.byText)))
	c.weigh()
	c.noteHistory(log)
	c.tieFiles()
	return c, nil
}

// workingIdentifiers returns those of the working code that could be terms.
func workingIdentifiers(inventory *anchors.Inventory) []anchors.Identifier {
	var working []anchors.Identifier
	aside := map[string]bool{}
	for _, id := range inventory.Identifiers {
		if _, known := aside[id.File]; !known {
			aside[id.File] = usage.SidePlace(id.File) != ""
		}
		if !aside[id.File] && id.IsOurs() && id.Name[0] != '_' && kgbuild.ValidTerm(id.Name) {
			working = append(working, id)
		}
	}
	return working
}

// exportsLittle is true of a program such as one Go package, which need not make even its main types public.
// Even a library that hides much has about a quarter public.
func exportsLittle(ids []anchors.Identifier) bool {
	types := count(ids, anchors.Identifier.IsType)
	public := count(ids, func(id anchors.Identifier) bool { return id.IsType() && id.Public })
	return 8*public < types
}

// collect finds the public names and the private types that implement something, or else all names.
func (c *code) collect() {
	c.byPath, c.byText = map[string]*file{}, map[string]*name{}
	ids := workingIdentifiers(c.inventory)
	c.takesPrivate = exportsLittle(ids)
	for _, id := range ids {
		if !id.Public && len(id.Implements) == 0 && !c.takesPrivate {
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
		n.isDetail = n.isPrivate() && !c.takesPrivate
		if n.ids[0].IsDefinition() && len(n.parts) > 0 {
			c.names = append(c.names, n)
		} else {
			delete(c.byText, text)
		}
	}
	c.types = count(c.names, (*name).isType)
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
