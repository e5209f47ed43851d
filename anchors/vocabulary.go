package anchors

import (
	"github.com/terraphim/tkg/internal/code/symbols"
	"github.com/terraphim/tkg/internal/sys/worktree"
	"github.com/terraphim/tkg/kgbuild"
	"github.com/terraphim/tkg/thesaurus"
)

// Checked is what has just checked a tree's files, as a searchcore.Engine has, and so spares a second look.
type Checked interface {
	// Version returns a text that changes whenever a file under the folder root does, or "" if it cannot tell.
	Version(root string) string
	// State returns those files, if it knows them all.
	State(root string, known uint64) (worktree.State, bool)
}

// Vocabulary is kgbuild.Vocabulary with the anchors that a refresh would leave now, so that it is right on
// a branch that has not been refreshed. It writes only caches. tree and progress may be nil.
func Vocabulary(selection kgbuild.Selection, tree Checked, progress Progress) (*thesaurus.Thesaurus, error) {
	if graph, found := kgbuild.GraphOf(selection); found {
		if flat, err := refreshedVocabulary(graph, tree, progress); err == nil {
			return thesaurus.FromBytes(flat)
		}
	}
	return kgbuild.Vocabulary(selection) // what stops a refresh need not stop a reader
}

func refreshedVocabulary(graph kgbuild.Graph, tree Checked, progress Progress) ([]byte, error) {
	options := Options{Progress: progress}
	fromDisk := func() ([]byte, error) {
		plan, err := planFor(graph, diskView{graph}, options)
		if err != nil {
			return nil, err
		}
		return plan.vocabulary.Bytes(), nil
	}
	var now string
	if tree != nil {
		now = tree.Version(graph.Root)
	}
	if now == "" {
		return fromDisk()
	}
	var state worktree.State // filled in only if the cache is stale, and before Covers is called
	version := kgbuild.Version{Name: cacheRevision + symbols.Version() + now, Covers: state.Has}
	return graph.CachedAt("refreshed "+thesaurus.Format, version, func(concepts []kgbuild.File) ([]byte, error) {
		var isKnown bool
		if state, isKnown = tree.State(graph.Root, 0); !isKnown {
			return fromDisk()
		}
		v, err := newCheckedView(graph, state.Files, concepts)
		if err != nil {
			return nil, err
		}
		return vocabularyAfterEdits(v, options)
	})
}
