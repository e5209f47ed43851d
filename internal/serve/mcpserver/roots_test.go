//nolint:staticcheck // the protocol has deprecated roots, and clients still use them
package mcpserver

import (
	"context"
	"io"
	"net/url"
	"path/filepath"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/terraphim/tkg/internal/serve/watch"
	"github.com/terraphim/tkg/internal/testutil/sandbox"
)

func TestTheServerFollowsTheAgentIntoAWorktree(t *testing.T) {
	for _, version := range []string{"2025-06-18", asksInResults} {
		main := sandbox.Repository(t, `echo 'needle main' > where.txt; git add .; git commit -qm one
			git worktree add -qb linked '.claude/w t'; echo 'needle linked' > '.claude/w t/where.txt'
			mkdir ../docs; echo 'needle docs' > ../docs/where.txt`)
		root := func(dir string) *mcp.Root {
			return &mcp.Root{URI: (&url.URL{Scheme: "file", Path: filepath.Join(main, dir)}).String()}
		}
		agent := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil)
		serverIn, clientOut := io.Pipe()
		clientIn, serverOut := io.Pipe()
		done := make(chan error)
		options := Options{ProjectDir: main, Share: watch.NewSharer().Share}
		go func() { done <- Serve(context.Background(), options, serverIn, serverOut) }()
		transport := &mcp.IOTransport{Reader: clientIn, Writer: clientOut}
		session, err := agent.Connect(t.Context(), transport, &mcp.ClientSessionOptions{ProtocolVersion: version})
		sandbox.Must(t, err)
		searches := func(where string) {
			t.Helper()
			client{t, session}.expect("search", arguments{"query": "needle", "mode": "literal"}, `^where.txt\n 1: needle `+where)
			for name, dir := range map[string]string{"main": ".", "linked": ".claude/w t"} {
				expectShared(t, filepath.Join(main, dir), name == where)
			}
		}
		searches("main")
		agent.AddRoots(root("../docs"), root("."))
		searches("main")
		agent.AddRoots(root(".claude/w t"))
		searches("linked")
		agent.RemoveRoots(root(".claude/w t").URI)
		searches("main")
		agent.RemoveRoots(root(".").URI)
		searches("docs")
		_ = session.Close()
		<-done
	}
}

// expectShared checks whether searches of the tree at root reach a server, which may still be about to listen.
func expectShared(t *testing.T, root string, want bool) {
	t.Helper()
	for deadline := time.Now().Add(30 * time.Second); ; time.Sleep(10 * time.Millisecond) {
		_, err := watch.AskSharedStatus(t.Context(), root)
		if (err == nil) == want {
			return
		}
		if !want || time.Now().After(deadline) {
			t.Fatalf("%s: shared is not %v: %v", root, want, err)
		}
	}
}
