package codemap

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/terraphim/tkg/anchors"
	"github.com/terraphim/tkg/internal/code/lang"
	"github.com/terraphim/tkg/internal/text/words"
)

// resolver says which definition a name in a file means. It has no types to go by, only names and
// paths, so where those leave a doubt it says none: a false link misleads more than a missing one.
type resolver struct {
	byName   map[string]*namesakes
	numbered []*definition
	// goPackages names the package in each folder.
	goPackages map[string]string
}

// namesakes are the definitions of one name.
type namesakes struct {
	all []*definition
	// A method of one word counts only in its own file, since a large project has thousands called new.
	// Those are in byFile, and the rest in everywhere.
	everywhere []*definition
	byFile     map[string][]*definition
}

func (n *namesakes) add(d *definition) {
	n.all = append(n.all, d)
	if !d.method || !d.common {
		n.everywhere = append(n.everywhere, d)
		return
	}
	if n.byFile == nil {
		n.byFile = map[string][]*definition{}
	}
	n.byFile[d.File] = append(n.byFile[d.File], d)
}

// inReachOf takes a nil receiver for a name that nothing defines.
func (n *namesakes) inReachOf(file string) []*definition {
	if n == nil {
		return nil
	}
	if local := n.byFile[file]; len(local) > 0 {
		return slices.Concat(n.everywhere, local)
	}
	return n.everywhere
}

type definition struct {
	*anchors.Identifier
	number int // in resolver.numbered
	// owner is the concept's name, or empty for a namesake that belongs to none.
	owner             string
	family, dir, stem string
	// folders are those of its file, and then the file's stem.
	folders []string
	// common marks a name of one word, which a library or a variable is likely to have too.
	common bool
	method bool
	users  fileCount
}

func (d *definition) overloads(other *definition) bool {
	return d.File == other.File && d.Kind == other.Kind && d.Kind == lang.Function.String()
}

func emptyResolver() *resolver {
	return &resolver{byName: map[string]*namesakes{}, goPackages: map[string]string{}}
}

func newResolver(graph graph, f *facts) *resolver {
	r := emptyResolver()
	nameOf := map[string]string{}
	for _, concept := range graph.concepts {
		nameOf[concept.Stem] = concept.Name()
	}
	for i := range f.definitions {
		switch id := &f.definitions[i]; {
		case !id.IsDefinition():
		case id.IsOurs():
			r.add(id, nameOf[id.Concept])
		default:
			r.add(id, "")
		}
	}
	for _, reading := range f.readings {
		if reading.goPackage != "" {
			r.goPackages[path.Dir(reading.path)] = reading.goPackage
		}
	}
	return r
}

func (r *resolver) add(id *anchors.Identifier, owner string) {
	d := &definition{Identifier: id, number: len(r.numbered), owner: owner, family: familyOf(id.File)}
	r.numbered = append(r.numbered, d)
	d.dir, d.stem = path.Dir(id.File), stemOf(id.File)
	d.folders = foldersOf(d.dir + "/" + d.stem)
	d.common = len(words.Split(id.Name)) < 2
	d.method = id.Kind == lang.Method.String()
	if r.byName[id.Name] == nil {
		r.byName[id.Name] = &namesakes{}
	}
	r.byName[id.Name].add(d)
}

// familyOf names the languages whose files can use each other's definitions.
func familyOf(file string) string {
	switch name := lang.LanguageOf(file).Name; name {
	case "ts", "js", "svelte", "astro":
		return "js"
	case "c", "cpp", "cuda":
		return "c"
	case "java", "kotlin", "scala":
		return "jvm"
	default:
		return name
	}
}

// scope is a resolver inside one file.
type scope struct {
	*resolver
	file, dir, family string
	// importedFrom holds the qualifier with which each name was imported.
	importedFrom map[string]string
}

func (r *resolver) inFile(file string, notes []note) scope {
	s := scope{resolver: r, file: file, dir: path.Dir(file), family: familyOf(file)}
	for _, n := range notes {
		if n.kind == imported {
			if s.importedFrom == nil {
				s.importedFrom = map[string]string{}
			}
			s.importedFrom[n.name] = n.qualifier
		}
	}
	return s
}

// target returns the definition of a concept's that a note means, or nil.
func (s scope) target(n note) *definition {
	module := cmp.Or(n.qualifier, s.importedFrom[n.name])
	var folders []string
	if module != "" {
		folders = foldersOf(module)
	}
	return s.nearest(n.name, module, func(d *definition) bool { return s.mayMean(n, folders, d) })
}

// owner returns the concept of the innermost definition that has one, among those in a dotted chain.
func (s scope) owner(chain string) string {
	names := strings.Split(chain, ".")
	for i, name := range slices.Backward(names) {
		// A method may be defined apart from its type, which leads the chain.
		isReceiver := i == 0 && len(names) > 1 || s.family == "rust"
		found := s.nearest(name, "", func(d *definition) bool {
			return d.File == s.file || isReceiver && d.IsType() && s.canExtend(d)
		})
		if found != nil {
			return found.owner
		}
	}
	return ""
}

// canExtend reports whether the file can define methods of a type from another.
func (s scope) canExtend(d *definition) bool {
	if s.family == "go" {
		return d.dir == s.dir
	}
	return s.family == "rust" || s.family == "c"
}

// nearest picks one of the definitions of a name that fit: that in the file or folder which module ends in,
// or else that whose path shares most with the file's.
func (s scope) nearest(name, module string, fits func(*definition) bool) *definition {
	const named = 1 << 10
	module = module[strings.LastIndexByte(module, '/')+1:]
	var best *definition
	bestScore, tied := -1, false
	for _, d := range s.byName[name].inReachOf(s.file) {
		if d.family != s.family || d.Test && d.File != s.file || !fits(d) {
			continue
		}
		score := sharedDepth(s.file, d.File)
		if strings.EqualFold(module, d.stem) || strings.EqualFold(module, path.Base(d.dir)) {
			score += named
		}
		switch {
		case score > bestScore:
			best, bestScore, tied = d, score, false
		case score == bestScore && d.owner != best.owner:
			tied = true
		}
	}
	if best == nil || tied || best.owner == "" {
		return nil
	}
	return best
}

// sharedDepth counts the leading folders that two paths share, and one more if they are the same.
func sharedDepth(a, b string) int {
	if a == b {
		return strings.Count(a, "/") + 1
	}
	same := 0
	for same < min(len(a), len(b)) && a[same] == b[same] {
		same++
	}
	return strings.Count(a[:same], "/")
}

// mayMean takes the folders of the note's qualifier, or else of the module that its name is imported from.
func (s scope) mayMean(n note, module []string, d *definition) bool {
	switch {
	case d.method:
		return !d.common || n.kind == called
	case s.family == "go" && n.qualifier == "":
		return d.dir == s.dir
	case s.family == "go":
		return n.qualifier == s.goPackages[d.dir] || n.qualifier == path.Base(d.dir)
	case !d.common:
		return true
	case n.kind == mentioned && !d.IsType() && unicode.IsLower(rune(d.Name[0])):
		return false
	case n.qualifier != "":
		return leadsTo(module, d.folders)
	}
	if from, isImported := s.importedFrom[n.name]; isImported {
		return from == "" || leadsTo(module, d.folders)
	}
	// Where a name from afar must be imported, one that is not is the language's own, as Result or Map is.
	return d.dir == s.dir || !slices.Contains([]string{"rust", "js", "py"}, s.family)
}

// foldersOf splits a path or a module's name into parts that compare alike in both.
func foldersOf(name string) []string {
	return strings.Split(strings.ToLower(strings.ReplaceAll(name, "-", "_")), "/")
}

// leadsTo reports whether a module could be where a definition's folders are.
func leadsTo(module, folders []string) bool {
	switch module[0] {
	case "crate", "super", "self", "this", "static", ".", "..", "@", "~", "$lib":
		return true
	}
	return slices.ContainsFunc(module, func(part string) bool { return slices.Contains(folders, part) })
}

// fileCount counts distinct files, which must be added one after another.
type fileCount struct {
	n    int
	last string
}

func (c *fileCount) add(file string) {
	if file != c.last {
		c.n++
		c.last = file
	}
}
