package resident

import (
	"context"
	"errors"

	"github.com/terraphim/tkg/kgbuild"
	"github.com/terraphim/tkg/searchcore"
)

// maxHeldBytes bounds the exact matches that an engine holds for one job. A search with more is left
// to its caller, which can print as it goes: a slow reader must never hold up the engine.
const maxHeldBytes = 8 << 20

// heldOverhead is about what a line or a file costs in memory beyond its text.
const heldOverhead = 96

// Job is one search of one tree. Exactly one of Ranked, Exact and Names is set.
type Job struct {
	// Filter and Graph stand in for the request's own filter and vocabulary.
	Filter searchcore.Filter
	Graph  kgbuild.Selection

	Ranked *searchcore.Request
	Exact  *searchcore.GrepRequest
	Names  *searchcore.Request
}

// Outcome is what a Job found.
type Outcome struct {
	Ranked *searchcore.Result
	// NoGraph, if set, says why a ranked search had no vocabulary.
	NoGraph string

	Exact []searchcore.FileMatches
	Names []searchcore.FileMatch
	Stats searchcore.Stats
}

// Runner answers a job about the tree at root, or returns ErrDeclined.
type Runner func(ctx context.Context, root string, job Job) (*Outcome, error)

// Run does the job on an index that is up to date.
func (job Job) Run(ctx context.Context, core *searchcore.Engine) (*Outcome, error) {
	var out Outcome
	var err error
	switch {
	case job.Ranked != nil:
		request := *job.Ranked
		request.Filter = job.Filter
		request.Vocabulary, err = kgbuild.Vocabulary(job.Graph)
		if errors.Is(err, kgbuild.ErrNoGraph) {
			out.NoGraph = err.Error()
		} else if err != nil {
			return nil, err
		}
		out.Ranked, err = core.SearchContext(ctx, request)
	case job.Exact != nil:
		request, held := *job.Exact, 0
		request.Filter = job.Filter
		out.Stats, err = core.Grep(ctx, request, func(file searchcore.FileMatches) error {
			held += heldOverhead + len(file.Source)
			for _, line := range file.Lines {
				held += heldOverhead + len(line.Text) + 16*len(line.Marks)
			}
			out.Exact = append(out.Exact, file)
			if held > maxHeldBytes {
				return ErrDeclined
			}
			return nil
		})
	case job.Names != nil:
		request := *job.Names
		request.Filter = job.Filter
		out.Names, out.Stats, err = core.FindFiles(ctx, request)
	default:
		err = ErrDeclined
	}
	return &out, err
}
