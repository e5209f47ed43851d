package anchors

import (
	"fmt"
	"slices"
	"sync"

	"github.com/terraphim/tkg/internal/code/symbols"
	"github.com/terraphim/tkg/kgbuild"
	"github.com/terraphim/tkg/thesaurus"
)

// checkMangled refuses a plan that drops most of a concept's anchors while the code still defines
// them, if the concept's rule looks as if a formatter had rewritten it.
func (s *state) checkMangled(plan *Plan, wanted map[string]anchor) error {
	definedKeys := sync.OnceValues(s.definedKeys)
	var faults []*kgbuild.Fault
	for _, change := range plan.Changes {
		if len(change.Removed) == 0 {
			continue
		}
		concept := s.concepts[slices.IndexFunc(s.concepts, func(c *kgbuild.Concept) bool { return c.Path == change.Path })]
		had, line := len(s.owners.ours[concept]), concept.Mangled()
		if line == 0 || 2*len(change.Removed) <= had {
			continue
		}
		defined, err := definedKeys()
		if err != nil {
			return err
		}
		lost := slices.DeleteFunc(slices.Clone(change.Removed), func(term string) bool {
			_, staysInGraph := wanted[thesaurus.Key(term)]
			return staysInGraph || !defined[thesaurus.Key(term)]
		})
		if 2*len(lost) > had {
			faults = append(faults, &kgbuild.Fault{
				Path: concept.Path, Line: line,
				Problem: fmt.Sprintf("the rule looks rewritten by a formatter, and would drop %d of %d anchors "+
					"that the code still defines, such as %s", len(lost), had, lost[0]),
				Remedy: "write it as you mean it, on one line and with each glob in backticks",
			})
		}
	}
	return kgbuild.JoinFaults(faults)
}

// definedKeys mines every file, since a broken rule no longer says which ones matter.
func (s *state) definedKeys() (map[string]bool, error) {
	c, err := s.view.code(func(string) bool { return true })
	if err != nil {
		return nil, err
	}
	defer c.close()
	keys := map[string]bool{}
	var adding sync.Mutex
	c.mine(c.files, func(_ int, file symbols.File) {
		adding.Lock()
		defer adding.Unlock()
		for _, symbol := range file.Symbols {
			keys[thesaurus.Key(symbol.Name)] = true
		}
	})
	return keys, nil
}
