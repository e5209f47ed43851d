package watch

import (
	"context"
	"net"
	"time"

	"github.com/terraphim/tkg/internal/app/resident"
	"github.com/terraphim/tkg/internal/sys/safefile"
	"github.com/terraphim/tkg/internal/sys/socket"
)

// Sharer lets searches use the engine of a process that holds one for other work, as `tkg mcp` does.
// Nobody started that for their sake, so it never fails, and never keeps a watcher from starting.
type Sharer struct{ greeting greeting }

// NewSharer must be called at start-up, before an upgrade can replace the program's file.
func NewSharer() Sharer { return Sharer{ownGreeting()} }

// Share answers from a prepared engine until ctx ends. Of those that share a tree, one listens and the
// others wait for it to go. They need no lock: of two that start to listen at once, one soon finds its file gone.
func (sharer Sharer) Share(ctx context.Context, root string, engine *resident.Engine) {
	s := &Server{root: root, path: sharedSocketPath(root, sharer.greeting), greeting: sharer.greeting}
	for ctx.Err() == nil {
		if isVacant(s.path) && safefile.Exists(root) && s.makeFolder() == nil {
			_ = s.listen(ctx, engine, func() {})
		}
		select {
		case <-ctx.Done():
		case <-time.After(lookEvery):
		}
	}
}

func isVacant(path string) bool {
	conn, err := net.Dial("unix", path)
	if err == nil {
		_ = conn.Close()
	}
	return socket.NobodyListens(err)
}
