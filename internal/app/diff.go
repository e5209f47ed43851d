package app

import (
	"context"
	"errors"

	"github.com/terraphim/tkg/internal/graph/codemap"
	"github.com/terraphim/tkg/internal/graph/kgdiff"
	"github.com/terraphim/tkg/kgbuild"
)

// Diff compares two revisions, given as for kgdiff.Compare.
func (w *Workspace) Diff(ctx context.Context, from, to string, options MapOptions) (kgdiff.Diff, error) {
	graph, err := w.Graph()
	if err != nil {
		return kgdiff.Diff{}, err
	}
	return kgdiff.Compare(graph, from, to, func() (*codemap.Map, error) {
		m, err := w.Map(ctx, options)
		// A change may remove or break the graph, and is then still worth comparing.
		if _, isFault := errors.AsType[*kgbuild.Fault](err); isFault || errors.Is(err, kgbuild.ErrNoGraph) {
			return &codemap.Map{}, nil
		}
		return m, err
	})
}
