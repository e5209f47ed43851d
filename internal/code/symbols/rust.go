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
	derives []string
}

func (a *attributes) add(source []byte, m match) {
	*a = a.before(m.start)
	lexer := rustLexer{source: source, at: m.end}
	a.next = lexer.next().start
	text := source[m.start:m.end]
	if bytes.HasPrefix(text, []byte("#[derive")) {
		for name := range bytes.SplitSeq(text[bytes.IndexAny(text, `("`)+1:], []byte{','}) {
			if name := bareName(bytes.TrimRight(name, ")]\" \t\r\n")); name != "" {
				a.derives = append(a.derives, name)
			}
		}
	}
	a.test = a.test || marksTest(text)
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
func mayDefine(call []byte) bool {
	for lexer := (rustLexer{source: call}); ; {
		switch t := lexer.next(); {
		case t.start == t.end:
			return false
		case lexer.declaresType(t) || string(call[t.start:t.end]) == "fn":
			return true
		}
	}
}

var rustBuiltIns = []string{
	"Self", "bool", "char", "str", "u8", "u16", "u32", "u64", "u128", "usize", "i8", "i16", "i32", "i64", "i128",
	"isize", "f32", "f64", "String", "Vec", "VecDeque", "Box", "Rc", "Arc", "Weak", "Pin", "Cow", "Option", "Result",
	"Cell", "RefCell", "Mutex", "RwLock", "PhantomData", "HashMap", "HashSet", "BTreeMap", "BTreeSet", "Path",
	"PathBuf", "OsStr", "OsString", "Duration", "Infallible",
}

// isRustBuiltIn reports an impl for one of its own type parameters or for a standard type, neither
// of which is a name of the project's.
func isRustBuiltIn(d *definition) bool {
	if _, generics, ok := bytes.Cut(d.head, []byte("impl<")); ok {
		for parameter := range bytes.SplitSeq(generics, []byte{','}) {
			if words := identifiers(parameter); len(words) > 0 && string(words[0]) == d.Name {
				return true
			}
		}
	}
	return slices.Contains(rustBuiltIns, d.Name)
}
