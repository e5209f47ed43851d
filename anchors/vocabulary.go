package anchors

import (
	"github.com/terraphim/tkg/kgbuild"
	"github.com/terraphim/tkg/thesaurus"
)

// CodeVersion returns a text that changes whenever a file under the folder root does, or "" if it cannot tell.
type CodeVersion func(root string) string

// Vocabulary is kgbuild.Vocabulary with the anchors that a refresh would leave now, so that it is right on
// a branch that has not been refreshed. It writes only caches. version and progress may be nil.
func Vocabulary(selection kgbuild.Selection, version CodeVersion, progress Progress) (*thesaurus.Thesaurus, error) {
	if graph, found := kgbuild.GraphOf(selection); found {
		if flat, err := refreshedVocabulary(graph, version, progress); err == nil {
			return thesaurus.FromBytes(flat)
		}
	}
	return kgbuild.Vocabulary(selection) // what stops a refresh need not stop a reader
}

func refreshedVocabulary(graph kgbuild.Graph, version CodeVersion, progress Progress) ([]byte, error) {
	refresh := func([]kgbuild.File) ([]byte, error) {
		plan, err := NewPlan(graph, Options{Progress: progress})
		if err != nil {
			return nil, err
		}
		return plan.vocabulary.Bytes(), nil
	}
	var now string
	if version != nil {
		now = version(graph.Root)
	}
	if now == "" {
		return refresh(nil)
	}
	return graph.CachedAt("refreshed "+thesaurus.Format, cacheRevision+now, refresh)
}
