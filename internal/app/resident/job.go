package resident

import (
	"context"
	"errors"

	"github.com/terraphim/tkg/anchors"
	"github.com/terraphim/tkg/internal/sys/worktree"
	"github.com/terraphim/tkg/kgbuild"
	"github.com/terraphim/tkg/searchcore"
)

// maxHeldBytes bounds the exact matches that an engine holds for one job. A search with more is left
// to its caller, which can print as it goes: a slow reader must never hold up the engine.
const maxHeldBytes = 8 << 20

// heldOverhead is about what a line or a file costs in memory beyond its text.
const heldOverhead = 96

// Job is one search of one tree. Exactly one of Ranked, Exact, Names and State is set.
type Job struct {
	// Filter and Graph stand in for the request's own filter and vocabulary.
	Filter searchcore.Filter
	Graph  kgbuild.Selection

	Ranked *searchcore.Request
	Exact  *searchcore.GrepRequest
	Names  *searchcore.Request
	State  *StateRequest

	// Mining, if set, hears how far the mining for the graph has come.
	Mining anchors.Progress
}

// StateRequest asks for the files under the absolute path Dir, unless their fingerprint is Known.
type StateRequest struct {
	Dir   string
	Known uint64
}

// Outcome is what a Job found.
type Outcome struct {
	Ranked *searchcore.Result
	// NoGraph, if set, says why a ranked search had no vocabulary.
	NoGraph string

	Exact []searchcore.FileMatches
	Names []searchcore.FileMatch
	Stats searchcore.Stats
	State worktree.State

	heldBytes int
}

// Runner answers a job about the tree at root, or returns ErrDeclined.
type Runner func(ctx context.Context, root string, job Job) (*Outcome, error)

// Found takes one file's exact matches.
type Found = func(searchcore.FileMatches) error

// Run does the job on an index that is up to date. Exact matches go to found, or if that is nil to the outcome.
func (job Job) Run(ctx context.Context, core *searchcore.Engine, found Found) (out *Outcome, err error) {
	out = &Outcome{}
	holds := found == nil
	if holds {
		found = out.hold
	}
	switch {
	case job.Ranked != nil:
		request := *job.Ranked
		request.Filter = job.Filter
		request.Vocabulary, err = anchors.Vocabulary(job.Graph, core, job.Mining)
		if errors.Is(err, kgbuild.ErrNoGraph) {
			out.NoGraph = err.Error()
		} else if err != nil {
			return nil, err
		}
		out.Ranked, err = core.SearchContext(ctx, request)
	case job.Exact != nil:
		request := *job.Exact
		request.Filter = job.Filter
		request.Transient = request.Transient && !holds
		out.Stats, err = core.Grep(ctx, request, found)
	case job.Names != nil:
		request := *job.Names
		request.Filter = job.Filter
		out.Names, out.Stats, err = core.FindFiles(ctx, request)
	case job.State != nil:
		var seen bool
		out.State, seen = core.State(job.State.Dir, job.State.Known)
		if !seen {
			err = ErrDeclined
		}
	default:
		err = ErrDeclined
	}
	return out, err
}

func (out *Outcome) hold(file searchcore.FileMatches) error {
	out.Exact = append(out.Exact, file)
	out.heldBytes += heldOverhead + len(file.Source)
	for _, line := range file.Lines {
		out.heldBytes += heldOverhead + len(line.Text) + 16*len(line.Marks)
	}
	if out.heldBytes > maxHeldBytes {
		return ErrDeclined
	}
	return nil
}
