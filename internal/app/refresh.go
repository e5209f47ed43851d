package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"time"

	"github.com/terraphim/tkg/anchors"
	"github.com/terraphim/tkg/internal/app/resident"
	"github.com/terraphim/tkg/internal/sys/parallel"
	"github.com/terraphim/tkg/internal/sys/project"
	"github.com/terraphim/tkg/internal/sys/stamp"
	"github.com/terraphim/tkg/internal/sys/worktree"
	"github.com/terraphim/tkg/kgbuild"
)

const (
	// quietTime is how long the tree must be quiet before a refresh, so that a burst of saves makes one.
	quietTime = 500 * time.Millisecond
	// pollEvery is how often anchors are refreshed when there are no events to go by.
	pollEvery = 5 * time.Second
)

// RefreshRequest says which graphs to refresh, and how.
type RefreshRequest struct {
	anchors.Options
	// Here says that the project is the workspace's folder itself, and none above it.
	Here     bool
	AllRoles bool
	// PlanOnly writes nothing.
	PlanOnly bool
}

// Refreshed takes the plan that was made for a graph, or the error that stopped it.
type Refreshed func(kgbuild.Graph, *anchors.Plan, error)

// Refresh brings graphs up to date with the code, and stops at the first that fails. If there is
// none, the error is kgbuild.ErrNoGraph.
func (w *Workspace) Refresh(ctx context.Context, request RefreshRequest, report Refreshed) error {
	request.Staged = request.Staged || w.GraphIsLeftOut(request.Here)
	graphs, err := w.graphsToRefresh(request)
	if err != nil {
		return err
	}
	refresh := anchors.Refresh
	if request.PlanOnly {
		refresh = anchors.NewPlan
	}
	absent := fmt.Errorf("%w: there is no %s folder; `tkg init` makes one", kgbuild.ErrNoGraph, project.DirName)
	found, seen := false, map[string]bool{}
	for _, graph := range graphs {
		if ctx.Err() != nil || seen[graph.Thesaurus] { // roles may share one
			continue
		}
		seen[graph.Thesaurus] = true
		plan, err := refresh(graph, request.Options)
		if errors.Is(err, kgbuild.ErrNoGraph) {
			absent = err
			continue
		}
		report(graph, plan, err)
		if err != nil {
			return err
		}
		found = true
	}
	if found || ctx.Err() != nil {
		return ctx.Err()
	}
	return absent
}

// GraphIsLeftOut reports whether a sparse checkout leaves the graph out, so that Refresh works on git's
// index. here is as in RefreshRequest.
func (w *Workspace) GraphIsLeftOut(here bool) bool {
	root := cmp.Or(w.Project, w.Root())
	if here {
		root = w.Dir
	}
	return errors.Is(kgbuild.DefaultGraph(root).CheckPresent(), kgbuild.ErrLeftOut)
}

func (w *Workspace) graphsToRefresh(request RefreshRequest) ([]kgbuild.Graph, error) {
	root, checkedOut := cmp.Or(w.Project, w.Root()), w.Project != ""
	if request.Here {
		root, checkedOut = w.Dir, w.Project == w.Dir
	}
	switch {
	case checkedOut && request.AllRoles:
		return kgbuild.Graphs(root)
	case checkedOut:
		graph, err := w.Graph()
		return []kgbuild.Graph{graph}, err
	case !request.Staged:
		return nil, nil
	}
	graphs, err := anchors.StagedGraphs(root)
	if errors.Is(err, worktree.ErrNotInGit) {
		return nil, nil // no graph: a shared hook also runs for work trees that have no .git
	}
	if err == nil && w.Role != "" {
		return nil, fmt.Errorf("--role needs %s checked out; use --all-roles", project.DirName)
	}
	return graphs, err
}

// KeepFresh refreshes the graph now, and after each change to it or to engine's tree until ctx ends. It
// reports each refresh that changes a file or fails in a new way. It waits while git is in the middle
// of an operation, which a changed file could stop.
func (w *Workspace) KeepFresh(ctx context.Context, engine *resident.Engine, report Refreshed) {
	var seen, refreshed, lastErr string
	var lastRefresh time.Time
	for ticks := time.Tick(quietTime); ctx.Err() == nil; {
		status := engine.Status()
		now := fmt.Sprint(status.Changes, w.graphStamps())
		due := now == seen && now != refreshed || status.NoEvents != "" && time.Since(lastRefresh) > pollEvery
		seen = now
		if due && !worktree.InOperation(status.Root) {
			err := parallel.Catch(func() error {
				return w.Refresh(ctx, RefreshRequest{}, func(graph kgbuild.Graph, plan *anchors.Plan, err error) {
					if err == nil && plan.Stale() {
						report(graph, plan, nil)
					}
				})
			})
			if err != nil && err.Error() != lastErr && ctx.Err() == nil {
				report(kgbuild.Graph{}, nil, err)
			}
			refreshed, lastErr, lastRefresh = now, fmt.Sprint(err), time.Now()
		}
		select {
		case <-ctx.Done():
		case <-ticks:
		}
	}
}

// graphStamps change with the concept files, of which the engine hears nothing if git ignores them.
func (w *Workspace) graphStamps() (stamps []stamp.Stamp) {
	if graph, err := w.Graph(); err == nil {
		_ = filepath.WalkDir(graph.Abs(graph.Dir), func(path string, _ fs.DirEntry, _ error) error {
			stamps = append(stamps, stamp.Of(path).Stamp)
			return nil
		})
	}
	return stamps
}
