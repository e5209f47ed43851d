package symbols

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/terraphim/tkg/internal/code/lang"
)

// embeds starts an entry of Methods that names an embedded type.
const embeds = "+"

// GoType is a Go type, interface or impl that has Methods.
type GoType struct {
	*Symbol
	// Dir is its package's folder, with slashes.
	Dir string
	// Shared says that types in other packages can meet it. An interface in a test, for one, is not.
	Shared bool
}

type typeKey struct{ dir, name string }

// methodSets holds the methods of each type, whichever files of its package they are in.
type methodSets struct {
	declared map[typeKey][]string
	// dirs holds the folders that have each last name, which is how other packages refer to them.
	dirs map[string][]string
	// complete holds what of has returned, since a type's methods may be spread over many files.
	complete map[typeKey][]string
}

// LinkMethodSets adds to each type's Implements the interfaces whose methods it has, since a Go type does not say.
func LinkMethodSets(types []GoType) {
	sets := methodSets{
		declared: make(map[typeKey][]string, len(types)),
		dirs:     map[string][]string{},
		complete: make(map[typeKey][]string, len(types)),
	}
	for _, t := range types {
		key := typeKey{t.Dir, t.Name}
		sets.declared[key] = append(sets.declared[key], t.Methods...)
		if base := path.Base(t.Dir); !slices.Contains(sets.dirs[base], t.Dir) {
			sets.dirs[base] = append(sets.dirs[base], t.Dir)
		}
	}
	methods, havers := make([][]string, len(types)), map[string][]int{}
	for i, t := range types {
		methods[i] = sets.of(typeKey{t.Dir, t.Name})
		for _, method := range methods[i] {
			if t.Kind != lang.Interface {
				havers[methodName(method)] = append(havers[methodName(method)], i)
			}
		}
	}
	for i, contract := range types {
		if contract.Kind != lang.Interface || len(methods[i]) == 0 {
			continue
		}
		rarest := slices.MinFunc(methods[i], func(a, b string) int {
			return len(havers[methodName(a)]) - len(havers[methodName(b)])
		})
		isLocal := !contract.Shared || slices.ContainsFunc(methods[i], func(m string) bool {
			return !isCapitalised([]byte(m))
		})
		for _, j := range havers[methodName(rarest)] {
			if (!isLocal || types[j].Dir == contract.Dir) && hasAll(methods[j], methods[i]) {
				types[j].Implements = append(types[j].Implements, contract.Name)
			}
		}
	}
	for _, t := range types {
		slices.Sort(t.Implements)
		t.Implements = slices.Compact(t.Implements)
	}
}

// standardMethods are those of the interfaces of Go's library that are most often embedded.
var standardMethods = sync.OnceValue(func() map[string][]string {
	const read, write, closer = "Read([]byte)(int,error)", "Write([]byte)(int,error)", "Close()(error)"
	return map[string][]string{
		"error": {"Error()(string)"}, "fmt.Stringer": {"String()(string)"},
		"io.Reader": {read}, "io.Writer": {write}, "io.Closer": {closer}, "io.ReadWriter": {read, write},
		"io.ReadCloser": {read, closer}, "io.WriteCloser": {write, closer}, "io.ReadWriteCloser": {read, write, closer},
		"http.Handler": {"ServeHTTP(ResponseWriter,*Request)()"},
	}
})

// of returns a type's methods, and then those that the types it embeds bring under other names.
func (s methodSets) of(key typeKey) (methods []string) {
	const mostEmbedded = 64
	if known, found := s.complete[key]; found {
		return known
	}
	names := map[string]bool{}
	add := func(method string) {
		if !names[methodName(method)] {
			names[methodName(method)], methods = true, append(methods, method)
		}
	}
	queue := []typeKey{key}
	for i := 0; i < min(len(queue), mostEmbedded); i++ {
		for _, entry := range s.declared[queue[i]] {
			embedded, isEmbedded := strings.CutPrefix(entry, embeds)
			if !isEmbedded {
				add(entry)
				continue
			}
			inner, found := s.find(queue[i].dir, embedded)
			if !found {
				for _, method := range standardMethods()[embedded] {
					add(method)
				}
			} else if !slices.Contains(queue, inner) {
				queue = append(queue, inner)
			}
		}
	}
	s.complete[key] = methods
	return methods
}

// find returns the type that a package in dir means by a name such as T or pkg.T.
func (s methodSets) find(dir, name string) (key typeKey, found bool) {
	dirs := []string{dir}
	if pkg, bare, qualified := strings.Cut(name, "."); qualified {
		dirs, name = s.dirs[pkg], bare
	}
	for _, dir := range dirs {
		if key := (typeKey{dir, name}); s.declared[key] != nil {
			return key, true
		}
	}
	return typeKey{}, false
}

func methodName(method string) string { return method[:strings.IndexByte(method, '(')] }

var typeParameter = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\b[A-Z]\b`) })

// hasAll compares a method that has a type parameter, which may stand for anything, by its number of parameters.
func hasAll(methods, wanted []string) bool {
	return !slices.ContainsFunc(wanted, func(want string) bool {
		opening := want[:len(methodName(want))+1]
		at := slices.IndexFunc(methods, func(has string) bool { return strings.HasPrefix(has, opening) })
		if at < 0 || strings.Count(methods[at], ",") != strings.Count(want, ",") {
			return true
		}
		return methods[at] != want && !typeParameter().MatchString(want[len(opening):])
	})
}

// signature returns the types of a method's parameters and results, as in "([]byte)(int,error)".
func signature(parameters, result string) string {
	if !strings.HasPrefix(result, "(") {
		result = "(" + result + ")"
	}
	return typesOf(parameters) + typesOf(result)
}

// typesOf drops the names and packages from a list in round brackets.
func typesOf(list string) string {
	items := splitItems(strings.TrimSuffix(strings.TrimPrefix(list, "("), ")"))
	// Either every item has a name or none has. In "a, b int", a has the type of b.
	isNamed := slices.ContainsFunc(items, func(item string) bool { return afterName(item) != "" })
	next := ""
	for i, item := range slices.Backward(items) {
		if isNamed {
			item = cmp.Or(afterName(item), next)
		}
		items[i], next = bareType(item), item
	}
	return "(" + strings.Join(items, ",") + ")"
}

func splitItems(list string) []string {
	depth := 0
	items := strings.FieldsFunc(list, func(r rune) bool {
		depth += bracket(byte(min(r, 0x7f)))
		return r == ',' && depth == 0
	})
	for i, item := range items {
		items[i] = strings.TrimSpace(item)
	}
	return slices.DeleteFunc(items, func(item string) bool { return item == "" })
}

// afterName returns the type in "name Type", or "" if the item is only a name or a type.
func afterName(item string) string {
	name, rest, _ := strings.Cut(item, " ")
	if len(identifiers([]byte(name))) != 1 || strings.ContainsAny(name, "([*<.") ||
		slices.Contains([]string{"chan", "func", "struct", "interface"}, name) {
		return ""
	}
	return strings.TrimSpace(rest)
}

// bareType keeps nothing of a function's type, whose parameters may have names too.
func bareType(text string) string {
	text, _, _ = strings.Cut(text, "func(")
	var bare []byte
	for i := range len(text) {
		switch c := text[i]; {
		case c == '.' && wordStart(bare, len(bare)) < len(bare):
			bare = bare[:wordStart(bare, len(bare))]
		case c > ' ':
			bare = append(bare, c)
		}
	}
	return strings.ReplaceAll(string(bare), "interface{}", "any")
}
