package app

import (
	"cmp"
	"context"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/terraphim/tkg/anchors"
	"github.com/terraphim/tkg/internal/code/lang"
	"github.com/terraphim/tkg/internal/code/symbols"
	"github.com/terraphim/tkg/internal/text/words"
	"github.com/terraphim/tkg/searchcore"
)

func isGo(file string) bool { return path.Ext(file) == ".go" }

// applyGoRules adds what one Go file cannot say: that T(x) converts and does not call, and which types
// meet an interface without naming it.
func (s *Scope) applyGoRules(ctx context.Context, refs *Refs, kinds []symbols.Role) error {
	definitions := slices.DeleteFunc(refs.definitions(), func(d Ref) bool { return !isGo(d.File) })
	isCallable := len(definitions) == 0 || slices.ContainsFunc(definitions, func(d Ref) bool {
		return !d.found.Kind.IsType()
	})
	for i, ref := range refs.Found {
		if ref.Kind == symbols.Call && isGo(ref.File) && !isCallable {
			refs.Found[i].Kind = symbols.Use
		}
	}
	isInterface := slices.ContainsFunc(definitions, func(d Ref) bool { return d.found.Kind == lang.Interface })
	if !isInterface || len(kinds) > 0 && !slices.Contains(kinds, symbols.Implements) {
		return nil
	}
	implementers, err := s.goImplementers(ctx, refs.Name)
	for _, implementer := range implementers {
		isStated := func(ref Ref) bool {
			return ref.Kind == symbols.Implements && ref.In == implementer.In &&
				path.Dir(ref.File) == path.Dir(implementer.File)
		}
		embeds := false
		for i, ref := range refs.Found {
			switch {
			case !isStated(ref):
			case ref.found.Asserts: // `var _ I = T{}` only checks what the type's own line now says
				refs.Found[i].Kind, refs.Found[i].In = symbols.Use, ""
			default:
				embeds = true
			}
		}
		if !embeds {
			refs.Found = append(refs.Found, implementer)
		}
	}
	return err
}

// goImplementers returns the definitions of the scope's types that have an interface's methods.
func (s *Scope) goImplementers(ctx context.Context, name string) ([]Ref, error) {
	listed, _, err := s.FindFiles(ctx, searchcore.Request{})
	if err != nil {
		return nil, err
	}
	inScope := make(map[string]string, len(listed)) // by absolute path
	for _, file := range listed {
		inScope[filepath.Join(s.Filter.Dir, file.Path)] = file.Path
	}
	var refs []Ref
	for _, tree := range s.Trees {
		inventory, err := anchors.Mine(tree.Root, nil)
		if err != nil {
			return nil, err
		}
		// A type's methods may all be in another file than its definition.
		meets := map[[2]string]bool{}
		for _, id := range inventory.Identifiers {
			if slices.Contains(id.Implements, name) && isGo(id.File) && id.Kind != lang.Interface.String() {
				meets[[2]string{path.Dir(id.File), id.Name}] = true
			}
		}
		for _, id := range inventory.Identifiers {
			if !id.IsType() || !id.IsDefinition() || !meets[[2]string{path.Dir(id.File), id.Name}] {
				continue
			}
			if file, found := inScope[filepath.Join(tree.Root, id.File)]; found {
				data, _ := s.Read(file) // a file that has gone since has no text to show
				text := lineText(linesOf(data), id.Line)
				refs = append(refs, Ref{File: file, Line: id.Line, Kind: symbols.Implements, In: id.Name, Text: text,
					Test: id.Test})
			}
		}
	}
	return refs, nil
}

// dropOtherGoNames leaves out what Go's syntax shows not to be the project's own: strings.Join or t.Run, where
// it has a Join or a Run; a bare call of what is only a method; and a method's call of what is only a function.
func (s *Scope) dropOtherGoNames(refs *Refs) {
	heads := map[string]*ast.File{}
	headOf := func(file string) *ast.File {
		if heads[file] == nil {
			data, _ := s.Read(file)
			// What comes before a syntax error is still returned.
			heads[file], _ = parser.ParseFile(token.NewFileSet(), file, data, parser.ImportsOnly)
		}
		return heads[file]
	}
	// ours holds the names of the packages that define it, and whether each has it outside a type.
	ours := map[string]bool{}
	isMember, isGlobal := false, false
	for _, d := range refs.definitions() {
		if isGo(d.File) {
			global := d.found.Owner == ""
			isField := d.found.Kind == lang.Scope // perhaps of a struct with no name
			isMember, isGlobal = isMember || !global || isField, isGlobal || global
			folder := filepath.Base(filepath.Dir(filepath.Join(s.Filter.Dir, d.File)))
			for _, pkg := range []string{headOf(d.File).Name.Name, folder} {
				ours[pkg] = ours[pkg] || global
			}
		}
	}
	isOther := func(ref Ref) bool {
		r, head := ref.found, headOf(ref.File)
		imported, _ := importedAs(head, r.Qualifier)
		_, ownerIsStandard := importedAs(head, r.OwnerPackage)
		switch {
		case r.Qualifier == "":
			return r.Role == symbols.Call && !isGlobal
		case imported != "" && r.Owner == "":
			return !ours[imported] && !ours[r.Qualifier]
		}
		_, isOurs := ours[r.OwnerPackage]
		return ownerIsStandard && !isOurs || !isMember && !ours[r.Qualifier]
	}
	before, example := len(refs.Found), ""
	refs.Found = slices.DeleteFunc(refs.Found, func(ref Ref) bool {
		if len(ours) == 0 || !isGo(ref.File) || !isOther(ref) {
			return false
		}
		example = cmp.Or(example, fmt.Sprintf("%s:%d", words.QuoteIfNeeded(ref.File), ref.Line))
		return true
	})
	if dropped := before - len(refs.Found); dropped > 0 {
		refs.remark("left out %s of a %s that the project does not define, as at %s",
			words.Counted(dropped, "use"), refs.Name, example)
	}
}

// importedAs returns the last name in the path of the package that a file knows by a name, or "", and
// whether the path is like those of Go's own library.
func importedAs(file *ast.File, name string) (last string, isStandard bool) {
	for _, spec := range file.Imports {
		whole := strings.Trim(spec.Path.Value, "\"`")
		dir, last := path.Split(whole)
		if strings.HasPrefix(last, "v") && strings.Trim(last[1:], "0123456789") == "" { // a major version
			last = path.Base(dir)
		}
		if spec.Name != nil && spec.Name.Name == name || spec.Name == nil && last == name {
			return last, !strings.Contains(whole, ".")
		}
	}
	return "", false
}
