package guard

import (
	"slices"
	"strings"
)

// findValued are the tests and actions of find that take one argument, other than those on names.
var findValued = []string{
	"-type", "-xtype", "-mtime", "-atime", "-ctime", "-mmin", "-amin", "-cmin", "-newer", "-newermt", "-size",
	"-user", "-group", "-uid", "-gid", "-perm", "-links", "-inum", "-regex", "-iregex", "-regextype", "-lname",
	"-samefile", "-fstype", "-maxdepth", "-mindepth", "-printf", "-fprint", "-fprint0", "-fls",
}

// finder follows find's expression. It stands for the files that are found by globs such as
// ./**/*.pyc, which the path checks can weigh.
type finder struct {
	w       *walker
	at      site
	roots   []string
	rest    []string
	depth   string // "/**/", or "/" under -maxdepth 1
	acted   bool
	printed []string
}

// names are the globs of which a found file matches one. Nil stands for every file.
type names []string

// nothing is the names of files whose loss costs nothing.
func nothing() names { return names{} }

func (w *walker) find(words []string, at site) string {
	for len(words) > 0 && oneOf(words[0], "-H", "-L", "-P", "-E", "-x", "-s", "-d") {
		words = words[1:]
	}
	f := finder{w: w, at: at, depth: "/**/"}
	for len(words) > 0 && !strings.HasPrefix(words[0], "-") && words[0] != "(" && words[0] != "!" {
		f.roots, words = append(f.roots, words[0]), words[1:]
	}
	if len(f.roots) == 0 {
		f.roots = []string{"."}
	}
	if at := slices.Index(words, "-maxdepth"); at >= 0 && at+1 < len(words) && words[at+1] == "1" {
		f.depth = "/"
	}
	f.rest = words
	found := f.expression(nil, 0)
	for len(f.rest) > 0 { // after a stray ")"
		f.expression(nil, 0)
	}
	if !f.acted {
		f.printed = f.paths(found)
	}
	return strings.Join(f.printed, "\n") + "\n"
}

func (f *finder) next() (word string) {
	if len(f.rest) > 0 {
		word, f.rest = f.rest[0], f.rest[1:]
	}
	return word
}

// expression reads up to a closing parenthesis. It is given the names of the files that reach it,
// and returns those of the files that pass.
func (f *finder) expression(reaching names, nesting int) names {
	passing, current, negated := nothing(), reaching, false
	endBranch := func() {
		if passing != nil && current != nil {
			passing = append(passing, current...)
		} else {
			passing = nil
		}
		current = reaching
	}
	for len(f.rest) > 0 {
		word, narrowed := f.next(), current
		switch word {
		case ")":
			endBranch()
			return passing
		case "-o", "-or", ",":
			endBranch()
			continue
		case "!", "-not":
			negated = !negated
			continue
		case "(":
			if nesting < maxDepth {
				narrowed = f.expression(current, nesting+1)
			}
		case "-name", "-iname":
			narrowed = names{f.next()}
		case "-path", "-ipath", "-wholename":
			narrowed = names{strings.TrimPrefix(strings.TrimPrefix(f.next(), "*/"), "./")}
		case "-empty":
			narrowed = nothing()
		default:
			f.action(word, current)
		}
		if !negated && (current == nil || narrowed != nil && len(narrowed) == 0) {
			current = narrowed
		}
		negated = false
	}
	endBranch()
	return passing
}

func (f *finder) action(word string, found names) {
	switch word {
	case "-delete":
		if paths := f.paths(found); len(paths) > 0 {
			f.w.consult(append([]string{"rm", "-r", "--"}, paths...), f.at)
		}
	case "-print", "-print0":
		f.printed = append(f.printed, f.paths(found)...)
	case "-exec", "-execdir", "-ok", "-okdir":
		end := slices.IndexFunc(f.rest, func(word string) bool { return word == ";" || word == "+" })
		if end < 0 {
			end = len(f.rest)
		}
		paths := f.paths(found)
		if len(paths) == 0 {
			paths = []string{""}
		}
		f.w.runEach(f.rest[:end], "{}", paths, f.at)
		f.rest = f.rest[min(end+1, len(f.rest)):]
		f.printed = append(f.printed, unknown)
	default:
		if oneOf(word, findValued...) {
			f.next()
		}
		return
	}
	f.acted = true
}

func (f *finder) paths(found names) (paths []string) {
	if found == nil {
		found = names{"*"}
	}
	for _, root := range f.roots {
		for _, name := range found {
			f.w.expanded += wordCost + len(root) + len(name)
			if f.w.exhausted(f.at.scope) {
				return paths
			}
			// The root is never empty here: find would refuse it.
			paths = append(paths, strings.TrimSuffix(notEmpty(root), "/")+f.depth+name)
		}
	}
	return paths
}
