package codemap

import (
	"github.com/zeebo/xxh3"

	"github.com/terraphim/tkg/anchors"
	"github.com/terraphim/tkg/kgbuild"
	"github.com/terraphim/tkg/thesaurus"
)

// Source is a graph, and the project whose code it describes.
type Source struct {
	root, name string
	// id tells a project's graphs apart, and version stands for all that load would return.
	id      string
	version uint64
	load    func() ([]*kgbuild.Concept, anchors.Lock, error)
}

// FromGraph reads a folder of concepts. A missing one is kgbuild.ErrNoGraph.
func FromGraph(graph kgbuild.Graph) (Source, error) {
	files, _, err := graph.Files()
	if err != nil {
		return Source{}, err
	}
	lock, err := graph.Read(kgbuild.LockFile, thesaurus.MaxFileBytes)
	if err != nil {
		return Source{}, err
	}
	version := xxh3.HashSeed(lock, xxh3.HashString(graph.Name))
	for _, file := range files {
		version = xxh3.HashSeed(file.Data, xxh3.HashStringSeed(file.Path, version))
	}
	load := func() ([]*kgbuild.Concept, anchors.Lock, error) {
		concepts, err := kgbuild.ParseAll(files)
		if err != nil {
			return nil, nil, err
		}
		lock, err := anchors.ReadLock(graph)
		return concepts, lock, err
	}
	return Source{root: graph.Root, name: graph.Name, id: graph.Dir, version: version, load: load}, nil
}

// FromVocabulary is for a graph that has no concept files in the project at the absolute path root.
func FromVocabulary(root string, vocabulary *thesaurus.Thesaurus) Source {
	load := func() ([]*kgbuild.Concept, anchors.Lock, error) {
		var concepts []*kgbuild.Concept
		named := map[string]*kgbuild.Concept{}
		for entry := range vocabulary.Entries() {
			if named[entry.NTerm] == nil {
				named[entry.NTerm] = &kgbuild.Concept{Stem: entry.NTerm}
				concepts = append(concepts, named[entry.NTerm])
			}
			named[entry.NTerm].Synonyms = append(named[entry.NTerm].Synonyms, kgbuild.Item{Text: entry.Key})
		}
		return concepts, nil, nil
	}
	return Source{root: root, name: vocabulary.Name(), version: xxh3.Hash(vocabulary.Bytes()), load: load}
}

// Root is the absolute path of the project.
func (s Source) Root() string { return s.root }

// graph is a Source, loaded.
type graph struct {
	concepts   []*kgbuild.Concept
	lock       anchors.Lock
	vocabulary *thesaurus.Thesaurus
}

func (s Source) graph() (graph, error) {
	concepts, lock, err := s.load()
	vocabulary, _ := kgbuild.Compile(s.name, concepts)
	return graph{concepts, lock, vocabulary}, err
}
