package searchcore

import (
	"context"

	"github.com/terraphim/tkg/internal/sys/worktree"
	"github.com/terraphim/tkg/searchcore/internal/history"
	"github.com/terraphim/tkg/searchcore/internal/query"
)

// historyFor returns the tree's history as of HEAD, or nil if it has none or the query has no use for
// it: a name or a piece of code is found by the code alone.
func (e *Engine) historyFor(ctx context.Context, q *query.Query, progress func(done, total int64)) *history.Index {
	if e.tree.Root == "" || !q.IsInWords() {
		return nil
	}
	e.historyMu.Lock()
	defer e.historyMu.Unlock()
	version := worktree.HistoryVersion(e.tree.Root)
	if version == "" {
		return nil
	}
	if e.history == nil || e.history.Version != version {
		// Where git cannot read the log, the files still rank as those of a folder with no history do.
		e.history, _ = history.Open(ctx, e.tree.Root, version, progress)
	}
	return e.history
}
