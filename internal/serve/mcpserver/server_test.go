package mcpserver

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/terraphim/tkg/internal/app/resident"
	"github.com/terraphim/tkg/internal/sys/parallel"
	"github.com/terraphim/tkg/internal/testutil/sandbox"
	"github.com/terraphim/tkg/internal/trust"
)

type arguments = map[string]any

type client struct {
	*testing.T
	session *mcp.ClientSession
}

// newProject makes a repository beside a folder "outside", and a user with an empty home.
func newProject(t *testing.T) string {
	for _, name := range []string{"HOME", "TKG_CACHE_DIR"} {
		t.Setenv(name, t.TempDir())
	}
	for _, name := range []string{"XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME"} {
		t.Setenv(name, "")
	}
	dir := filepath.Join(t.TempDir(), "repo")
	for name, text := range map[string]string{
		".terraphim/kg/tool.md":  "# Tool\n\nSomething an agent calls.\n\nsynonyms:: gadget, ReadTool, EditTool\nrelated:: session\n",
		".terraphim/kg/agent.md": "related:: gadget\n", ".terraphim/kg/session.md": "# Session\n",
		"src/tools.rs":      "pub struct EditTool;\n\npub struct ReadTool;\n\nimpl ReadTool {\n    pub fn run(&self) {\n        open(m[0]);\n    }\n}\n",
		"src/many.txt":      strings.Repeat("a common line\n", 300),
		".gitignore":        "build\n",
		"build/out.txt":     "built artefact\n",
		"../outside/secret": "forbidden fruit\n",
	} {
		put(t, filepath.Join(dir, name), text)
	}
	if err := errors.Join(exec.Command("git", "init", "-q", dir).Run(), os.Symlink("../outside", dir+"/link"), os.Symlink("../outside/secret", dir+"/file")); err != nil {
		t.Fatal(err)
	}
	return dir
}

func put(t *testing.T, file, text string) {
	if err := errors.Join(os.MkdirAll(filepath.Dir(file), 0o755), os.WriteFile(file, []byte(text), 0o644)); err != nil {
		t.Fatal(err)
	}
}

func connect(t *testing.T, dir, name string) client {
	serverIn, clientOut := io.Pipe()
	clientIn, serverOut := io.Pipe()
	done := make(chan error)
	go func() { done <- Serve(context.Background(), Options{Dir: dir}, serverIn, serverOut) }()
	session, err := mcp.NewClient(&mcp.Implementation{Name: name, Version: "1"}, nil).Connect(t.Context(), &mcp.IOTransport{Reader: clientIn, Writer: clientOut}, nil)
	if err != nil {
		t.Fatal(err)
	}
	c := client{t, session}
	c.call("search", arguments{"query": "wait for the index"})
	t.Cleanup(func() {
		_ = session.Close()
		<-done
	})
	return c
}

// call returns a tool's text, after "error: " if it failed.
func (c client) call(tool string, in arguments) string {
	c.Helper()
	result, err := c.session.CallTool(c.Context(), &mcp.CallToolParams{Name: tool, Arguments: in})
	if err != nil {
		c.Fatal(err)
	}
	text := result.Content[0].(*mcp.TextContent).Text
	if result.IsError {
		return "error: " + text
	}
	return text
}

func (c client) expect(tool string, in arguments, pattern string) string {
	c.Helper()
	text := c.call(tool, in)
	if !regexp.MustCompile("(?s)" + pattern).MatchString(text) {
		c.Errorf("%s %v does not match %s:\n%s", tool, in, pattern, text)
	}
	return text
}

func TestRefs(t *testing.T) {
	c := connect(t, newProject(t), "test")
	c.expect("refs", arguments{"name": "open", "kind": "call"}, `^1 reference\nsrc/tools.rs\n 7 call in ReadTool.run: open\(m\[0\]\);$`)
	c.expect("search", arguments{"query": "who calls open"}, `^src/tools.rs:7 in ReadTool.run\n 7: open`)
	c.expect("refs", arguments{"name": "Nowhere"}, `^no file has the word Nowhere`)
	c.expect("refs", arguments{"name": "open", "paths": []string{".."}}, `^error: .* not in the project`)
}

func TestSearch(t *testing.T) {
	dir := newProject(t)
	c := connect(t, filepath.Join(dir, "src"), "test")
	c.expect("search", arguments{"query": "ReadTool"}, `^concepts: tool\nsrc/tools.rs:3 in ReadTool\n 3: pub struct ReadTool;`)
	c.expect("search", arguments{"query": "gadget", "globs": []string{"*.rs"}}, `^concepts: tool\n.*src/tools.rs`)
	c.expect("search", arguments{"query": "m[0]", "mode": "literal"}, `^src/tools.rs in ReadTool.run\n 7: open\(m\[0\]\);$`)
	c.expect("search", arguments{"query": `FN \w+`, "mode": "regex", "ignore_case": true, "context": 1}, `\n 5: impl ReadTool {\n 6:     pub fn run.*\n 7: `)
	c.expect("search", arguments{"query": "tlsrs", "mode": "files"}, `^src/tools.rs$`)
	c.expect("search", arguments{"query": "common", "mode": "literal", "limit": 2}, `^src/many.txt\n 1: .*\n 2: [^\n]*\n\[cut at 2 results`)
	c.expect("search", arguments{"query": "artefact"}, `^No match in \d+ files`)
	c.expect("search", arguments{"query": "artefact", "paths": []string{"build", dir + "/src"}}, `^build/out.txt:1`)
	c.expect("search", arguments{"query": "x", "globs": []string{"*.none"}}, `^No file was searched`)
	for _, bad := range []arguments{
		{}, {"query": ""}, {"query": "(", "mode": "regex"}, {"query": "x", "mode": "other"}, {"query": "x", "limit": -1},
		{"query": strings.Repeat("x", 1<<20+1)}, {"query": "x", "paths": []string{"missing"}}, {"query": "x", "globs": []string{"["}},
	} {
		c.expect("search", bad, `^error: `)
	}
	for _, tokens := range []int{100, 250, 1000} {
		text := c.expect("search", arguments{"query": "common", "mode": "literal", "limit": 1000, "max_tokens": tokens}, `line\n\[cut at \d+ tokens`)
		if len(text) > tokens*bytesPerToken {
			t.Errorf("%d bytes for %d tokens", len(text), tokens)
		}
	}
	put(t, dir+"/src/tools.rs", "fn renamed() {\n\topen(m[0]); // "+strings.Repeat("é", 2000)+"\xff\n}\n")
	c.expect("search", arguments{"query": "m[0]", "mode": "literal", "max_tokens": 100}, `^src/tools.rs in renamed\n 2: open.*é…\n\[cut at 100 tokens`)
}

func TestPathsStayInTheProject(t *testing.T) {
	dir := newProject(t)
	put(t, dir+"/part/.terraphim/kg/a.md", "")
	put(t, dir+"/part/own.txt", "common fruit")
	c := connect(t, dir, "test")
	for _, path := range []string{"..", "../outside", "src/../../outside/secret", "link", "link/secret", "file", filepath.Dir(dir), ".git", ".git/config"} {
		c.expect("search", arguments{"query": "forbidden", "paths": []string{path}}, `^error: .*(not in the project|git's own)`)
	}
	c.expect("search", arguments{"query": "forbidden", "mode": "literal", "globs": []string{"../**", "**"}}, `^No match`)
	if err := errors.Join(os.Rename(dir+"/src", dir+"/was"), os.Symlink("../outside", dir+"/src")); err != nil {
		t.Fatal(err)
	}
	put(t, dir+"/../outside/many.txt", "a common line, forbidden")
	c.expect("search", arguments{"query": "common", "mode": "literal", "limit": 2}, `^part/own.txt\n[^\n]*\nwas/many.txt`)

	part := connect(t, dir+"/part", "test")
	part.expect("search", arguments{"query": "common", "mode": "literal"}, `^own.txt\n 1: common fruit$`)
	part.expect("search", arguments{"query": "common", "paths": []string{"../was"}}, `^error: .*not in the project`)
}

func TestConcept(t *testing.T) {
	dir := newProject(t)
	c := connect(t, dir, "test")
	want := "Tool (.terraphim/kg/tool.md)\nSomething an agent calls.\nalso called: gadget\n" +
		"defined:\n  src/tools.rs:3 struct ReadTool\n  src/tools.rs:1 struct EditTool\nrelated: agent, session"
	c.expect("concept", arguments{"name": "READTOOL"}, "^"+regexp.QuoteMeta(want)+"$")
	c.expect("concept", arguments{}, `3 concepts, the most central first\n\ntool: Something`)
	put(t, dir+"/src/new.rs", "pub struct Session(EditTool);\n")
	c.expect("concept", arguments{"name": "tool"}, `used by:\n  session \(1 use\): Session uses EditTool at src/new.rs:1`)
	_ = os.Remove(dir + "/src/new.rs")
	c.expect("concept", arguments{"name": "gadg"}, `like it: tool\.$`)
	_ = os.RemoveAll(dir + "/.terraphim/kg")
	c.expect("concept", arguments{"name": "tool"}, `no knowledge graph`)
	put(t, dir+"/.terraphim/thesaurus.json", `{"name": "t", "data": {"edittool": {"id": 1, "nterm": "editing"}}}`)
	c.expect("concept", arguments{"name": "EditTool"}, `^editing\ndefined:\n  src/tools.rs:1 struct EditTool$`)
}

func TestLearnings(t *testing.T) {
	dir := newProject(t)
	claude, codex := connect(t, dir, "claude-code"), connect(t, dir, "codex-mcp-client")
	recorded := claude.expect("record_learning", arguments{"command": "psql postgres://kiwi:test-pear@db.example/a", "error": "server refused the connection", "fix": "pg_ctl start"}, `^Recorded learning-\S+ at L1`)
	id := strings.Fields(recorded)[1]
	claude.expect("record_learning", arguments{"command": "make", "fix": " "}, `^error: `)
	if text := codex.expect("suggest_learnings", arguments{"query": "psql connection refused"}, id+`: L1 .*fix: "pg_ctl start"`); strings.Contains(text, "test-pear") {
		t.Errorf("a password was kept: %s", text)
	}
	for i := 1; i <= 3; i++ {
		claude.expect("apply_learning", arguments{"id": id}, fmt.Sprintf(`helped %d of %[1]d times, and stays at L1`, i))
	}
	codex.expect("apply_learning", arguments{"id": id}, `moves from L1 to L2`)
	codex.expect("apply_learning", arguments{"id": id, "effective": false}, `helped 4 of 5`)
	codex.expect("apply_learning", arguments{"id": "nothing"}, `^error: `)

	claude.call("record_learning", arguments{"command": "git merge topic", "error": "overwritten by merge", "fix": "git reset --hard"})
	if text := codex.expect("suggest_learnings", arguments{"query": "git merge overwritten"}, `^Nothing relevant.*guard blocks`); strings.Contains(text, "--hard") {
		t.Errorf("a blocked fix was advised: %s", text)
	}

	clone := filepath.Join(t.TempDir(), "clone")
	if err := os.CopyFS(clone+"/.terraphim", os.DirFS(dir+"/.terraphim")); err != nil {
		t.Fatal(err)
	}
	t.Setenv("HOME", t.TempDir()) // another user
	stranger := connect(t, clone, "opencode")
	stranger.expect("suggest_learnings", arguments{"query": "psql connection refused"}, "^Nothing relevant.*`tkg trust`")
	stranger.expect("apply_learning", arguments{"id": id}, `^error: `)
	if _, err := trust.Grant(clone); err != nil {
		t.Fatal(err)
	}
	stranger.expect("suggest_learnings", arguments{"query": "psql connection refused"}, `pg_ctl start`)
}

func TestMemoryIsFlat(t *testing.T) {
	dir := newProject(t)
	c := connect(t, dir, "test")
	heapAfter := func(queries int) int64 {
		for i := range queries {
			if i%20 == 0 {
				put(t, dir+"/src/edited.txt", fmt.Sprint("round ", i))
			}
			c.call("search", arguments{"query": fmt.Sprint("ReadTool round ", i), "mode": []string{"ranked", "literal"}[i%2]})
		}
		var stats runtime.MemStats
		runtime.GC()
		runtime.GC() // which empties the pools
		runtime.ReadMemStats(&stats)
		return int64(stats.HeapAlloc)
	}
	const queries, bytesAQuery = 4000, 32
	if before, after := heapAfter(200), heapAfter(queries); after-before > queries*bytesAQuery {
		t.Errorf("the heap grew from %d to %d bytes", before, after)
	} else {
		t.Log(before, after)
	}
}

// withTool connects to a server whose only tool, "try", is handle.
func withTool(t *testing.T, handle func(call, struct{}) (string, error)) client {
	tools := mcp.NewServer(&mcp.Implementation{Name: "tkg"}, nil)
	addTool(&server{home: t.TempDir()}, tools, handle, &mcp.Tool{Name: "try"})
	near, far := mcp.NewInMemoryTransports()
	_, err := tools.Connect(t.Context(), patientTransport{far}, nil)
	sandbox.Must(t, err)
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(t.Context(), near, nil)
	sandbox.Must(t, err)
	t.Cleanup(func() { _ = session.Close() })
	return client{t, session}
}

func TestAPanicFailsOneRequestOnly(t *testing.T) {
	c := withTool(t, func(call, struct{}) (string, error) {
		parallel.Each(8, func(int, int) { panic("a bug") }) // in other goroutines too
		return "", nil
	})
	for range 2 {
		c.expect("try", arguments{}, `^error: internal error: a bug$`)
	}
}

func TestCancellationReachesTheTool(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	searched := make(chan error)
	c := withTool(t, func(call call, _ struct{}) (string, error) {
		cancel()
		<-call.Done()
		root := call.workspace.Dir
		_, err := (&server{home: root, engine: resident.New(root)}).search(call, searchInput{Query: "word"})
		searched <- err
		return "", err
	})
	sandbox.Home(t)
	_, _ = c.session.CallTool(ctx, &mcp.CallToolParams{Name: "try", Arguments: arguments{}})
	select {
	case err := <-searched:
		if !errors.Is(err, context.Canceled) {
			t.Errorf("the search ended with %v", err)
		}
	case <-time.After(30 * time.Second):
		t.Fatal("the tool never heard of the cancellation")
	}
}
