// Package mcpserver offers search, the graph and learnings to an agent over the Model Context Protocol.
// Results are plain text, which costs a model fewer tokens than JSON.
package mcpserver

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/terraphim/tkg/internal/serve/resident"
	"github.com/terraphim/tkg/internal/sys/project"
	"github.com/terraphim/tkg/internal/sys/worktree"
	"github.com/terraphim/tkg/kgbuild"
	"github.com/terraphim/tkg/searchcore"
)

// MaxMessageBytes is the size of the largest request. A larger one ends the connection.
const MaxMessageBytes = 32 << 20

// Options say what a server is about.
type Options struct {
	// Dir is a folder in the project.
	Dir string
	// Role chooses the graph, and may be empty.
	Role string
	// Agent is the name under which learnings are recorded and used. It defaults to the client's.
	Agent   string
	Version string
}

type server struct {
	Options
	// home is the project's top: every path is relative to it, and must stay in it.
	home string
	// tree is home's place in the tree that is indexed, which is larger if the project is part of a repository.
	tree searchcore.Tree

	mu     sync.Mutex
	engine *resident.Engine
}

// Serve answers one client until it closes in, or ctx ends.
func Serve(ctx context.Context, options Options, in io.ReadCloser, out io.WriteCloser) error {
	s, err := newServer(options)
	if err != nil {
		return err
	}
	// Outside git, the folder could be all of the user's home: that is read only if a search asks.
	if _, inGit := worktree.Top(s.home); inGit {
		go s.resident() //nolint:errcheck // the first search meets the error again
	}
	defer s.close()
	return s.tools().Run(ctx, patientTransport{&mcp.IOTransport{Reader: in, Writer: out, MaxLineLength: MaxMessageBytes}})
}

func newServer(options Options) (*server, error) {
	dir, err := filepath.Abs(options.Dir)
	if err == nil {
		dir, err = filepath.EvalSymlinks(dir)
	}
	if err != nil {
		return nil, err
	}
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		return nil, fmt.Errorf("%s is not a folder", options.Dir)
	}
	top, _ := worktree.Top(dir)
	home, _ := project.Find(dir)
	if len(top) > len(home) {
		home = top
	} else if home == "" {
		home = dir
	}
	trees, err := searchcore.Locate(home)
	if err != nil {
		return nil, err
	}
	return &server{Options: options, home: home, tree: trees[0]}, nil
}

func (s *server) resident() (_ *resident.Engine, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.engine == nil {
		s.engine, err = resident.Open(s.tree.Root, nil)
	}
	return s.engine, err
}

// close does not wait for an index that is still being built: a client that has left expects a quick exit.
func (s *server) close() {
	if s.mu.TryLock() && s.engine != nil {
		s.engine.Close()
	}
}

func (s *server) graph() kgbuild.Selection { return kgbuild.Selection{Dir: s.home, Role: s.Role} }

func (s *server) tools() *mcp.Server {
	tools := mcp.NewServer(&mcp.Implementation{Name: "tkg", Version: s.Version}, &mcp.ServerOptions{
		Capabilities: &mcp.ServerCapabilities{Tools: &mcp.ToolCapabilities{}},
		Instructions: "Use search to find code in this project by meaning, identifier or exact text; it sees edits at once. " +
			"Use concept for the project's own vocabulary. When a command fails, call suggest_learnings; " +
			"report on a suggestion with apply_learning, and save a new fix with record_learning.",
	})
	reads := &mcp.ToolAnnotations{ReadOnlyHint: true, OpenWorldHint: new(false)}
	adds := &mcp.ToolAnnotations{DestructiveHint: new(false), OpenWorldHint: new(false)}
	addTool(tools, s.search, &mcp.Tool{
		Name: "search", Annotations: reads, InputSchema: searchSchema(),
		Description: "Search the project's files. The default mode ranks passages by words or an identifier, definitions first, " +
			"and knows the project's synonyms. Each result gives its path, line and enclosing definition.",
	})
	addTool(tools, s.concept, &mcp.Tool{
		Name: "concept", Annotations: reads,
		Description: "Look up a concept in the project's knowledge graph: its terms, where they are defined, and related concepts.",
	})
	addTool(tools, s.suggest, &mcp.Tool{
		Name: "suggest_learnings", Annotations: reads,
		Description: "Find recorded failures and their fixes that bear on a command, an error or a question.",
	})
	addTool(tools, s.record, &mcp.Tool{
		Name: "record_learning", Annotations: adds,
		Description: "Record a failure and the fix that worked, for other agents. Secrets are masked, and a near duplicate is merged.",
	})
	addTool(tools, s.apply, &mcp.Tool{
		Name: "apply_learning", Annotations: adds,
		Description: "Report that you tried a suggested learning, and whether it helped. This runs nothing; it moves the learning's trust.",
	})
	return tools
}

// addTool adds a tool that answers in text. An error reaches the model as the tool's result.
func addTool[In any](tools *mcp.Server, handle func(*mcp.CallToolRequest, In) (string, error), tool *mcp.Tool) {
	mcp.AddTool(tools, tool, func(_ context.Context, request *mcp.CallToolRequest, in In) (*mcp.CallToolResult, any, error) {
		text, err := handle(request, in)
		return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: text}}}, nil, err
	})
}
