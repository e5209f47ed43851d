package symbols

import (
	"bytes"
	"slices"
	"strings"
)

// attributes is what a run of Rust attributes says about the item after it.
type attributes struct {
	next    int // where that item starts
	test    bool
	derives []span
}

// add takes a lexer that is at the attribute.
func (a *attributes) add(l lexer, attribute span) {
	*a = a.before(attribute.start)
	if l.hasAt(attribute.start, "#[derive") {
		start := attribute.start + bytes.IndexAny(l.text(attribute), `("`) + 1
		for item := range bytes.SplitSeq(l.source[start:attribute.end], []byte{','}) {
			name := bareName(l.source, span{start, start + len(bytes.TrimRight(item, ")]\" \t\r\n"))})
			if name.end > 0 {
				a.derives = append(a.derives, name)
			}
			start += len(item) + 1
		}
	}
	a.test = a.test || marksTest(l.text(attribute))
	l.at = attribute.end
	a.next = l.next().start
}

// before returns the attributes of the item that starts at the offset.
func (a *attributes) before(start int) attributes {
	if a.next != start {
		return attributes{}
	}
	return *a
}

// marksTest knows #[test], #[tokio::test(...)], #[cfg(test)] and #[cfg(all(test, ...))].
func marksTest(attribute []byte) bool {
	if !bytes.Contains(attribute, []byte("test")) {
		return false
	}
	text := strings.Join(strings.Fields(string(attribute)), "")
	path, arguments, _ := strings.Cut(strings.Trim(text, "#[]"), "(")
	if path != "cfg" {
		return path == "test" || strings.HasSuffix(path, "::test")
	}
	all, isAll := strings.CutPrefix(arguments, "all(")
	if nested := strings.IndexByte(all, '('); nested >= 0 {
		all = all[:nested]
	}
	return arguments == "test)" || isAll && slices.Contains(strings.Split(strings.TrimRight(all, ")"), ","), "test")
}

// mayDefine reports whether a macro call is worth parsing as items.
func mayDefine(call lexer) bool {
	for t := call.next(); t.start < t.end; t = call.next() {
		if declaresRustType(&call) || call.is(t, "fn") {
			return true
		}
	}
	return false
}

var rustTypes = []string{
	"Self", "bool", "char", "str", "u8", "u16", "u32", "u64", "u128", "usize", "i8", "i16", "i32", "i64", "i128",
	"isize", "f32", "f64", "String", "Vec", "VecDeque", "Box", "Rc", "Arc", "Weak", "Pin", "Cow", "Option", "Result",
	"Cell", "RefCell", "Mutex", "RwLock", "PhantomData", "HashMap", "HashSet", "BTreeMap", "BTreeSet", "Path",
	"PathBuf", "OsStr", "OsString", "Duration", "Infallible",
}

var swiftTypes = []string{
	"String", "Array", "Dictionary", "Set", "Optional", "Result", "Int", "Double", "Bool", "Error",
}

// isBuiltIn reports an impl for one of its own type parameters or for a standard type, neither
// of which is a name of the project's.
func isBuiltIn(grammar string, d *definition) bool {
	if _, generics, ok := bytes.Cut(d.head, []byte("impl<")); ok {
		for parameter := range bytes.SplitSeq(generics, []byte{','}) {
			if words := identifiers(parameter); len(words) > 0 && string(words[0]) == d.Name {
				return true
			}
		}
	}
	return grammar == "rust" && slices.Contains(rustTypes, d.Name) ||
		grammar == "swift" && slices.Contains(swiftTypes, d.Name)
}
