package symbols

import (
	"strings"

	"github.com/terraphim/tkg/internal/code/lang"
)

// isPublic is asked only about definitions that are neither local nor inside something private.
func (d *definition) isPublic(rule lang.Visibility) bool {
	inside := func(kind lang.Kind) bool { return d.parent != nil && d.parent.Kind == kind }
	switch rule {
	case lang.SaysPub:
		inTrait := inside(lang.Trait) || inside(lang.Impl) && len(d.parent.Implements) > 0
		return d.Kind == lang.Impl || inTrait || d.says("pub") && !d.says("crate", "super", "self", "in")
	case lang.Capitalised:
		return isCapitalised([]byte(d.Name))
	case lang.NoUnderscore:
		return !strings.HasPrefix(d.Name, "_") && (d.Kind != lang.Value || d.Name == strings.ToUpper(d.Name))
	case lang.Exported:
		if d.Kind == lang.Method {
			return d.isPublic(lang.NotRestricted) && !strings.HasPrefix(d.Name, "#")
		}
		return d.exported || d.inScript && d.Kind != lang.Value
	case lang.NotLocal:
		return d.exported && d.Kind != lang.Value || !d.says("local")
	case lang.NotPrivate:
		return !d.says("private", "fileprivate", "protected", "defp", "defmacrop", "defguardp", "typep")
	case lang.SaysPublic:
		return d.says("public") || inside(lang.Interface) && d.isPublic(lang.NotRestricted)
	case lang.Linked:
		if d.parent == nil {
			return d.Kind != lang.Function || !d.says("static")
		}
		return d.section == "public" || d.section == "" && !inside(lang.ClassType)
	case lang.NotInPrivateSection:
		return d.Kind.IsType() || d.section == "" || d.section == "public"
	}
	return !d.says("private", "protected", "internal")
}
