package bench

import (
	"cmp"
	"encoding/json"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/zeebo/xxh3"
	"golang.org/x/tools/go/packages"
	"golang.org/x/tools/go/types/typeutil"
)

// fact is a row of `tkg refs --json`, or the like from a compiler, with the name that it is about.
// A compiler's "unresolved" is a call that it cannot judge, which counts neither way.
type fact struct {
	Name, Kind, File, In string
	Line                 int
}

// place identifies a call by its line, and an implementer by its name.
func (f fact) place() string {
	if f.Kind == "implements" {
		return f.File + " " + f.In[strings.LastIndexByte(f.In, '.')+1:]
	}
	return fmt.Sprint(f.File, ":", f.Line)
}

// BenchmarkRefsAccuracy compares `tkg refs` with each language's own front end. TKG_TYPESCRIPT is the folder of
// the npm package of TypeScript 5.
func BenchmarkRefsAccuracy(b *testing.B) {
	script := func(program, file string) func(*testing.B, string) []fact {
		return func(b *testing.B, dir string) []fact {
			path, _ := filepath.Abs("testdata/refs/" + file)
			return factsOf(b, command{dir: dir, args: []string{peer(b, program), path}})
		}
	}
	python, typescript := script("python3", "python.py"), script("node", "typescript.cjs")
	for _, c := range []struct {
		tree   string
		oracle func(*testing.B, string) []fact
	}{{"gin", goFacts}, {"bbolt", goFacts}, {"rq", python}, {"jinja", python}, {"mobx", typescript}, {"excalidraw", typescript}} {
		b.Run(c.tree, func(b *testing.B) {
			binary, dir := tkg(b), corpus(b, c.tree)
			facts := c.oracle(b, dir)
			b.ReportMetric(0, "ns/op")
			scoreRefs(b, binary, dir, facts, "call")
			scoreRefs(b, binary, dir, facts, "implements")
		})
	}
}

func factsOf(b *testing.B, c command) (facts []fact) {
	_, out := c.run(b)
	if err := json.Unmarshal(out, &facts); err != nil {
		b.Fatal(err)
	}
	return facts
}

// scoreRefs takes up to 100 names, by their hash, that are defined once and have a reference of the kind.
func scoreRefs(b *testing.B, binary, dir string, facts []fact, kind string) {
	definitions, seen := map[string]int{}, map[string]bool{}
	wanted, unresolved := map[string]map[string]bool{}, map[fact]bool{}
	for _, f := range facts {
		seen[f.File] = true
		switch f.Kind {
		case "definition":
			definitions[f.Name]++
		case "unresolved":
			unresolved[fact{Name: f.Name, File: f.File, Line: f.Line}] = true
		case kind:
			if wanted[f.Name] == nil {
				wanted[f.Name] = map[string]bool{}
			}
			wanted[f.Name][f.place()] = true
		}
	}
	maps.DeleteFunc(wanted, func(name string, _ map[string]bool) bool { return definitions[name] != 1 })
	names := slices.SortedFunc(maps.Keys(wanted), func(a, b string) int { return cmp.Compare(xxh3.HashString(a), xxh3.HashString(b)) })
	names = names[:min(100, len(names))]
	var right, wrong, missed []string
	for _, name := range names {
		found := map[string]bool{}
		for _, f := range factsOf(b, command{dir: dir, args: []string{binary, "refs", name, "--kind", kind, "--json"}}) {
			switch {
			case !seen[f.File] || found[f.place()]: // a file that the compiler left out, as for another system
			case wanted[name][f.place()]:
				right = append(right, name)
			case !unresolved[fact{Name: name, File: f.File, Line: f.Line}]:
				wrong = append(wrong, name+" "+f.place())
			}
			found[f.place()] = true
		}
		for place := range wanted[name] {
			if !found[place] {
				missed = append(missed, name+" "+place)
			}
		}
	}
	b.Logf("%s: %d names, %d right; %d wrong: %.600v; %d missed: %.600v", kind, len(names), len(right),
		len(wrong), fmt.Sprint(wrong), len(missed), fmt.Sprint(missed))
	b.ReportMetric(float64(len(right))/float64(len(right)+len(wrong)), kind+"-precision")
	b.ReportMetric(float64(len(right))/float64(len(right)+len(missed)), kind+"-recall")
}

// goFacts resolves calls and implementers with go/types, tests included.
func goFacts(b *testing.B, dir string) (facts []fact) {
	fset := token.NewFileSet()
	loaded, err := packages.Load(&packages.Config{Mode: packages.LoadSyntax, Dir: dir, Fset: fset, Tests: true}, "./...")
	if err != nil {
		b.Fatal(err)
	}
	dir, _ = filepath.EvalSymlinks(dir)
	fileOf := func(pos token.Pos) (file string, isOurs bool) {
		path, _ := filepath.EvalSymlinks(fset.Position(pos).Filename)
		return strings.CutPrefix(path, dir+"/")
	}
	unique := map[fact]bool{} // a package with tests is loaded twice
	add := func(kind, name, in string, pos token.Pos) {
		if file, isOurs := fileOf(pos); isOurs {
			unique[fact{name, kind, file, in, fset.Position(pos).Line}] = true
		}
	}
	var named []*types.TypeName
	for _, pkg := range loaded {
		for ident, object := range pkg.TypesInfo.Defs {
			if typeName, isType := object.(*types.TypeName); isType && !typeName.IsAlias() {
				named = append(named, typeName)
			}
			if object != nil && (object.Parent() == nil || object.Parent() == pkg.Types.Scope()) {
				add("definition", ident.Name, "", ident.Pos())
			}
		}
		for _, file := range pkg.Syntax {
			for node := range ast.Preorder(file) {
				call, isCall := node.(*ast.CallExpr)
				if !isCall {
					continue
				}
				if callee := typeutil.Callee(pkg.TypesInfo, call); callee != nil && !isLocalVariable(callee) {
					if _, isOurs := fileOf(callee.Pos()); isOurs {
						add("call", callee.Name(), "", call.Lparen)
					}
				}
			}
		}
	}
	for _, contract := range named {
		methods, isInterface := contract.Type().Underlying().(*types.Interface)
		for _, t := range named {
			if isInterface && methods.NumMethods() > 0 && implements(t.Type(), contract.Type()) {
				add("implements", contract.Name(), t.Name(), t.Pos())
			}
		}
	}
	return slices.Collect(maps.Keys(unique))
}

// implements counts another interface only if it embeds the contract, which is Go's way to extend one.
func implements(t, contract types.Type) bool {
	if other, isInterface := t.Underlying().(*types.Interface); isInterface {
		return slices.Contains(slices.Collect(other.EmbeddedTypes()), contract)
	}
	return types.Implements(types.NewPointer(t), contract.Underlying().(*types.Interface))
}

func isLocalVariable(object types.Object) bool {
	return object.Pkg() != nil && object.Parent() != nil && object.Parent() != object.Pkg().Scope()
}

// BenchmarkRefsRustc asks for names that are in 5 to 50 files, beside `rg -w`.
func BenchmarkRefsRustc(b *testing.B) {
	binary, rg, dir := tkg(b), peer(b, "rg"), corpus(b, "rustc")
	for _, name := range []string{"LateResolutionVisitor", "check_expr_with_expectation", "MirBorrowckCtxt", "InterpCx", "FnCtxt"} {
		b.Run(name, func(b *testing.B) {
			compare(b, 5, command{dir: dir, args: []string{binary, "refs", name}}, command{dir: dir, args: []string{rg, "-w", name, "."}})
		})
	}
}
