package app

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"

	"github.com/terraphim/tkg/internal/app/resident"
	"github.com/terraphim/tkg/internal/sys/safefile"
	"github.com/terraphim/tkg/kgbuild"
	"github.com/terraphim/tkg/searchcore"
)

// Searcher is where a search runs: a Scope, or a Zoekt server.
type Searcher interface {
	Search(context.Context, searchcore.Request) (*searchcore.Result, error)
	Grep(context.Context, searchcore.GrepRequest, resident.Found) (searchcore.Stats, error)
	FindFiles(context.Context, searchcore.Request) ([]searchcore.FileMatch, searchcore.Stats, error)
	Read(source string) ([]byte, error)
	NoGraph() string
}

// Scope searches some trees as one. Each search goes to a resident engine if there is one that will
// take it, and otherwise to the tree's index, once every file has been checked.
type Scope struct {
	Trees []searchcore.Tree
	// Filter's Dir must be set. Its Paths are taken from each tree.
	Filter searchcore.Filter
	Graph  kgbuild.Selection
	// Resident may be nil.
	Resident resident.Runner
	// Progress, if set, is called before an index is opened.
	Progress func() (update func(done, total int64), finish func())
	// Mining, if set, is called before the code may be mined for the graph's sake.
	Mining func() (update func(done, total int), finish func())

	noGraph string
	opened  []*searchcore.Engine
}

// Scope returns the files at paths, or else those under the workspace's folder, that filter accepts.
func (w *Workspace) Scope(filter searchcore.Filter, paths ...string) (*Scope, error) {
	dir, err := filepath.EvalSymlinks(w.Dir)
	if err != nil {
		return nil, err
	}
	filter.Dir = dir
	trees, err := searchcore.Locate(dir, paths...)
	return &Scope{Trees: trees, Filter: filter, Graph: w.Selection()}, cmp.Or(filter.Check(), err)
}

// NoGraph says why the last ranked search had no vocabulary, if it had none.
func (s *Scope) NoGraph() string { return s.noGraph }

// Close releases the indexes that were opened. A process that is about to exit is faster without it.
func (s *Scope) Close() {
	for _, core := range s.opened {
		core.Close()
	}
	s.opened = nil
}

// Open returns a tree's index, up to date.
func (s *Scope) Open(ctx context.Context, tree searchcore.Tree) (*searchcore.Engine, error) {
	var update func(done, total int64)
	if s.Progress != nil {
		var finish func()
		update, finish = s.Progress()
		defer finish()
	}
	core, err := searchcore.OpenContext(ctx, tree, update)
	if err == nil {
		s.opened = append(s.opened, core)
	}
	return core, err
}

func (s *Scope) run(
	ctx context.Context, tree searchcore.Tree, job resident.Job, found resident.Found,
) (*resident.Outcome, error) {
	job.Filter, job.Graph = s.Filter, s.Graph
	job.Filter.Paths, job.Graph.Dir = tree.Paths, s.Filter.Dir
	if job.Exact != nil && job.Exact.ReadsEveryFile() {
		request := *job.Exact
		request.Filter = job.Filter
		stats, err := tree.Grep(ctx, request, found)
		return &resident.Outcome{Stats: stats}, err
	}
	if s.Mining != nil {
		var finish func()
		job.Mining, finish = s.Mining()
		defer finish()
	}
	if s.Resident != nil {
		out, err := s.Resident(ctx, tree.Root, job)
		for i := 0; err == nil && i < len(out.Exact); i++ {
			err = found(out.Exact[i])
		}
		if !errors.Is(err, resident.ErrDeclined) {
			return out, err
		}
	}
	core, err := s.Open(ctx, tree)
	if err != nil {
		return nil, err
	}
	return job.Run(ctx, core, found)
}

// Search is searchcore's ranked search, with the scope's filter and graph.
func (s *Scope) Search(ctx context.Context, request searchcore.Request) (*searchcore.Result, error) {
	result, err := s.answerWithRefs(ctx, request)
	if result != nil || err != nil {
		return result, err
	}
	for _, tree := range s.Trees {
		out, err := s.run(ctx, tree, resident.Job{Ranked: &request}, nil)
		if err != nil {
			return nil, err
		}
		s.noGraph = out.NoGraph
		if result == nil {
			result = out.Ranked
		} else {
			result.Merge(out.Ranked, request.Limit)
		}
	}
	return result, nil
}

// Grep is searchcore's exact search, with the scope's filter.
func (s *Scope) Grep(
	ctx context.Context, request searchcore.GrepRequest, found resident.Found,
) (searchcore.Stats, error) {
	var stats searchcore.Stats
	limit := request.Limit
	for _, tree := range s.Trees {
		if limit > 0 {
			request.Limit = limit - stats.ChunksReturned
			if request.Limit == 0 {
				stats.Truncated = true
				break
			}
		}
		out, err := s.run(ctx, tree, resident.Job{Exact: &request}, found)
		if err != nil {
			return stats, err
		}
		stats.Add(out.Stats)
	}
	return stats, nil
}

// FindFiles is searchcore's search by file name, with the scope's filter.
func (s *Scope) FindFiles(
	ctx context.Context, request searchcore.Request,
) ([]searchcore.FileMatch, searchcore.Stats, error) {
	matches := []searchcore.FileMatch{}
	var stats searchcore.Stats
	for _, tree := range s.Trees {
		out, err := s.run(ctx, tree, resident.Job{Names: &request}, nil)
		if err != nil {
			return nil, stats, err
		}
		matches = append(matches, out.Names...)
		stats.Add(out.Stats)
	}
	searchcore.SortFiles(matches)
	if request.Limit > 0 && len(matches) > request.Limit {
		matches, stats.ChunksReturned, stats.Truncated = matches[:request.Limit], request.Limit, true
	}
	return matches, stats, nil
}

// Read returns the file that a result names as its source.
func (s *Scope) Read(source string) ([]byte, error) {
	return safefile.ReadText(filepath.Join(s.Filter.Dir, source), searchcore.MaxFileSize)
}
