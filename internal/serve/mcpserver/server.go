// Package mcpserver offers search, the graph and learnings to an agent over the Model Context Protocol.
// Results are plain text, which costs a model fewer tokens than JSON.
package mcpserver

import (
	"context"
	"fmt"
	"io"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/terraphim/tkg/internal/app"
	"github.com/terraphim/tkg/internal/app/resident"
	"github.com/terraphim/tkg/internal/sys/parallel"
)

// MaxMessageBytes is the size of the largest request. A larger one ends the connection.
const MaxMessageBytes = 32 << 20

// Options say what a server is about.
type Options struct {
	// Dir is a folder in the project. If it is empty, the server follows the client's roots, and without
	// any it serves ProjectDir, or else the working directory.
	Dir, ProjectDir string
	// Role chooses the graph, and may be empty.
	Role string
	// Agent is the name under which learnings are recorded and used. It defaults to the client's.
	Agent   string
	Version string
	// Share, if set, offers a repository's engine to other processes until ctx ends.
	Share func(ctx context.Context, root string, engine *resident.Engine)
}

type server struct {
	Options
	roots clientRoots

	// mu is held for reading during each call, and for writing to move to another project.
	mu sync.RWMutex
	// home is the project's top: every path is relative to it, and must stay in it.
	home   string
	engine *resident.Engine
	// leave releases the engine.
	leave func()
}

// call is one use of a tool, which ends with its context.
type call struct {
	context.Context
	workspace *app.Workspace
	// agent is the name under which the client's learnings are recorded and used.
	agent string
	// progress is nil unless the client asked to be told.
	progress func(done, total int)
}

// progressOf tells the client every second how many files are read, so that it need not time out.
func progressOf(ctx context.Context, request *mcp.CallToolRequest) func(done, total int) {
	token := request.Params.GetProgressToken()
	if token == nil {
		return nil
	}
	start, told := time.Now(), 0.0
	return func(done, total int) {
		// The protocol's progress must rise, and the count starts again with each pass over the files.
		if seconds := time.Since(start).Seconds(); seconds >= told+1 {
			told = seconds
			_ = request.Session.NotifyProgress(ctx, &mcp.ProgressNotificationParams{ // the answer will fail too
				ProgressToken: token, Progress: seconds, Message: fmt.Sprintf("read %d of %d files", done, total),
			})
		}
	}
}

// Serve answers one client until it closes in, or ctx ends.
func Serve(ctx context.Context, options Options, in io.ReadCloser, out io.WriteCloser) error {
	s := &server{Options: options, leave: func() {}}
	if err := s.moveTo(options.start()); err != nil {
		return err
	}
	defer s.close()
	transport := &mcp.IOTransport{Reader: in, Writer: out, MaxLineLength: MaxMessageBytes}
	return s.tools().Run(ctx, patientTransport{transport})
}

func (s *server) tools() *mcp.Server {
	tools := mcp.NewServer(&mcp.Implementation{Name: "tkg", Version: s.Version}, &mcp.ServerOptions{
		Capabilities:            &mcp.ServerCapabilities{Tools: &mcp.ToolCapabilities{}},
		RootsListChangedHandler: s.roots.changed, //nolint:staticcheck // clients still send it
		Instructions: "Use search to find code in this project by meaning, identifier or exact text; " +
			"it sees edits at once. Use concept for a map of the project, or one part of it. " +
			"When a command fails, call suggest_learnings; report on a suggestion with apply_learning, " +
			"and save a new fix with record_learning.",
	})
	reads := &mcp.ToolAnnotations{ReadOnlyHint: true, OpenWorldHint: new(false)}
	adds := &mcp.ToolAnnotations{DestructiveHint: new(false), OpenWorldHint: new(false)}
	addTool(s, tools, s.search, &mcp.Tool{
		Name: "search", Annotations: reads, InputSchema: searchSchema(),
		Description: "Search the project's files. The default mode ranks passages by words, an identifier, " +
			"or a whole issue or stack trace, and knows the project's synonyms and history. " +
			"Each result gives its path, line and enclosing definition; the best come with their bodies.",
	})
	addTool(s, tools, s.refs, &mcp.Tool{
		Name: "refs", Annotations: reads, InputSchema: refsSchema(),
		Description: "List every definition, implementer, call, import and other use of a name, each with its " +
			"enclosing definition. Comments and strings never count, and tests come last.",
	})
	addTool(s, tools, s.concept, &mcp.Tool{
		Name: "concept", Annotations: reads,
		Description: "With no name, the project's map: its concepts, most central first. Read it before you start. " +
			"With a name, one concept: its definitions, what it uses and what uses it, its docs, tests and commits.",
	})
	addTool(s, tools, s.suggest, &mcp.Tool{
		Name: "suggest_learnings", Annotations: reads,
		Description: "Find recorded failures and their fixes that bear on a command, an error or a question.",
	})
	addTool(s, tools, s.record, &mcp.Tool{
		Name: "record_learning", Annotations: adds,
		Description: "Record a failure and the fix that worked, for other agents. " +
			"Secrets are masked, and a near duplicate is merged.",
	})
	addTool(s, tools, s.apply, &mcp.Tool{
		Name: "apply_learning", Annotations: adds,
		Description: "Report that you tried a suggested learning, and whether it helped. " +
			"This runs nothing; it moves the learning's trust.",
	})
	return tools
}

// addTool adds a tool that answers in text. An error or a panic reaches the model as the tool's result.
func addTool[In any](s *server, tools *mcp.Server, handle func(call, In) (string, error), tool *mcp.Tool) {
	answer := func(ctx context.Context, request *mcp.CallToolRequest, in In) (*mcp.CallToolResult, any, error) {
		if s.Dir == "" && s.roots.mustAsk(request) {
			return askForRoots(), nil, nil
		}
		var content mcp.TextContent
		err := parallel.Catch(func() error {
			s.follow(ctx, request)
			s.mu.RLock()
			defer s.mu.RUnlock()
			workspace, err := app.Open(s.home, s.Role)
			if err == nil {
				content.Text, err = handle(call{ctx, workspace, s.agent(request), progressOf(ctx, request)}, in)
			}
			return err
		})
		return &mcp.CallToolResult{Content: []mcp.Content{&content}}, nil, err
	}
	mcp.AddTool(tools, tool, answer)
}
