package app

import (
	"cmp"
	"errors"

	"github.com/terraphim/tkg/anchors"
	"github.com/terraphim/tkg/kgbuild"
)

// Identifiers mines the code, and assigns each identifier to the concept whose rule takes it. It also
// returns the number of rules. If graphOptional is set, a project with no graph has none.
func (w *Workspace) Identifiers(graphOptional bool, progress func(done, total int)) (*anchors.Inventory, int, error) {
	var concepts []*kgbuild.Concept
	var lock anchors.Lock
	graph, err := w.Graph()
	if err == nil {
		concepts, err = graph.Load()
	}
	if err == nil {
		lock, err = anchors.ReadLock(graph)
	}
	if err != nil && (!graphOptional || !errors.Is(err, kgbuild.ErrNoGraph)) {
		return nil, 0, err
	}
	inventory, err := anchors.Mine(cmp.Or(w.Project, w.Root()), progress)
	if err != nil {
		return nil, 0, err
	}
	return inventory, len(inventory.Assign(concepts, lock)), nil
}
