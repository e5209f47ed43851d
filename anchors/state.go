package anchors

import (
	"cmp"

	"github.com/terraphim/tkg/kgbuild"
	"github.com/terraphim/tkg/thesaurus"
)

// state is a graph as one view has it.
type state struct {
	graph kgbuild.Graph
	view  view
	files []kgbuild.File
	// concepts go with files. Conflicts over synonyms are already resolved in them.
	concepts []*kgbuild.Concept
	// ruled are the concepts that have a rule, and go with rules.
	ruled           []*kgbuild.Concept
	rules           []kgbuild.Rule
	faults, skipped []*kgbuild.Fault
	lock            Lock
	lockFile        []byte
	thesaurusFile   []byte
	owners          ownership
	settings        kgbuild.Settings
}

func loadState(graph kgbuild.Graph, v view) (*state, error) {
	s := &state{graph: graph, view: v}
	var conceptsErr, thesaurusErr, lockErr, settingsErr error
	s.files, s.skipped, conceptsErr = v.concepts()
	s.thesaurusFile, thesaurusErr = v.read(graph.Thesaurus, thesaurus.MaxFileBytes)
	s.lockFile, s.lock, lockErr = v.lock()
	s.settings, settingsErr = readSettings(v)
	if err := cmp.Or(conceptsErr, thesaurusErr, lockErr, settingsErr); err != nil {
		return nil, err
	}
	s.concepts, s.faults = kgbuild.ParseEach(s.files, func(path string, data []byte) (*kgbuild.Concept, []*kgbuild.Fault) {
		return parseRepairing(graph, kgbuild.File{Path: path, Data: data})
	})
	s.ruled, s.rules = withRules(s.concepts)
	s.owners = newOwnership(s.concepts, s.lock.within(graph.Folder))
	return s, nil
}

// loadSoundState is loadState, for which a fault in a concept is an error.
func loadSoundState(graph kgbuild.Graph, v view) (*state, error) {
	s, err := loadState(graph, v)
	if err != nil {
		return nil, err
	}
	return s, kgbuild.JoinFaults(s.faults)
}

func readSettings(v view) (kgbuild.Settings, error) {
	data, err := v.read(kgbuild.SettingsFile, kgbuild.MaxSettingsBytes)
	if err != nil {
		return kgbuild.Settings{}, err
	}
	return kgbuild.ParseSettings(data)
}
