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
	byName map[string][]*definition
	// inReach has the same by name and file. The file is empty but for a method of one word, which counts only in
	// its own: a large project has thousands called new.
	inReach map[[2]string][]*definition
	// goPackages names the package in each folder.
	goPackages map[string]string
}

type definition struct {
	*anchors.Identifier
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
	return &resolver{map[string][]*definition{}, map[[2]string][]*definition{}, map[string]string{}}
}

func newResolver(graph graph, f facts) *resolver {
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
	d := &definition{Identifier: id, owner: owner, family: familyOf(id.File)}
	d.dir, d.stem = path.Dir(id.File), stemOf(id.File)
	d.folders = foldersOf(d.dir + "/" + d.stem)
	d.common = len(words.Split(id.Name)) < 2
	d.method = id.Kind == lang.Method.String()
	r.byName[id.Name] = append(r.byName[id.Name], d)
	key := [2]string{id.Name, ""}
	if d.method && d.common {
		key[1] = id.File
	}
	r.inReach[key] = append(r.inReach[key], d)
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

func (r *resolver) inFile(reading reading) scope {
	s := scope{resolver: r, file: reading.path, dir: path.Dir(reading.path), family: familyOf(reading.path)}
	for _, n := range reading.notes {
		if n.kind == imported {
			if s.importedFrom == nil {
				s.importedFrom = map[string]string{}
			}
			s.importedFrom[n.name] = n.qualifier
		}
	}
	return s
}

// resolvedUse is a note that means a concept's definition. owner is the concept of the code around it, if any.
type resolvedUse struct {
	*note
	target *definition
	owner  string
}

// resolve returns the uses in a file of code. It changes nothing, so files can be resolved at once.
func (r *resolver) resolve(reading reading) (uses []resolvedUse) {
	scope := r.inFile(reading)
	targets := map[note]*definition{}
	in, owner := "", ""
	for i, n := range reading.notes {
		use := note{name: n.name, qualifier: n.qualifier, kind: n.kind}
		target, resolved := targets[use]
		if !resolved {
			target = scope.target(use)
			targets[use] = target
		}
		if target == nil {
			continue
		}
		if n.in != in {
			in, owner = n.in, scope.owner(n.in)
		}
		uses = append(uses, resolvedUse{&reading.notes[i], target, owner})
	}
	return uses
}

// target returns the definition of a concept's that a note means, or nil.
func (s scope) target(n note) *definition {
	module := cmp.Or(n.qualifier, s.importedFrom[n.name])
	folders := foldersOf(module)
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
	namesakes := s.inReach[[2]string{name, ""}]
	if local := s.inReach[[2]string{name, s.file}]; len(local) > 0 {
		namesakes = slices.Concat(namesakes, local)
	}
	for _, d := range namesakes {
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
