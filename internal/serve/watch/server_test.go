package watch

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/terraphim/tkg/anchors"
	"github.com/terraphim/tkg/internal/app"
	"github.com/terraphim/tkg/internal/app/resident"
	"github.com/terraphim/tkg/internal/testutil/sandbox"
	"github.com/terraphim/tkg/kgbuild"
	"github.com/terraphim/tkg/searchcore"
)

// fixture is a git repository that an engine follows.
type fixture struct {
	*testing.T
	root   string
	engine *resident.Engine
}

func newFixture(t *testing.T, script string) *fixture {
	t.Helper()
	root := sandbox.Repository(t, script)
	engine := resident.New(root)
	sandbox.Must(t, engine.Prepare(t.Context(), nil))
	t.Cleanup(engine.Close)
	return &fixture{t, root, engine}
}

func (f *fixture) write(file, text string) {
	sandbox.Write(f, f.root, map[string]string{file: text + "\n"})
}

// scope fails the test if a runner that is not nil leaves a search to the index.
func (f *fixture) scope(runner resident.Runner) *app.Scope {
	s := &app.Scope{Trees: []searchcore.Tree{{Root: f.root}}, Filter: searchcore.Filter{Dir: f.root}, Resident: runner}
	if runner != nil {
		s.Progress = func() (func(int64, int64), func()) {
			f.Error("the search was declined")
			return nil, func() {}
		}
	}
	f.Cleanup(s.Close)
	return s
}

// serve runs a server until the test ends. adjust may change it first.
func (f *fixture) serve(adjust func(*Server)) {
	server, err := Claim(f.root)
	if err != nil {
		f.Fatal(err)
	}
	adjust(server)
	ctx, stop := context.WithCancel(context.Background())
	ready, done := make(chan struct{}), make(chan error)
	go func() { done <- server.Serve(ctx, f.engine, func() { close(ready) }) }()
	f.Cleanup(func() {
		if stop(); <-done != nil {
			f.Error("the server failed")
		}
		server.Close()
		_ = os.Remove(server.path + ".lock")
	})
	<-ready
}

func (f *fixture) eventually(what string, holds func() bool) {
	f.Helper()
	for deadline := time.Now().Add(30 * time.Second); !holds(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			f.Fatal("it never happened that " + what)
		}
	}
}

func TestSocketGivesTheSameResults(t *testing.T) {
	f := newFixture(t, "mkdir -p .terraphim/kg; echo 'synonyms:: pool, ConnPool' > .terraphim/kg/connection.md")
	f.write("src/pool.go", "package p\n\n// ConnPool keeps connections.\ntype ConnPool struct{}\n\nvar caf\xe9 = ConnPool{}")
	f.write("docs/a b\n.md", "# Pool\n\nThe pool is warm.\r")
	f.serve(func(*Server) {})
	latency := regexp.MustCompile(`"search_latency_ms":\d+`)
	for _, paths := range [][]string{nil, {"src"}, {"src/pool.go", "docs"}} {
		var transcripts [2]strings.Builder
		for i, runner := range []resident.Runner{nil, Ask} {
			s, out := f.scope(runner), json.NewEncoder(&transcripts[i])
			s.Trees[0].Paths, s.Filter.Dir = paths, filepath.Join(f.root, "src")
			for _, query := range []string{"pool", "ConnPool", "nothingatall", "caf\xe9", "keeps warm connections"} {
				result, err := s.Search(t.Context(), searchcore.Request{Query: query, Explain: true})
				stats, grepErr := s.Grep(t.Context(), searchcore.GrepRequest{Patterns: []string{query}, Literal: true, After: 1}, func(m searchcore.FileMatches) error {
					return out.Encode(fmt.Sprint(m))
				})
				if err := errors.Join(err, grepErr, out.Encode(result), out.Encode(stats)); err != nil {
					t.Fatal(err)
				}
			}
			for _, query := range []string{"", "pl", "zzz"} {
				matches, stats, err := s.FindFiles(t.Context(), searchcore.Request{Query: query})
				if err := errors.Join(err, out.Encode(matches), out.Encode(stats)); err != nil {
					t.Fatal(err)
				}
			}
		}
		direct, served := latency.ReplaceAllString(transcripts[0].String(), ""), latency.ReplaceAllString(transcripts[1].String(), "")
		if direct != served || !strings.Contains(direct, "ConnPool") {
			t.Errorf("%s: without the server:\n%s\nwith it:\n%s", paths, direct, served)
		}
	}
}

func TestUnusableServersAreDeclined(t *testing.T) {
	listen := func(f *fixture) *net.UnixListener {
		path := socketPath(f.root)
		_ = os.MkdirAll(filepath.Dir(path), 0o700)
		listener, err := net.ListenUnix("unix", &net.UnixAddr{Name: path, Net: "unix"})
		if err != nil {
			f.Fatal(err)
		}
		f.Cleanup(func() { _, _ = listener.Close(), os.Remove(path) })
		return listener
	}
	for name, arrange := range map[string]func(*fixture){
		"absent":    func(*fixture) {},
		"suspended": func(f *fixture) { listen(f) },
		"killed": func(f *fixture) {
			listener := listen(f)
			listener.SetUnlinkOnClose(false)
			_ = listener.Close()
		},
		"dying": func(f *fixture) {
			listener := listen(f)
			go func() {
				if conn, err := listener.Accept(); err == nil {
					_, _ = conn.Write([]byte{accepted, 0x40, 1})
					_ = conn.Close()
				}
			}()
		},
		"other build": func(f *fixture) { f.serve(func(s *Server) { s.greeting[0] = "tkg 0 0\n" }) },
		"other environment": func(f *fixture) {
			f.serve(func(*Server) {})
			f.Setenv("GIT_INDEX_FILE", "elsewhere")
		},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t, "true")
			arrange(f)
			_, err := Ask(t.Context(), f.root, resident.Job{Names: &searchcore.Request{}})
			if !errors.Is(err, resident.ErrDeclined) || errors.Is(err, ErrOtherBuild) != (name == "other build") {
				t.Errorf("got %v", err)
			}
		})
	}
}

func TestSocketIsPrivateAndOutlivesTheCache(t *testing.T) {
	f := newFixture(t, "true")
	short, err := os.MkdirTemp("/tmp", "tkg")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = os.RemoveAll(short) })
	t.Setenv("TKG_CACHE_DIR", short)
	f.serve(func(*Server) {})
	if _, err := Claim(f.root); err == nil || !strings.Contains(err.Error(), "already running") {
		t.Errorf("a second claim gave %v", err)
	}
	_ = os.Chmod(filepath.Dir(socketPath(f.root)), 0o777)
	if _, err := AskStatus(t.Context(), f.root); err == nil {
		t.Error("a socket that others could have made was used")
	}
	_ = os.RemoveAll(short)
	f.eventually("the server listens again", func() bool {
		_, err := AskStatus(t.Context(), f.root)
		return err == nil
	})
}

func TestConcurrentClients(t *testing.T) {
	f := newFixture(t, "touch a b c d")
	f.serve(func(*Server) {})
	var clients sync.WaitGroup
	for _, file := range []string{"a", "b", "c", "d"} {
		clients.Go(func() {
			for round := range 20 {
				word := "word" + strings.Repeat(file, round+1) + "!"
				_ = os.WriteFile(filepath.Join(f.root, file), []byte(word), 0o644)
				out, err := Ask(t.Context(), f.root, resident.Job{Exact: &searchcore.GrepRequest{Patterns: []string{word}}})
				if err != nil || len(out.Exact) != 1 {
					t.Errorf("%s: %+v, %v", word, out, err)
				}
			}
		})
	}
	clients.Wait()
}

func TestWhatTheEngineDeclinesIsStillFound(t *testing.T) {
	f := newFixture(t, "mkdir build; echo build > .gitignore; echo needle > build/out")
	f.write("big.txt", strings.Repeat("needle\n", 100_000))
	for _, paths := range [][]string{{"build"}, {"build/out"}, {"big.txt"}} {
		request := searchcore.GrepRequest{Patterns: []string{"needle"}}
		if _, err := f.engine.Run(t.Context(), f.root, resident.Job{Filter: searchcore.Filter{Paths: paths}, Exact: &request}); !errors.Is(err, resident.ErrDeclined) {
			t.Errorf("%s: got %v, want it declined", paths, err)
		}
		var found [2][]searchcore.FileMatches
		for i, runner := range []resident.Runner{nil, f.engine.Run} {
			s := f.scope(nil)
			s.Trees[0].Paths, s.Resident = slices.Clone(paths), runner
			if _, err := s.Grep(t.Context(), request, func(m searchcore.FileMatches) error { found[i] = append(found[i], m); return nil }); err != nil {
				t.Fatal(err)
			}
		}
		if len(found[0]) != 1 || !reflect.DeepEqual(found[0], found[1]) {
			t.Errorf("%s: %d files without the engine, and %d or others with it", paths, len(found[0]), len(found[1]))
		}
	}
}

func TestKeepFresh(t *testing.T) {
	f := newFixture(t, "mkdir -p .terraphim/kg; echo .terraphim > .gitignore; echo 'anchors:: *Tool' > .terraphim/kg/tool.md; echo 'pub struct ReadTool;' > a.rs")
	ctx, stop := context.WithCancel(context.Background())
	var keeper sync.WaitGroup
	defer keeper.Wait()
	defer stop()
	workspace, err := app.Open(f.root, "")
	sandbox.Must(t, err)
	keeper.Go(func() {
		workspace.KeepFresh(ctx, f.engine, func(kgbuild.Graph, *anchors.Plan, error) {})
	})
	has := func(anchor string) func() bool {
		return func() bool {
			text, _ := os.ReadFile(filepath.Join(f.root, ".terraphim/thesaurus.json"))
			return strings.Contains(string(text), anchor)
		}
	}
	f.eventually("the first refresh ran", has("readtool"))
	sandbox.Shell(t, f.root, "touch .git/MERGE_HEAD; echo 'pub struct EditTool;' > b.rs")
	time.Sleep(2 * time.Second)
	if has("edittool")() {
		t.Error("it refreshed during a merge")
	}
	sandbox.Shell(t, f.root, "rm .git/MERGE_HEAD")
	f.eventually("the new type became an anchor", has("edittool"))
	f.write(".terraphim/kg/tool.md", "synonyms:: gadget")
	f.eventually("a change to a graph that git ignores was seen", has("gadget"))
}

func TestAPanicEndsOneExchangeOnly(t *testing.T) {
	f := newFixture(t, "true")
	f.engine = nil // on which every job panics
	f.serve(func(*Server) {})
	for range 2 {
		if _, err := Ask(t.Context(), f.root, resident.Job{Names: &searchcore.Request{}}); !errors.Is(err, resident.ErrDeclined) {
			t.Errorf("got %v", err)
		}
	}
	conn, err := net.Dial("unix", socketPath(f.root))
	sandbox.Must(t, err)
	sandbox.Must(t, conn.Close())
}
