package app

import (
	"path"
	"slices"
	"strings"

	"github.com/terraphim/tkg/internal/code/symbols"
	"github.com/terraphim/tkg/internal/text/words"
)

// homes returns what can qualify a definition's name: its type, or else its file and its folder.
func (r Ref) homes() []string {
	if r.found.Owner != "" {
		return []string{r.found.Owner}
	}
	stem, _, _ := strings.Cut(path.Base(r.File), ".")
	if isGo(r.File) || slices.Contains([]string{"mod", "lib", "index", "__init__"}, stem) { // the folder is the module
		return []string{path.Base(path.Dir(r.File))}
	}
	return []string{stem, path.Base(path.Dir(r.File))}
}

// narrow drops the references that the syntax shows to belong to something other than the qualifier.
func (r *Refs) narrow(qualifier string) {
	if qualifier == "" {
		r.remarkOnNamesakes()
		return
	}
	isDefined, isMember, rivals := false, false, map[string]bool{}
	for _, d := range r.definitions() {
		if slices.Contains(d.homes(), qualifier) {
			isDefined, isMember = true, isMember || d.found.Owner != ""
			continue
		}
		for _, home := range d.homes() {
			rivals[home] = true
		}
	}
	var kept []Ref
	unsure := 0
	for _, ref := range r.Found {
		owner, written := ref.found.Owner, ref.found.Qualifier
		isBare := owner == "" && written == ""
		switch {
		case ref.Kind == symbols.Definition:
			if slices.Contains(ref.homes(), qualifier) {
				kept = append(kept, ref)
			}
		case owner == qualifier || written == qualifier:
			kept = append(kept, ref)
		case !isDefined || rivals[owner] || owner == "" && rivals[written] && !isMember || isBare && isMember:
		case !isMember && written != "" && owner != "": // a member of some type, where a function was asked for
		default:
			kept, unsure = append(kept, ref), unsure+1
		}
	}
	r.Found = kept
	if unsure > 0 && len(rivals) > 0 {
		r.remark("the syntax does not tell whose %s is meant in %d of these places", r.Name, unsure)
	}
}

// remarkOnNamesakes says so if several things have the name. A type's constructors, and a function's
// overloads and prototypes, are one thing.
func (r *Refs) remarkOnNamesakes() {
	const shown = 4
	var names []string
	definitions := r.definitions()
	sortRefs(definitions)
	for _, d := range definitions {
		name := d.homes()[0] + "." + r.Name
		if d.found.Owner != r.Name && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	if len(names) < 2 {
		return
	}
	list := words.Printable(strings.Join(names[:min(len(names), shown)], ", "))
	if len(names) > shown {
		list += ", …"
	}
	r.remark("%d things are named %s, and this lists the uses of all; ask for one to narrow it: %s",
		len(names), r.Name, list)
}
