package outline

import (
	"fmt"
	"strings"
	"testing"

	"github.com/terraphim/tkg/internal/code/lang"
)

func scan(file, text string) *Outline {
	var o Outline
	o.Scan(text, lang.LanguageOf(file))
	return &o
}

func TestDefinitions(t *testing.T) {
	for _, c := range []struct{ file, text, want string }{
		{"a.rs", "pub(crate) struct Pool<T: Fn() -> u8> {}\npub const fn size() {}\nconst MAX: u8 = 1;\n", "T:Pool F:size V:MAX"},
		{"a.rs", "impl<T> Tool for Wrap<T> {\n    type Out = u8;\n    async fn run(&self) {\n        let x = 1;\n", "S:Wrap V:Out F:run"},
		{"a.rs", "pub unsafe extern \"C\" fn open() {}\nmacro_rules! select {}\nmod inner;\n// struct Not;\n/*\nstruct Nor;\n*/", "F:open F:select"},
		{"a.go", "func (s *Set[T]) Add(v T) {}\ntype (\n\tID int\n\tRow struct {\n\t\tName string\n\t}\n)\nvar Default = 1\n", "F:Add T:ID T:Row V:Default"},
		{"a.go", "const ( MaxRetries = 3 )\nvar (\n  // Doc.\n  _ = 1\n  a = T{\n    B: 1,\n  }\n)\n", "V:MaxRetries V:a"},
		{"a.go", "type I interface {\n\tio.Reader\n\tDo()\n}\nfunc f() {\n\tg()\n\ttype l int\n\tvar x int\n}\n", "T:I F:Do F:f T:l"},
		{"a.h", "namespace n {\n  class Inner {\n  };\n}\n", "S:n T:Inner"},
		{"a.py", "class A(B):\n    \"\"\"Doc.\n    def not_this(): pass\n    \"\"\"\n    async def run(self):\nLIMIT = 3\n", "T:A F:run V:LIMIT"},
		{"a.js", "res.send = function send(b) {\n  if (b) {\n  call(b, function () {\nconst go = async (x) => x\nvar fs = require('fs')\n", "F:send F:go"},
		{"a.ts", "export default abstract class View {\n  static async render(a: T): void {\nexport type Id = string\n", "T:View F:render T:Id"},
		{"a.java", "public final class Box<T> {\n  public Box(T v) {\n    return wrap(v);\n    list.add(v);\n  static <U> List<U> of(U v) {\n", "T:Box F:Box F:of"},
		{"a.c", "#define MAX 3\nstruct conn;\nstruct conn {\n};\nstatic struct tm *now(void)\n{\n}\nint only_declared(int a);\ntypedef unsigned id_t;\n", "V:MAX T:conn F:now T:id_t"},
		{"a.cc", "class Db : public Base {\n  int Get(int k) const { return 1; }\n  void Put(int k);\n};\nvoid Db::Put(int k) {\n", "T:Db F:Get F:Put"},
		{"a.cs", "public partial class Map {\n  public static IEnumerable<T> Query<T>(this Db db) =>\n  object row = null;\n", "T:Map F:Query"},
		{"a.rb", "module App\n  class App::Base < Rack\n    def self.call(env)\n    # def not_this\n", "T:App T:Base F:call"},
		{"a.kt", "public sealed interface Job\nenum class Mode {\npublic suspend fun <T> Flow<T>.first(): T\nfun interface Sink {\n", "T:Job T:Mode F:first T:Sink"},
		{"a.kt", "@JvmInline @Suppress(\"x\") public value class Id(val n: Int)\n", "T:Id"},
		{"a.hpp", "template <class T> class Box final {\nclass LIB_EXPORT Db {\nclass Later;\n", "T:Box T:Db"},
		{"a.scala", "final case class Row(n: Int)\nprivate[db] object Rows {\n  case Row(n) => n\n", "T:Row T:Rows"},
		{"a.swift", "@MainActor open class View {\n  public mutating func draw() {\nextension View {\n", "T:View F:draw S:View"},
		{"a.zig", "pub const Ring = struct {\n    pub fn push(self: *Ring) void {\n", "T:Ring F:push"},
		{"a.hs", "data Doc = Doc\nclass Monad m => Reader m where\nrender :: Doc -> String\nrender d = \"\"\n", "T:Doc T:Reader F:render"},
		{"a.lua", "function Cache:get(key)\nM.setup = function(opts)\nlocal function helper()\n", "F:get F:setup F:helper"},
		{"a.ex", "defmodule App.Router do\n  @doc \"\"\"\n  def not_this\n  \"\"\"\n  defp route(conn) do\n", "T:Router F:route"},
		{"a.hs", "{- An old note:\nnot :: This\n-}\nrender :: Doc\n", "F:render"},
		{"a.lua", "--[[\nfunction old()\n]]\nfunction new()\n", "F:new"},
		{"a.rb", "=begin\ndef old\n=end\ndef new\n", "F:new"},
		{"a.sh", "# setup() {\nsetup() {\nfunction clean {\n", "F:setup F:clean"},
		{"a.md", "# Title\n```\n# not this\n```\n## Set up\r\n", "S:Title S:Set up"},
		{"a.json", "class A {}", ""},
	} {
		var got []string
		for _, d := range scan(c.file, c.text).Definitions {
			got = append(got, fmt.Sprintf("%c:%s", "SVFT"[d.Kind], d.Name.In(c.text)))
		}
		if strings.Join(got, " ") != c.want {
			t.Errorf("%s %q: got %v, want %s", c.file, c.text, got, c.want)
		}
	}
}

func TestEnclosing(t *testing.T) {
	for _, c := range []struct{ file, text, want string }{
		{"a.rs", "impl Pool {\n    fn get(\n        &self,\n    ) -> u8 {\n        HERE\n    }\n}\n", "Pool get"},
		{"a.rs", "impl Pool {\n    fn get() {\n    }\n    HERE\n}\n", "Pool"},
		{"a.py", "class A:\n    def f(self):\n        pass\n\nprint(HERE)\n", ""},
		{"a.c", "int f(void)\n{\nout:\n\tHERE;\n}\n", "f"},
		{"a.go", "func f() {}\n\n// HERE is g's.\nfunc g() {}\n", "g"},
		{"a.md", "# A\n## B\n## C\nHERE\n", "A C"},
	} {
		var got []string
		for _, d := range scan(c.file, c.text).Enclosing(c.text, strings.Index(c.text, "HERE")) {
			got = append(got, d.Name.In(c.text))
		}
		if strings.Join(got, " ") != c.want {
			t.Errorf("%q: got %v, want %q", c.text, got, c.want)
		}
	}
}

func FuzzScan(f *testing.F) {
	for _, text := range []string{"pub(crate) fn a<T>() {}", "extern \"C", "typedef struct {\n} a;", "func (", "a.b = (c) => {", "\"\"\"\n# x", "#define", "impl<T> A for"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, file := range []string{"a.rs", "a.go", "a.c", "a.cc", "a.java", "a.ts", "a.py", "a.rb", "a.md", "a.hs", "a.lua"} {
			o, previous := scan(file, text), 0
			for _, d := range o.Definitions {
				if d.Start < previous || d.Line < d.Start || d.Name.Start < d.Line || d.Name.End <= d.Name.Start || d.Name.End > LineEnd(text, d.Line) {
					t.Fatalf("%s: %+v is out of order", file, d)
				}
				previous = d.Name.End
			}
			o.Enclosing(text, len(text)/2)
		}
	})
}
