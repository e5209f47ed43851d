package symbols

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/terraphim/tkg/internal/text/words"
)

func referencesTo(t testing.TB, path, source string, names ...string) []Reference {
	t.Helper()
	var miner Miner
	defer miner.Close()
	found, err := miner.References(path, []byte(source), names...)
	if err != nil {
		t.Fatal(err)
	}
	return found
}

// Each case asks for the name that follows the path, and wants "line role in" for each reference.
var referenceCases = []struct{ path, name, source, want string }{
	{"a.go", "Run", "package a\n// Run runs.\nfunc (s *S) Run() { _ = \"Run()\" }\nfunc f() {\n\ts.Run()\n\tg(Run)\n\tRun[int](1)\n}\ntype I interface{ Run() }",
		"3 definition S, 5 call f, 6 use f, 7 call f, 9 definition I"},
	{"a.go", "Base", "package a\ntype A struct{ b.Base }\nvar _ Base = (*B)(nil)\nfunc f() { Base := 1 }", "2 implements A, 3 implements B, 4 use f"},
	{"a.rs", "Tool", "use a::{Tool, B};\n/// Tool.\npub trait Tool {}\nimpl<T> Tool for Wrap<T> {}\n#[derive(Debug, Tool)]\nstruct D;\nfn f(t: &dyn Tool) {}",
		"1 import, 3 definition, 4 implements Wrap, 5 implements D, 7 use f"},
	{"a.rs", "run", "impl A {\n fn run() {}\n fn go() { A::run(); a.run::<u8>();\n assert!(run(1), \"run\"); }\n}\nm! { impl B { fn f() { run() } } }",
		"2 definition A, 3 call A.go, 3 call A.go, 4 call A.go, 6 call B.f"},
	{"a.py", "run", "from a import run as go\nclass A:\n  def run(self):\n    '''run()'''\n    go()\n    f'{x.run()}'\n    return run",
		"1 import, 1 import, 3 definition A, 5 call A.run, 6 call A.run, 7 use A.run"},
	{"a.py", "Base", "class A(m.Base, metaclass=Base): pass\nBase()", "1 implements A, 1 use A, 2 call"},
	{"a.js", "Knob", "const { Knob } = require('a')\nclass A extends Knob { m() { new Knob() } }\nconst f = () => <Knob a={`Knob ${Knob}`}/>",
		"1 import, 2 implements A, 2 call A.m, 3 call f, 3 use f"},
	{"a.ts", "load", "import { load } from 'load'\ninterface I { load(): void }\nconst o = { async m() { await a?.load<T>() } }\nexport { load } from 'b'",
		"1 import, 2 definition I, 3 call o.m, 4 import"},
	{"a.ts", "B", "interface I extends B {\n  <T extends F | null>(f: T): T\n  <T extends F | null>(a: A, f: T): T\n  (a: A): D<B>\n}", "1 implements I, 4 use I"},
	{"a.tsx", "Knob", "function F() { return <a>http://x <Knob/></a> }", "1 call F"},
	{"A.java", "Task", "import a.Task;\nclass A implements Task {\n Task t = new Task();\n}", "1 import, 2 implements A, 3 use A.t, 3 call A.t"},
	{"a.c", "run", "#define GO(x) run(x) /* run */\nint run(int);\nint f(void) { return p->run(1) + g(run); }", "1 call, 2 definition, 3 call f, 3 use f"},
	{"a.cpp", "run", "void A::run() {}\nvoid f() { n::A::run<int>(); a.run(); }", "1 definition A, 2 call f, 2 call f"},
	{"a.cs", "Run", "class A {\n void Run() {}\n void M() { a?.Run(); b.Run<T>($\"{Run} Run\"); }\n}", "2 definition A, 3 call A.M, 3 call A.M, 3 use A.M"},
	{"a.rb", "run", "class A\n def run; end\n def m\n  a.run # run\n end\nend", "2 definition A, 4 call A.m"},
	{"a.kt", "run", "import a.run\nfun run() {}\nclass A { fun m() { a.run { }; \"$run\" } }", "1 import, 2 definition, 3 call A.m, 3 use A.m"},
	{"a.php", "Job", "Job <?php\nuse A\\{Job};\nclass B extends Job {\n function m() { new Job(); Job::go(); $Job; } # Job\n}", "2 import, 3 implements B, 4 call B.m, 4 use B.m"},
	{"a.swift", "run", "protocol P { func run() }\nextension A {\n func m() { a.run(); \"\\(run()) run\" }\n}", "1 definition P, 3 call A.m, 3 call A.m"},
	{"a.scala", "run", "import a.{run, b}\nobject O {\n def run = 1\n def m = { a.run[T](1); a run b }\n}", "1 import, 3 definition O, 4 call O.m, 4 call O.m"},
	{"a.ex", "ok?", "defmodule A.B do\n @doc \"ok?\"\n def ok?(a), do: a\n def m(a) do\n  a |> C.ok?()\n end\nend", "3 definition B, 5 call B.m"},
	{"a.ex", "Repo", "defmodule A do\n alias App.Repo\n use App.Repo\n def m, do: Repo.all()\nend", "2 import A, 3 implements A, 4 use A.m"},
	{"a.lua", "run", "local M = {}\nfunction M.run() end\nfunction M:go()\n  self:run() -- run\n  f(M.run)\nend", "2 definition M, 4 call M.go, 5 use M.go"},
	{"Cart.vue", "total", "<template>\n<p :a=\"total(1)\" b=\"total\">total {{ total }}</p>\n</template>\n<script>\nfunction total() {}\n</script>",
		"2 call Cart, 2 use Cart, 5 definition"},
	{"Cart.svelte", "Badge", "<script>import Badge from './Badge.svelte'</script>\n{#if a}<Badge />{/if}<!-- <Badge/> -->", "1 import, 2 call Cart"},
}

// Skimming leaves bodies to the lexer, which must find there what the parser does.
func TestSkimFindsTheSameReferences(t *testing.T) {
	cases := slices.Concat(referenceCases, []struct{ path, name, source, want string }{
		{path: "a.rs", name: "Id", source: "struct A {\n a: Id,\n}\nconst B: [u8; 1] = [\nId::N];\nmacro_rules! m { () => { a::Id(1) } }\n" +
			"#[cfg(test)]\nmod t { fn f() {\n use a::Id;\n // So.\n Id; \"Id\" } }\nenum E { Id(Id) }\n"},
		{path: "a.ts", name: "Id", source: "import { Id as Key } from 'a'\nf()\nexport { Id }\nfunction g() {\n Key<A>(1)\n}\nfunction h() { class B extends Id {} }"},
	})
	var miner Miner
	defer miner.Close()
	outline := func(references []Reference) (lines []string) {
		for _, r := range references {
			outermost, _, _ := strings.Cut(r.In, ".")
			lines = append(lines, fmt.Sprint(r.Line, r.Name, " ", r.Qualifier, " ", outermost, r.Test, r.Role == Import))
		}
		slices.Sort(lines)
		return lines
	}
	for _, c := range cases {
		// A NameSet finds neither Elixir's ok? nor the name in Kotlin's "$run".
		if strings.HasSuffix(c.name, "?") || strings.Contains(c.source, `"$`+c.name) {
			continue
		}
		skimmed, err := miner.Skim(c.path, []byte(c.source), words.NewNameSet(map[string]bool{c.name: true}))
		got, want := outline(skimmed), outline(referencesTo(t, c.path, c.source, c.name))
		if !slices.Equal(got, want) || err != nil {
			t.Errorf("%s in %q, %v\n got %q\nwant %q", c.name, c.source, err, got, want)
		}
	}
}

func TestReferences(t *testing.T) {
	for _, c := range referenceCases {
		var got []string
		for _, r := range referencesTo(t, c.path, c.source, c.name) {
			got = append(got, strings.TrimSpace(fmt.Sprint(r.Line, " ", r.Role, " ", r.In)))
		}
		if strings.Join(got, ", ") != c.want {
			t.Errorf("%s: %q\n got %s\nwant %s", c.path, c.source, strings.Join(got, ", "), c.want)
		}
	}
}

func TestOwner(t *testing.T) {
	for _, c := range []struct{ path, source, want string }{
		{"a.go", "package a\nfunc (c *cart) f(o *shop.Order) { c.add(); o.add(); x := &Bag{}; x.add(); g().add(); add() }", "cart Order Bag  "},
		{"a.rs", "impl A { fn f(&self, b: &mut B) { self.add(); b.add(); C::add(); let d = D::new(); d.add(); } }", "A B C D"},
		{"a.py", "class A:\n  def add(self, b: B, c):\n    self.add(); b.add(); c.add()", "A A B "},
		{"A.java", "class A { void f(B b) { add(); b.add(); var c = new C(); c.add(); } }", "A B C"},
	} {
		var got []string
		for _, r := range referencesTo(t, c.path, c.source, "add") {
			got = append(got, r.Owner)
		}
		if strings.Join(got, " ") != c.want {
			t.Errorf("%q: got %q, want %q", c.source, got, c.want)
		}
	}
}

// The cut for one name must lose nothing that a parse of the whole file finds.
func TestFocusLosesNoReference(t *testing.T) {
	eachSample(t, func(path, source string) {
		all := referencesTo(t, path, source)
		for i := 0; i < len(all); i += 1 + len(all)/3 {
			name := all[i].Name
			found := referencesTo(t, path, source, name)
			for _, want := range all {
				isSame := func(r Reference) bool { return r.Line == want.Line && r.Role == want.Role && r.In == want.In }
				if want.Name == name && !slices.ContainsFunc(found, isSame) {
					t.Errorf("%s: lost %+v", path, want)
				}
			}
		}
	})
}

func FuzzReferences(f *testing.F) {
	for _, c := range referenceCases {
		f.Add(c.path, c.name, c.source)
	}
	f.Fuzz(func(t *testing.T, path, name, source string) {
		var miner Miner
		defer miner.Close()
		found, _ := miner.References(path, []byte(source), name)
		for _, r := range found {
			if r.Name != name || r.Line < 1 || r.Line > 1+strings.Count(source, "\n")+strings.Count(source, "\r") {
				t.Errorf("%+v is not in the source", r)
			}
		}
	})
}
