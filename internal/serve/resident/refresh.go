package resident

import (
	"context"
	"time"

	"github.com/terraphim/tkg/anchors"
	"github.com/terraphim/tkg/internal/sys/worktree"
	"github.com/terraphim/tkg/kgbuild"
)

const (
	// settleTime is how long the tree must be quiet before a refresh, so that a burst of saves makes one.
	settleTime = 500 * time.Millisecond
	// blindRefreshEvery is how often anchors are refreshed when there are no events to go by.
	blindRefreshEvery = 5 * time.Second
)

// KeepAnchors refreshes the selected graph now, and after each change until ctx ends. It reports
// each refresh that changes a file or fails. It waits while git is in the middle of an operation,
// which a changed file could stop.
func (e *Engine) KeepAnchors(ctx context.Context, selection kgbuild.Selection, report func(kgbuild.Graph, *anchors.Plan, error)) {
	ticker := time.NewTicker(settleTime)
	defer ticker.Stop()
	var lastRefresh time.Time
	var lastErr string
	for refreshed, seen := -1, -1; ctx.Err() == nil; {
		_, _ = e.Vocabulary(selection) // which has the graph's own files followed too
		status := e.Status()
		due := status.Changes == seen && seen != refreshed || status.NoEvents != "" && time.Since(lastRefresh) > blindRefreshEvery
		if seen = status.Changes; due && !worktree.InOperation(e.root) {
			graph, plan, err := refresh(selection)
			if err == nil {
				if lastErr = ""; plan.Stale() {
					report(graph, plan, nil)
				}
			} else if err.Error() != lastErr {
				lastErr = err.Error()
				report(graph, nil, err)
			}
			refreshed, lastRefresh = seen, time.Now()
		}
		select {
		case <-ctx.Done():
		case <-ticker.C:
		}
	}
}

func refresh(selection kgbuild.Selection) (kgbuild.Graph, *anchors.Plan, error) {
	graph, err := kgbuild.Locate(selection.Dir, selection.Role)
	if err != nil {
		return graph, nil, err
	}
	plan, err := anchors.Refresh(graph, anchors.Options{})
	return graph, plan, err
}
