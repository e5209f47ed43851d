package symbols

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
)

// describe prints a symbol as "kind Name", with "-" for private, "?" for test and ":Supertype".
func describe(s Symbol) string {
	text := s.Kind.String() + " "
	if !s.Public {
		text += "-"
	}
	if s.Test {
		text += "?"
	}
	return strings.Join(append([]string{text + s.Name}, s.Implements...), ":")
}

func mine(t testing.TB, path, source string) File {
	t.Helper()
	var miner Miner
	defer miner.Close()
	file, err := miner.Mine(path, []byte(source))
	if err != nil {
		t.Fatal(err)
	}
	return file
}

var cases = []struct{ path, source, want string }{
	{"a.rs", "pub trait Tool: Send + a::Named<T> + 'static {}", "trait Tool:Named:Send"},
	{"a.rs", "pub struct Id(u8);\npub struct Unit;\nstruct Hidden {}\npub(crate) enum Near {}", "struct Id, struct Unit, struct -Hidden, enum -Near"},
	{"a.rs", "pub struct Pool<T> where T: Send {}\npub union Bits { a: u8 }\npub type Map<T> = Vec<T>;", "struct Pool, union Bits, alias Map"},
	{"a.rs", "impl<T> Tool for Wrap<T> {}\nimpl<'a> Named for &'a a::Wrap<u8> {}", "impl Wrap:Named:Tool"},
	{"a.rs", "impl<T: Send> Tool for T {}\nimpl Tool for Box<X> {}\nimpl Tool for (A, B) {}", ""},
	{"a.rs", "impl Tool for Read { type Out = u8; fn run() {} }\n#[derive(Debug, serde::Serialize)]\n/// Doc.\nstruct Read;", "method run, struct -Read:Debug:Serialize:Tool"},
	{"a.rs", "pub struct A;\nimpl A { pub const fn new() -> [u8; 2] { [0; 2] } fn old() {} }", "struct A, method new, method -old"},
	{"a.rs", "mod a { pub mod b { pub struct Deep; } }\npub async fn go() { struct Local; fn inner() {} }", "struct Deep, function go, struct -Local"},
	{"a.rs", "unsafe extern \"C\" {}\npub struct After;", "struct After"},
	{"a.rs", "#[cfg(test)]\n#[allow(x)]\nmod tests { pub struct Mock; }\n#[cfg(not(test))]\npub struct Real;\n#[tokio::test]\nasync fn t() {}", "struct ?Mock, struct Real, function -?t"},
	{"a.rs", "#[derive(Debug)]\nstruct A;\n#[cfg(test)]\nuse b::B;\npub struct C;", "struct -A:Debug, struct C"},
	{"a.rs", "cfg_net! {\n pin_project! {\n pub struct Stream<T> { #[pin] a: T }\n }\n}\nmacro_rules! m { () => { pub struct No; } }", "struct Stream"},
	{"a.rs", "fn a<'x>(s: &'x str) { '}'; '\\''; r#\"}\" pub struct No;\"#; /* /* } */ */ }\npub struct Yes;", "function -a, struct Yes"},
	{"a.rs", "pub const trait T { fn f(); }\nimpl<const N: usize> const a::T for A<N> {}\npub enum E {}", "trait T, method f, impl A:T, enum E"},
	{"a.go", "package a\ntype Set[T comparable] = map[T]bool\ntype After struct{}", "alias Set, struct After"},
	{"a.go", "package a\ntype (\n A struct{ b.Base; n int }\n I interface{ io.Reader; Do() }\n id int\n)\nfunc (a *A) Do() { type L int }\nfunc New() {}", "struct A:Base, interface I:Reader, method Do, alias -id, method Do, alias -L, function New"},
	{"a.go", "package a\ntype A struct{}\nvar _ io.Closer = (*A)(nil)\nvar _ Named = B{}\nvar c Named = &C{}", "struct A:Closer, impl B:Named"},
	{"a.py", "@dataclass\nclass A(b.Base, Generic[T], metaclass=M):\n  def run(self):\n    class L: pass\n  def _p(self): pass\nclass _H:\n  def m(self): pass\nasync def f(): pass\ntype V[T] = list[T]", "class A:Base:Generic, method run, class -L, method -_p, class -_H, method -m, function f, alias V"},
	{"a.js", "import x from 'x'\nexport class A extends b.B { run() {} #p() {} }\nclass H {}\nclass L {}\nexport { L }\nexport const f = () => { const g = () => 1 }", "class A:B, method run, method -#p, class -H, class L, function f"},
	{"a.js", "function Layer() {}\nLayer.prototype.match = function () {}\nfunction h() {}\nclass K {}\nmodule.exports = Layer\nexports.k = K\nexports.f = function () {}", "class Layer, method match, function -h, class K, function f"},
	{"a.js", "class A {}\nclass B {}\nmodule.exports = { A }", "class A, class -B"},
	{"a.js", "(function () { class A {} class B {} module.exports = A })()", "class A, class -B"},
	{"a.rs", "pub struct A<const N: usize = { 1 }>;\npub struct B;", "struct A, struct B"},
	{"a.js", "class Global {}", "class Global"},
	{"a.ts", "export interface I<T> extends J<T>, k.K {}\nexport abstract class A extends B<T> implements I<T> { private p() {} m() {} }\nexport type T = string\nenum E {}\nexport default function f() {}", "interface I:J:K, class A:B:I, method -p, method m, alias T, enum -E, function f"},
	{"a.tsx", "export const Cart = () => <a>x</a>\nexport interface Props {}", "function Cart, interface Props"},
	{"A.java", "@Named(\"public\") class P { public class N {} }\npublic final class A<T> extends B<T> implements c.C, D { public void m() {} private void p() {} public enum E {} }\npublic interface I extends J { void i(); }\npublic record R(int a) {}", "class -P, class -N, class A:B:C:D, method m, method -p, enum E, interface I:J, method i, record R"},
	{"a.c", "struct a { int x; };\nstruct b;\ntypedef struct c { int x; } c;\ntypedef struct { int x; } d_t;\ntypedef void (*cb)(int);\nenum e { X };\nstatic int s(void) { return 0; }\nchar *f(struct b *p) { return 0; }", "struct a, struct c, alias d_t, alias cb, enum e, function -s, function f"},
	{"a.h", "namespace n {\nclass DLL_API A final : public b::B<int> {\n Q_OBJECT\n struct H {}; public: void m(); };\n}", "class A:B, struct -H, method m"},
	{"a.cpp", "namespace { class H {}; }\ntemplate <class T> struct S : B {};\nusing U = int;\nenum class E { X };\nvoid A::m() {}\nint &f() {}", "class -H, struct S:B, alias U, enum E, method m, function f"},
	{"a.cpp", "namespace n ABI(x) {\nint f(struct a *p) { if (a ||\n#if B\nb ||\n#endif\nc) {} }\n}", "function f"},
	{"a.cs", "namespace N;\n[A] public sealed class A<T> : B<T>, c.I { public void M() {} void P() {} }\ninternal struct S {}\npublic interface I { void N(); }\npublic record R(int X) : Q(X);\npublic enum E {}", "class A:B:I, method M, method -P, struct -S, interface I, method N, record R:Q, enum E"},
	{"a.rb", "module M\n class N::A < B::C\n  include D\n  def ok?; end\n  private\n  def p; end\n end\n P = Struct.new(:x)\n def self.f; end\nend", "module M, class A:C:D, method ok?, method -p, class P, method f"},
	{"a.kt", "open class A<T>(val x: Int) : B<T>(x), c.I {\n fun m() {}\n private fun p() {}\n}\ninternal interface I\nenum class E { X }\nobject O : J by k\ntypealias T = Int\nfun String.f() {}\n", "class A:B:I, method m, method -p, interface -I, enum E, object O:J, alias T, function f"},
	{"a.kt", "fun interface Ticker { fun tick(): Int }\nclass A {\n  fun interface Listener<T> {\n    fun on(t: T)\n  }\n}\nconst val MAX = 1\n", "interface Ticker, method tick, class A, interface Listener, method on, constant MAX"},
	{"a.tsx", "export const Knob = forwardRef((p, r) => <i/>)\nexport const go = (() => 1) as F\nexport const M = React.memo(forwardRef(function () {}))\nexport const playerStore = { a: 1 }, zoom = register({})\nconst hidden = 1\nconst Late = memo(() => 1)\nexport default connect(Late)", "function Knob, function go, function M, constant playerStore, constant zoom, function Late"},
	{"a.cpp", "struct ALIGN_AS(16) Vec { float x; };\nclass DllExport Camel {};\nclass LIB_API LIB_FINAL Two : B {};\nclass Three MOZ_FINAL {};\nstruct stat info{};", "struct Vec, class Camel, class Two:B, class Three"},
	{"a.c", "struct __packed wire { int a; };\nstruct __attribute__((packed)) frame { int a; };\nstruct tm now(void) { }", "struct wire, struct frame, function now"},
	{"a.cu", "struct Kern {};\n__global__ void add(int *a) { k<<<1, 2>>>(a); }", "struct Kern, function add"},
	{"a.ipp", "struct Kern {};", "struct Kern"},
	{"a.go", "package a\nvar Big = new(f(1))\nfunc After() {}\nfunc (l *List[T]) Map[U any](f func(T) U) {}\nconst (\n Max, Min = 1, 2\n low = 0\n)\ntype List[T any] struct{}", "constant Big, function After, method Map, constant Max, constant Min, struct List"},
	{"a.cs", "public class X(string m) : Exception(m);\npublic interface I;\npublic static class E {\n  extension<T>(List<T> l) where T : class {\n    public bool Any() => c?.X = 1;\n  }\n  public static void M() { c?.X = 1; }\n}\npublic class After {}", "class X:Exception, interface I, class E, method Any, method M, class After"},
	{"a.rs", "pub const MAX: [u8; 1] = [1];\npub static mut ALL: u8 = 0;\nconst LOW: u8 = 0;\nimpl A { pub const NO: u8 = 0; }", "constant MAX, constant ALL, impl A"},
	{"a.py", "LIMIT = 3\nlogger = 1\nclass A:\n  INNER = 1", "constant LIMIT, class A"},
	{"a.php", "<p>class No {}</p><?php\nnamespace A;\nuse B\\{C, D};\nconst MAX = 1;\n#[At] final class A extends \\N\\B implements C { use T; private function p() { $a = <<<X\n}\nX; } function m() { return new class extends Q {}; } }\ninterface I extends J {}\ntrait T {}\nenum E: string { case A = 'a'; }\nif (!function_exists('f')) { function f() {} }", "constant MAX, class A:B:C:T, method -p, method m, interface I:J, trait T, enum E, function f"},
	{"a.swift", "public struct A<T>: B, c.D<T> {\n func m() { \"\\(\"}\")\" }\n private func p() {}\n}\nextension A: P {}\nextension Other: Q {\n typealias Id = Int\n}\nprotocol P: Q { func r() }\nactor X {}\nfileprivate enum E { case a }\npackage final class C: @unchecked Sendable {}\nlet limit = 1\nfunc f() {}", "struct A:B:D:P, method m, method -p, impl Other:Q, alias Id, interface P:Q, method r, class X, enum -E, class C:Sendable, constant limit, function f"},
	{"a.scala", "import a.{b, c}\ncase class A[T](val x: Int) extends B[T](x) with c.D {\n  def m(a: Int,\n    b: Int) = {\n    '}'\n  }\n  private[a] def p: Int\n}\ntrait T\nobject O:\n  type Id = Int\n  def f =\n    1\nenum E derives Eq:\n  case X\n", "class A:B:D, method m, method -p, trait T, object O, alias Id, method f, enum E:Eq"},
	{"a.scala", "package object p {\n  type ⊥ = Nothing\n  type λ = Int\n  class ~>[A] {\n    def m = 1\n  }\n}\n", "object p, alias λ, method m"},
	{"a.ex", "defmodule App.Repo do\n  @behaviour App.Store\n  use GenServer, a: 1\n  @doc \"\"\"\n  def no\n  \"\"\"\n  def ok?(a) when a > 1, do: ~r/(/\n  def ok?(_) do\n    fn -> ?( end\n  end\n  defp p, do: 1\n  def a + b, do: 1\n  @type t :: a\nend\ndefprotocol Size do\nend\ndefimpl Size, for: App.Repo do\nend", "module Repo:GenServer:Size:Store, function ok?, function -p, alias t, interface Size"},
	{"a.lua", "local Cache = {}\nfunction Cache:get(k) --[[ end ]] return [[end]] end\nlocal function help() end\nlocal function open() end\nCache.new = function() if a then end end\nfunction Global() end\nreturn { Cache = Cache, open = open }", "class Cache, method get, function -help, function open, function new, function Global"},
	{"a.lua", "local usage = [===[\n]] function no() end\n]===]\nlocal q = 'a\\z\n  function nor() end'\n--[====[\nfunction neither() end ]====]\nfunction Last() end", "function Last"},
	{"a.php", "<?php\nnamespace A {\n class B {}\n}\nnamespace C\n{\n function f() {}\n}\n", "class B, function f"},
	{"index.vue", "<template><p>class No {}</p></template>\n<!-- <script>class Nor {}</script> -->\n<script lang=\"ts\" generic=\"T extends A<B>\">\nexport class Cart {}\n</script>\n<style>a {}</style>", "class Cart"},
	{"index.svelte", "<script module>export interface Props {}</script>\n<script>\nfunction add() {}\n</script>", "interface Props, function -add"},
	{"index.astro", "---\nexport interface Props {}\n---\n<p>{a}</p>\n<script>class Menu extends HTMLElement {}</script>", "interface Props, class -Menu:HTMLElement"},
}

func TestComponentIsNamedByItsFile(t *testing.T) {
	if found := mine(t, "ui/CartBadge.vue", "<template/>").Symbols; len(found) != 1 || describe(found[0]) != "component CartBadge" {
		t.Errorf("got %+v", found)
	}
}

// Lua's grammar keeps the open quote in a global variable.
func TestLuaIsMinedAlikeOnManyThreads(t *testing.T) {
	const functions = 300
	var miners sync.WaitGroup
	for _, text := range []string{`"it's"`, `'a "b'`, "[=[ ' ]=]", `"]]"`} {
		miners.Go(func() {
			source := strings.Repeat("local s = "+text+"\nfunction f() end\n", functions)
			for range 10 {
				file, err := new(Miner).Mine("a.lua", []byte(source))
				if len(file.Symbols) != functions || file.Unparsed != nil || err != nil {
					t.Errorf("with %s: %d functions, unparsed %q, %v", text, len(file.Symbols), file.Unparsed, err)
				}
			}
		})
	}
	miners.Wait()
}

// Syntax that no grammar knows must cost no more than its own name, and that must be reported.
func TestRecovery(t *testing.T) {
	for _, c := range []struct {
		path, source, want string
		hiddenAt           int
	}{
		{"a.go", "package a\ntype ((( BProvider struct{\n", "", 2},
		{"a.go", "package a\nfunc A() {\n\tx := `\n", "function A", 0},
		{"a.go", "package a\nvar x = @@ ((\nfunc After() {}\ntype Last struct{}\n", "function After, struct Last", 0},
		{"a.rs", "pub strct Lost { a: u8 }\npub struct Kept;\n", "struct Kept", 1},
		{"a.cs", "public class A\n{\n    int x = [[ ^^ (;\n    public void M()\n    {\n    }\n}\npublic class B : A\n{\n}\n", "class A, method M, class B:A", 0},
		{"a.kt", "class A {\n    val x = (( ^\n    fun m() {}\n}\n\nfun top() {}\n", "class A, method m, function top", 0},
		{"a.py", "x = (1,\nclass A(B):\n  def m(self):\n    pass\n", "class A:B, method m", 0},
		{"a.ts", "function a() {\nexport class B {}\n", "function -a, class B", 0},
	} {
		file := mine(t, c.path, c.source)
		var got []string
		for _, s := range file.Symbols {
			got = append(got, describe(s))
		}
		if strings.Join(got, ", ") != c.want || file.HiddenAt != c.hiddenAt {
			t.Errorf("%q: got %q, hidden at %d", c.source, got, file.HiddenAt)
		}
	}
}

func TestMine(t *testing.T) {
	for _, c := range cases {
		for _, source := range []string{c.source, strings.ReplaceAll(c.source, "\n", "\r\n")} {
			var got []string
			for _, s := range mine(t, c.path, source).Symbols {
				got = append(got, describe(s))
				if line := strings.Split(source, "\n")[s.Line-1]; !strings.Contains(line, s.Name) {
					t.Errorf("%s is not on line %d of %q", s.Name, s.Line, source)
				}
			}
			if strings.Join(got, ", ") != c.want {
				t.Errorf("%s: %q\n got %s\nwant %s", c.path, source, strings.Join(got, ", "), c.want)
			}
		}
	}
}

func TestLinesThatEndInCR(t *testing.T) {
	if found := mine(t, "a.rs", "// No.\rpub struct A;\r").Symbols; len(found) != 1 || found[0].Line != 2 {
		t.Errorf("got %+v", found)
	}
}

func TestLinkMethodSets(t *testing.T) {
	var types []GoType
	for _, file := range [][2]string{
		{"a", "type I interface{ io.Closer; Do(a, b int, w http.Writer) (n int, err error) }\ntype Of[T any] interface{ Get() T }"},
		{"a", "type hidden interface{ own() }"},
		{"b", "type Split struct{}\nfunc (Split) Do(int, int, Writer) (int, error) {}\ntype Wraps struct{ *Split }"},
		{"b", "func (s *Split) Close() error {}\nfunc (Other) Close() error {}\nfunc (Other) Do(a, b, c int) (int, error) {}"},
		{"c", "type Loop struct{" + strings.Repeat(" *Loop;", 100) + "}"},
		{"b", "type Box int\nfunc (Box) Get() int {}\nfunc (Box) own() {}"},
	} {
		for _, s := range mine(t, "a.go", "package p\n"+file[1]).Symbols {
			if len(s.Methods) > 0 {
				types = append(types, GoType{&s, file[0], true})
			}
		}
	}
	LinkMethodSets(types)
	var got []string
	for _, linked := range types[3:] {
		got = append(got, describe(*linked.Symbol))
	}
	if want := "struct Split:I, struct Wraps:I:Split, impl Split:I, impl Other, struct Loop:Loop, alias Box:Of"; strings.Join(got, ", ") != want {
		t.Errorf("got %q, want %s", got, want)
	}
}

func TestBrokenFileKeepsUnparsedNames(t *testing.T) {
	for _, c := range []struct{ path, source string }{
		{"a.rs", "pub strct Lost { a: u8 }"},
		{"a.rs", "fn a() { if x {\n}\npub struct Lost;"},
		{"a.rs", "fn a() { \"oops }\npub struct Lost;"},
		{"a.rs", "/* oops\npub struct Lost;"},
		{"a.rs", "use a::b\npub struct Lost;"},
		{"a.rs", "const A: u8 = 1\npub struct Lost;"},
		{"a.rs", "pub struct A\npub struct Lost;"},
		{"a.rs", "<<<<<<< HEAD\npub struct Lost;\n=======\npub struct Other;\n>>>>>>> b\n"},
		{"a.go", "package a\nfunc a() {\ntype Lost struct{}"},
		{"a.py", "x = (1,\nclass Lost:\n  pass"},
		{"a.ts", "function a() {\nexport class Lost {}"},
		{"A.java", "class A { void a() { }\npublic class Lost {}"},
	} {
		file := mine(t, c.path, c.source)
		found := slices.ContainsFunc(file.Symbols, func(s Symbol) bool { return s.Name == "Lost" && s.Public })
		if !found && !slices.Contains(file.Unparsed, "Lost") {
			t.Errorf("%q: %+v", c.source, file)
		}
	}
	if file := mine(t, "a.rs", "// Gone was here.\npub strct A {}"); slices.Contains(file.Unparsed, "Gone") {
		t.Errorf("a comment counts as unparsed: %q", file.Unparsed)
	}
}

func TestLimits(t *testing.T) {
	var miner Miner
	defer miner.Close()
	for source, want := range map[string]error{
		strings.Repeat("[\n", maxNesting+1): errTooDeep, strings.Repeat("a;\n", maxParsed): errTooLong,
		"c\x00l\x00": errZeros, "G\xff\x00\x10 class A {}": nil,
	} {
		if file, err := miner.Mine("a.ts", []byte(source)); !errors.Is(err, want) || len(file.Symbols) > 0 {
			t.Errorf("%.20q: got %v and %v, want %v", source, file, err, want)
		}
	}
	if file := mine(t, "a.c", "int t[] = {"+strings.Repeat("1,\n", maxParsed)+"};\nstruct a {};"); len(file.Symbols) != 1 {
		t.Errorf("after a large table: %+v", file)
	}
	if file := mine(t, "a.js", strings.Repeat("class A{};", 1000)); len(file.Symbols) > 0 {
		t.Error("minified code was mined")
	}
	if file := mine(t, "a.py", "# caf\xe9\nclass Caf\xe9: pass\nclass Ok: pass"); file.Symbols[len(file.Symbols)-1].Name != "Ok" {
		t.Errorf("Latin-1: %+v", file)
	}
}

func TestDoc(t *testing.T) {
	for _, c := range []struct{ path, source, want string }{
		{"a.rs", "// No.\n\n/// One.\n/// Two.\n#[derive(\n  A,\n)]\npub struct X;", "One.\nTwo."},
		{"a.go", "// X is.\n//\n//go:generate y\ntype X int", "X is."},
		{"X.java", "/**\n * One.\n */\n@A\npublic class X {}", "One."},
		{"a.ts", "/** One. */\nexport class X {}", "One."},
		{"a.py", "class X(\n  B,\n):\n  r\"\"\"One.\n\n  Two.\"\"\"", "One.\n\nTwo."},
		{"a.lua", "--- One.\n-- Two.\nfunction X()", "One.\nTwo."},
		{"a.ex", "defmodule X do\n  @moduledoc \"\"\"\n  One.\n  \"\"\"\nend", "One."},
		{"a.ex", "  @doc \"No.\"\n  def a, do: 1\n  @doc \"One.\"\n  @spec f :: t\n  def X do", "One."},
		{"a.ex", "  @doc \"No.\"\n  def a, do: 1\n  def X do", ""},
		{"a.rb", "# One.\nclass X", "One."},
		{"a.c", "/* No. */\nint a;\nstruct X {};", ""},
	} {
		at := max(strings.Index(c.source, "class X"), strings.LastIndex(c.source, " X"))
		if got := Doc(c.path, c.source, strings.Count(c.source[:at], "\n")+1); got != c.want {
			t.Errorf("%q: got %q, want %q", c.source, got, c.want)
		}
	}
}

func TestNoPieceOfALatin1NameIsMined(t *testing.T) {
	for path, form := range map[string]string{
		"a.rs": "pub struct %s;\n", "a.go": "type %s struct{}\n", "a.py": "class %s: pass\n", "a.ts": "class %s {}\n", "a.js": "class %s {}\n",
		"a.java": "class %s {}\n", "a.c": "struct %s { int a; };\n", "a.cpp": "class %s {};\n", "a.cs": "class %s {}\n", "a.rb": "class %s\nend\n", "a.kt": "class %s\n",
	} {
		found := mine(t, path, fmt.Sprintf(form+form, "Caf\xe9Provider", "Plain")).Symbols
		if len(found) != 1 || found[0].Name != "Plain" {
			t.Errorf("%s: got %v, want only Plain", path, found)
		}
	}
}

func TestNestingWithoutBracketsIsLimited(t *testing.T) {
	var miner Miner
	defer miner.Close()
	const count = 3 * maxNesting
	if _, err := miner.Mine("a.rb", []byte(strings.Repeat("module A\n", count)+strings.Repeat("end\n", count))); !errors.Is(err, errTooDeep) {
		t.Errorf("nested modules: got %v", err)
	}
	if _, err := miner.Mine("a.js", []byte("x = a\n"+strings.Repeat(".b(c)\n", count))); !errors.Is(err, errTooDeep) {
		t.Errorf("a chain of calls: got %v", err)
	}
	if _, err := miner.Mine("a.rb", []byte("module A\n"+strings.Repeat("class B < C\ninclude D\nend\n", count)+"end\n")); err != nil {
		t.Errorf("classes side by side: got %v", err)
	}
}
