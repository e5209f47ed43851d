// Package anchors keeps a knowledge graph true to the code. It mines the identifiers that a project
// defines, gives each to the concept whose rule takes it, and plans the edits to the concept files,
// the lock and the thesaurus. A check, a dry run and a refresh all make the same Plan, so they
// cannot disagree.
package anchors

import (
	"bytes"
	"errors"
	"strings"

	udiff "github.com/aymanbagabas/go-udiff"

	"github.com/terraphim/tkg/internal/sys/safefile"
	"github.com/terraphim/tkg/kgbuild"
	"github.com/terraphim/tkg/thesaurus"
)

// Options says how to refresh. The zero value mines the work tree.
type Options struct {
	// Staged reads the code and the graph from git's index. Refresh then stages the result, and makes
	// the same change to the work tree, where unstaged edits stay unstaged.
	Staged bool
	// NoStage, with Staged, makes Refresh change the work tree alone.
	NoStage bool
	// Adopt takes over the terms that a person or a script wrote, if they are identifiers of more
	// than one word that the concept's rule takes now.
	Adopt bool
	// QuoteGlobs puts rules' bare globs in backticks, where no markdown formatter can rewrite them.
	QuoteGlobs bool
	// Automatic marks a refresh that a hook or another command brings about. In a project that leaves
	// refreshing to CI, its plan finds faults and changes nothing.
	Automatic bool
	Progress  Progress
}

// Plan is what a refresh would do.
type Plan struct {
	// Changes has an entry for each concept that changes, sorted by path.
	Changes []Change
	// Files are those that are stale: concept files, then the lock, then the thesaurus.
	Files []File
	// Kept lists the anchors that were not found, and stay because a file could not be understood.
	Kept []Kept
	// Unread says which source files could not be mined, and Skipped which concept files were passed over.
	Unread, Skipped []*kgbuild.Fault
	Duplicates      []kgbuild.Duplicate
	// The counts are of the graph as it will be.
	Concepts, Rules, Anchors, Keys int
	// SourceFiles counts the project's files in languages that can be mined.
	SourceFiles int
	// Absent counts those that a partial clone has not fetched.
	Absent int

	// vocabulary and lock are the graph's afterwards.
	vocabulary *thesaurus.Thesaurus
	lock       Lock

	graph   kgbuild.Graph
	view    view
	options Options
	// bothLocks has the lines of the old lock and the new, for as long as a write is under way.
	bothLocks Lock
}

// Change is what happens to one concept.
type Change struct {
	Concept string `json:"concept"`
	Path    string `json:"file"`
	// Line is that of the concept's synonyms, else of its rule.
	Line    int      `json:"line"`
	Added   []string `json:"added"`
	Removed []string `json:"removed"`
	Adopted []string `json:"adopted"`
	// Repaired says that the file held a merge conflict over its synonyms.
	Repaired bool `json:"repaired"`
	// Quoted says that its globs are put in backticks.
	Quoted bool `json:"quoted"`
}

// File is a stale file. Its Path is slash-separated and relative to the project. Old is nil for a new file.
type File struct {
	Path     string
	Old, New []byte
}

// Kept is an anchor that the file at Because may still define.
type Kept struct {
	Concept string `json:"concept"`
	Term    string `json:"term"`
	Because string `json:"because"`
}

// NewPlan plans a refresh of the graph, and writes nothing but caches.
func NewPlan(graph kgbuild.Graph, options Options) (*Plan, error) {
	v, err := openView(graph, options.Staged)
	if err != nil {
		return nil, err
	}
	defer v.close()
	return planFor(graph, v, options)
}

func planFor(graph kgbuild.Graph, v view, options Options) (*Plan, error) {
	now, err := loadSoundState(graph, v)
	if err != nil {
		return nil, err
	}
	taken, err := assign(graph, v, now.rules, options)
	if err != nil {
		return nil, err
	}
	defer taken.code.close()
	taken.gather()
	plan, err := now.planConcepts(taken, options)
	if err != nil {
		return nil, err
	}
	now.planGeneratedFiles(plan)
	if options.Automatic && now.settings.RefreshInCI {
		plan.Changes, plan.Files = nil, nil
	}
	plan.Unread, plan.Absent = faultsOf(taken.unread)
	plan.options, plan.Rules, plan.SourceFiles = options, len(now.rules), taken.code.total
	return plan, nil
}

// planConcepts plans the edits that give each concept the names which its rule has won.
func (s *state) planConcepts(taken *assignment, options Options) (*Plan, error) {
	wanted := make(map[string]anchor, len(taken.winners))
	for key, winner := range taken.winners {
		wanted[key] = anchor{s.ruled[winner.rule], winner.name}
	}
	plan, err := s.reconcile(wanted, taken.mayDefine, options)
	if err != nil {
		return nil, err
	}
	return plan, s.checkMangled(plan, wanted)
}

// Refresh makes a plan and applies it, while no other tkg can write the graph.
func Refresh(graph kgbuild.Graph, options Options) (*Plan, error) {
	if checkedOut(graph.Root) {
		unlock, err := graph.Lock()
		if err != nil {
			return nil, err
		}
		defer unlock()
	}
	plan, err := refreshOnce(graph, options)
	for tries := 1; errors.Is(err, ErrChanged) && tries < maxTries; tries++ {
		plan, err = refreshOnce(graph, options)
	}
	return plan, err
}

// maxTries is how often a refresh starts, if a person saves a concept file each time.
const maxTries = 4

func refreshOnce(graph kgbuild.Graph, options Options) (*Plan, error) {
	plan, err := NewPlan(graph, options)
	if err != nil || !plan.Stale() {
		return plan, err
	}
	defer plan.view.close()
	return plan, plan.view.apply(plan)
}

// Stale reports whether a refresh would change any file.
func (p *Plan) Stale() bool { return len(p.Files) > 0 }

// Diff returns the plan as a unified diff, with paths from the project's root.
func (p *Plan) Diff() string {
	var diff strings.Builder
	for _, file := range p.Files {
		from := "a/" + file.Path
		if file.Old == nil {
			from = "/dev/null"
		}
		before, after := string(safefile.Text(file.Old)), string(safefile.Text(file.New))
		diff.WriteString(udiff.Unified(from, "b/"+file.Path, before, after))
	}
	return diff.String()
}

func (p *Plan) addFile(path string, old, updated []byte) {
	if !bytes.Equal(old, updated) {
		p.Files = append(p.Files, File{path, old, updated})
	}
}
