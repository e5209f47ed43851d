package symbols

import (
	"bytes"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/terraphim/tkg/internal/code/lang"
)

// cutCases hold literals and comments that a careless cut would take for code.
var cutCases = []struct{ path, source string }{
	{"a.rs", "fn a() { let _ = (b'{', '\\u{7d}', br##\"\"#}\"##, r#type); 'l: loop {} }\npub struct A<const N: usize = 1>;\n"},
	{"a.rs", "#![allow(x)]\nconst _: () = { impl T for A {} };\npub unsafe auto trait T {}\nextern \"C\" { pub fn f(); }\n"},
	{"a.rs", "#[cfg(all(test, unix))]\nmod t { mod u { #[test] fn a() {} } pub struct In; }\npub struct Out;\n#[test]\nfn b() {}\n"},
	{"a.js", "const r = /[/{]'/, t = `}${ {a: `${1}{`}.a }`, d = a / b / c\nexport function f() { return () => /}/ }\nexport class A { m() { class B {} } }\n"},
	{"a.tsx", "export function F() { return <p a={{b: 1}}>don't <br/></p> }\nexport class A<T extends { a: 1 }> { m() {} }\nexport namespace N { export function g() {} }\n"},
	{"a.js", "(function () { class Inner { m() { x } } module.exports = Inner })()\n"},
	{"a.ts", "import a from 'a'\nimport type B from 'b'; type C = B\nconst { d } = use(), e = () => 1\nconst f =\nwrap(() => 1)\nconst g = ref<A>(1)\nif (g) a()\nelse b()\nwatch(g, () => {\n})\nexport { g }\nexport const H = React.memo(I)\nconst J = class {}\nconst K = wrap<\n  A\n>(() => 1)\n"},
	{"a.ts", "export const a = computed(() => b(1, (c) => 2)), z = 1\nconst d = use(e => e, 1).f\nexport const g = use((h), () => 1)\nconst i = use((j: () => void) => `)`)\nconst k = use(l.m(n => n))\n"},
	{"a.js", "export const { a } = b\nfunction hidden() {}\nObject.assign(L.prototype, {})\nfunction L() {}\nL.run = () => 1\nconst m = 1\n  function n() {}\nuse(m)\n"},
	{"a.py", "class A:\n  async def m(self,\n):  # it's\n    s = \"\"\"\nclass No: '\n\"\"\" \\\n+ '('\n# out\n    return s\n  def n(): pass\ndef f():\n  class L: pass\n"},
	{"a.c", "#define M(x) do { \\\n x; /* \n{ */ }\nstruct a *f(void) { g('}'); }\nstatic struct a t[] = { {1}, {2} };\ntypedef struct { union u { int x; } y; } b;\n"},
	{"a.cpp", "extern \"C\" { int f() { return R\"x(\n})\")x\"; } }\ntemplate <class T> class A { public: void m() { struct L {}; } };\n"},
	{"a.go", "package a\nvar s = `{`\nfunc F() { _ = '}'; type L struct{ B } }\ntype I interface{ M() }\nfunc G() { x() }\n"},
	{"a.go", "package a\nfunc F() {\n\ttype (\n\t\tA int\n\t\tB = A\n\t)\n}\nfunc G() { x() }\n"},
	{"A.java", "public class A { String s = \"\"\"\n}\"\n\"\"\"; Object c = A.class; void m() { class L {} } public enum E { X } void n() { x(); } }\n"},
}

func outlineOf(t *testing.T, language lang.Language, source []byte) (description string, clean bool) {
	t.Helper()
	var miner Miner
	defer miner.Close()
	found, err := miner.parse(language, source, focus{}, nil, maxMacros)
	if err != nil {
		t.Fatal(err)
	}
	for _, s := range found.symbols() {
		description += fmt.Sprintln(s.Line, describe(s), s.Methods)
	}
	return description, len(found.errors) == 0
}

func TestCutChangesNoSymbol(t *testing.T) {
	for _, c := range cutCases {
		language := lang.LanguageOf(c.path)
		cut := cut(language, []byte(c.source), focus{})
		want, _ := outlineOf(t, language, []byte(c.source))
		if got, clean := outlineOf(t, language, cut); got != want || !clean || string(cut) == c.source {
			t.Errorf("%q was cut to %q\n got %s\nwant %s", c.source, cut, got, want)
		}
	}
}

func TestCutIsLinear(t *testing.T) {
	for _, piece := range []string{"/*", "'", "\"\\", "r#", "#[", "pub ", "{", "`${", "=/[", "fn a(", "impl ", "default ", "[=", "a +\n"} {
		source, start := []byte(strings.Repeat(piece, 300_000)), time.Now()
		for _, path := range []string{"a.rs", "a.js", "a.c", "a.py", "a.lua"} {
			cut(lang.LanguageOf(path), source, focus{})
		}
		if time.Since(start) > 5*time.Second {
			t.Errorf("a run of %q took %s", piece, time.Since(start))
		}
	}
}

func FuzzCut(f *testing.F) {
	for _, c := range cutCases {
		f.Add([]byte(c.source))
	}
	f.Fuzz(func(t *testing.T, source []byte) {
		for _, path := range []string{"a.rs", "a.js", "a.go", "a.java", "a.cpp", "a.py", "a.lua"} {
			cut := cut(lang.LanguageOf(path), source, focus{})
			if bytes.Count(cut, newline) != bytes.Count(source, newline) {
				t.Errorf("the cut of %s moved lines: %q", path, cut)
			}
		}
	})
}

func FuzzMine(f *testing.F) {
	for _, c := range cases {
		f.Add(c.path, c.source)
	}
	f.Fuzz(func(t *testing.T, path, source string) {
		var miner Miner
		defer miner.Close()
		file, _ := miner.Mine(path, []byte(source))
		lines := 1 + strings.Count(source, "\n") + strings.Count(source, "\r")
		for _, s := range file.Symbols {
			if s.Name == "" || s.Line < 1 || s.Line > lines || !strings.Contains(path+source, s.Name) {
				t.Errorf("%+v is not in the source", s)
			}
			Doc(path, source, s.Line)
		}
	})
}
