package anchors

import (
	"cmp"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/terraphim/tkg/internal/code/lang"
	"github.com/terraphim/tkg/internal/code/symbols"
	"github.com/terraphim/tkg/internal/sys/safefile"
	"github.com/terraphim/tkg/internal/sys/worktree"
	"github.com/terraphim/tkg/internal/text/words"
	"github.com/terraphim/tkg/kgbuild"
	"github.com/terraphim/tkg/thesaurus"
)

// Identifier is one definition in the code.
type Identifier struct {
	Name string `json:"name"`
	// Kind is a word that anchors-of:: takes, such as "struct", or "impl" where a file says what a type
	// implements without defining the type.
	Kind string `json:"kind"`
	// File is slash-separated and relative to the project.
	File   string `json:"file"`
	Line   int    `json:"line"`
	Public bool   `json:"public"`
	// Concept is the stem of the concept that it goes to, once Assign has run. It is empty if no rule takes it.
	Concept string `json:"concept"`
	// Implements names what a type implements, extends, embeds or derives. For Go that includes the
	// project's interfaces whose methods it has.
	Implements []string `json:"implements,omitempty"`
	Test       bool     `json:"test,omitempty"`
	Vendored   bool     `json:"vendored,omitempty"`
	Generated  bool     `json:"generated,omitempty"`
}

// IsType reports whether the identifier is neither a function nor a method.
func (id Identifier) IsType() bool { return lang.KindNamed(id.Kind).IsType() }

// IsDefinition is false for an impl, which only mentions its type.
func (id Identifier) IsDefinition() bool { return id.Kind != lang.Impl.String() }

// IsOurs reports whether the identifier is outside test, vendored and generated code.
func (id Identifier) IsOurs() bool { return !id.Test && !id.Vendored && !id.Generated }

// Inventory is every identifier of a project.
type Inventory struct {
	// Identifiers are sorted by file and line.
	Identifiers []Identifier
	// Files counts the source files, and Unread says which of them could not be mined.
	Files  int
	Unread []*kgbuild.Fault
	// Absent counts the files that a partial clone has not fetched.
	Absent int
	// Broken says where a syntax error hid a definition, once for each file of the project's own code.
	Broken []*kgbuild.Fault
	// Unmined counts, by language, the source files in languages that cannot be mined.
	Unmined map[string]int

	root string
}

// Mine returns the identifiers of the work tree at the absolute path root, which needs no graph and
// no git. Only files that changed since the last call are parsed. progress may be nil.
func Mine(root string, progress Progress) (*Inventory, error) {
	if !safefile.Exists(tablePath(root, "symbols")) {
		go prepareLikelyQuery(root)
	}
	c, err := codeOnDisk(root, func(string) bool { return true })
	if err != nil {
		return nil, err
	}
	defer c.close()
	c.progress = progress
	return c.inventory(), nil
}

// prepareLikelyQuery compiles the query of the first source file that it finds. Done while git lists the
// files, that saves a small project's first run a tenth.
func prepareLikelyQuery(root string) {
	const mostVisits = 100
	visits := 0
	_ = fs.WalkDir(os.DirFS(root), ".", func(path string, entry fs.DirEntry, err error) error {
		visits++
		switch {
		case err != nil || visits > mostVisits:
			return fs.SkipAll
		case entry.IsDir() && path != "." && strings.HasPrefix(entry.Name(), "."):
			return fs.SkipDir
		case symbols.Reads(path):
			symbols.Prepare(path)
			return fs.SkipAll
		}
		return nil
	})
}

// MineCommit is Mine for what a commit holds under root. Doc does not work on its result.
func MineCommit(root string, commit *worktree.Index) *Inventory {
	c := stagedCode(root, commit, commit.Objects())
	defer c.close()
	paths := make([]string, len(commit.Entries))
	for i, entry := range commit.Entries {
		paths[i] = entry.Path
	}
	c.unmined = lang.Unmined(paths)
	return c.inventory()
}

// MineFiles is Mine for a few files, by their sorted paths from root. It parses them all, which is quicker
// than loading a large project's cache. A Go type implements only the interfaces that are among them.
func MineFiles(root string, paths []string) *Inventory {
	c := &code{root: root, total: math.MaxInt}
	for _, path := range paths {
		if symbols.Reads(path) {
			c.files = append(c.files, source{path: path})
		}
	}
	return c.inventory()
}

func (c *code) inventory() *Inventory {
	files := make([]symbols.File, len(c.files))
	inventory := &Inventory{root: c.root, Files: len(c.files), Unmined: c.unmined}
	inventory.Unread, inventory.Absent = faultsOf(c.mine(c.files, func(i int, m symbols.File) { files[i] = m }))
	places, total := make([]place, len(files)), 0
	var goTypes []goType
	for i, m := range files {
		places[i], total = placeOf(c.files[i].path, m.Generated), total+len(m.Symbols)
		for j := range m.Symbols {
			if len(m.Symbols[j].Methods) > 0 {
				goTypes = append(goTypes, goType{&m.Symbols[j], places[i]})
			}
		}
	}
	linkMethodSets(goTypes)
	inventory.Identifiers = make([]Identifier, 0, total)
	for i, m := range files {
		purpose := places[i].purpose
		if m.HiddenAt > 0 && purpose == 0 {
			inventory.Broken = append(inventory.Broken, &kgbuild.Fault{
				Path: c.files[i].path, Line: m.HiddenAt, Problem: "a syntax error hides a definition here",
				Remedy: "mend it, or if the code is valid, write the name as a synonym",
			})
		}
		for _, s := range m.Symbols {
			inventory.Identifiers = append(inventory.Identifiers, Identifier{
				Name: s.Name, Kind: s.Kind.String(), File: c.files[i].path, Line: s.Line,
				Public: s.Public, Implements: s.Implements,
				Test:      s.Test || purpose&lang.Test != 0,
				Vendored:  purpose&lang.Vendored != 0,
				Generated: purpose&lang.Generated != 0,
			})
		}
	}
	return inventory
}

// Doc returns the identifier's doc comment or docstring without its comment marks, or "". It reads the file.
func (v *Inventory) Doc(id Identifier) string {
	source, _ := safefile.ReadText(filepath.Join(v.root, id.File), symbols.MaxSize)
	return symbols.Doc(id.File, string(source), id.Line)
}

// RuleStats is how one concept's rule fares.
type RuleStats struct {
	// Patterns goes with the rule's Names, and counts the distinct names that each matches once the
	// rest of the rule has narrowed it. An exclusion counts 0.
	Patterns []int
	// Matched counts the distinct names that the rule matches, and Taken those that it wins.
	Matched, Taken int
}

// Assign sets the Concept of every identifier as a refresh would, and returns a RuleStats for each
// concept with a rule, by its Path. The concepts need not be on disk. With a nil lock, every
// synonym counts as a person's.
func (v *Inventory) Assign(concepts []*kgbuild.Concept, lock Lock) map[string]RuleStats {
	ruled, list := withRules(concepts)
	r, won := newRules(list), winners{}
	stats := make([]RuleStats, len(ruled))
	for i, concept := range ruled {
		stats[i].Patterns = make([]int, len(concept.Rule.Names))
	}
	type match struct {
		name           string
		rule, position int
	}
	seen := map[match]bool{}
	count := func(m match, counter *int) {
		if !seen[m] {
			seen[m] = true
			*counter++
		}
	}
	var taken []*Identifier
	for i := range v.Identifiers {
		id := &v.Identifiers[i]
		id.Concept = ""
		s, at := id.symbol()
		r.matching(&s, at, func(p pattern) {
			count(match{id.Name, p.rule, p.position}, &stats[p.rule].Patterns[p.position])
			count(match{id.Name, p.rule, -1}, &stats[p.rule].Matched)
			won.add(claim{id.Name, p.rule, p.strength})
			taken = append(taken, id)
		})
	}
	theirs := newOwnership(concepts, lock).theirs
	home := func(key string) *kgbuild.Concept { return cmp.Or(theirs[key], ruled[won[key].rule]) }
	for _, id := range taken {
		id.Concept = home(thesaurus.Key(id.Name)).Stem
	}
	for key, winner := range won {
		if home(key) == ruled[winner.rule] {
			stats[winner.rule].Taken++
		}
	}
	byPath := make(map[string]RuleStats, len(stats))
	for i, concept := range ruled {
		byPath[concept.Path] = stats[i]
	}
	return byPath
}

func (id Identifier) symbol() (symbols.Symbol, place) {
	at := place{path: id.File}
	if id.Vendored {
		at.purpose |= lang.Vendored
	}
	if id.Generated {
		at.purpose |= lang.Generated
	}
	kind := lang.KindNamed(id.Kind)
	return symbols.Symbol{Name: id.Name, Kind: kind, Public: id.Public, Test: id.Test, Implements: id.Implements}, at
}

// Definitions returns where the concept's terms are defined, whether a rule or a person put them
// there, outside test, vendored and generated code. Types are found in any case. A function must
// be spelled as the term is, and in more than one word: "run" is prose more often than not.
func (v *Inventory) Definitions(concept *kgbuild.Concept) []Identifier {
	terms := kgbuild.Texts(concept.Claims())
	keys := keySet(terms)
	slices.Sort(terms)
	var found []Identifier
	for _, id := range v.Identifiers {
		if !id.IsDefinition() || !id.IsOurs() {
			continue
		}
		_, spelled := slices.BinarySearch(terms, id.Name)
		if id.IsType() && keys[thesaurus.Key(id.Name)] || spelled && len(words.Split(id.Name)) > 1 {
			found = append(found, id)
		}
	}
	return found
}
