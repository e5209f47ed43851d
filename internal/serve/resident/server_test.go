package resident

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/terraphim/tkg/anchors"
	"github.com/terraphim/tkg/kgbuild"
	"github.com/terraphim/tkg/searchcore"
)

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
		for i, runner := range []Runner{nil, Ask} {
			s, out := f.scope(runner), json.NewEncoder(&transcripts[i])
			s.Trees[0].Paths, s.Filter.Dir = paths, filepath.Join(f.root, "src")
			for _, query := range []string{"pool", "ConnPool", "nothingatall", "caf\xe9", "keeps warm connections"} {
				result, err := s.Search(searchcore.Request{Query: query, Explain: true})
				stats, grepErr := s.Grep(searchcore.GrepRequest{Patterns: []string{query}, Literal: true, After: 1}, func(m searchcore.FileMatches) error {
					return out.Encode(fmt.Sprint(m))
				})
				if err := errors.Join(err, grepErr, out.Encode(result), out.Encode(stats)); err != nil {
					t.Fatal(err)
				}
			}
			for _, query := range []string{"", "pl", "zzz"} {
				matches, stats, err := s.FindFiles(searchcore.Request{Query: query})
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
			_, err := Ask(f.root, Job{Names: &searchcore.Request{}})
			if !errors.Is(err, ErrDeclined) || errors.Is(err, ErrOtherBuild) != (name == "other build") {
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
	if _, err := AskStatus(f.root); err == nil {
		t.Error("a socket that others could have made was used")
	}
	_ = os.RemoveAll(short)
	f.eventually("the server listens again", func() bool {
		_, err := AskStatus(f.root)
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
				out, err := Ask(f.root, Job{Exact: &searchcore.GrepRequest{Patterns: []string{word}}})
				if err != nil || len(out.Exact) != 1 {
					t.Errorf("%s: %+v, %v", word, out, err)
				}
			}
		})
	}
	clients.Wait()
}

func TestKeepAnchors(t *testing.T) {
	f := newFixture(t, "mkdir -p .terraphim/kg; echo 'anchors:: *Tool' > .terraphim/kg/tool.md; echo 'pub struct ReadTool;' > a.rs")
	ctx, stop := context.WithCancel(context.Background())
	var keeper sync.WaitGroup
	defer keeper.Wait()
	defer stop()
	keeper.Go(func() {
		f.engine.KeepAnchors(ctx, kgbuild.Selection{Dir: f.root}, func(kgbuild.Graph, *anchors.Plan, error) {})
	})
	has := func(anchor string) func() bool {
		return func() bool {
			text, _ := os.ReadFile(filepath.Join(f.root, ".terraphim/thesaurus.json"))
			return strings.Contains(string(text), anchor)
		}
	}
	f.eventually("the first refresh ran", has("readtool"))
	f.sh("touch .git/MERGE_HEAD; echo 'pub struct EditTool;' > b.rs")
	if time.Sleep(4 * settleTime); has("edittool")() {
		t.Error("it refreshed during a merge")
	}
	f.sh("rm .git/MERGE_HEAD")
	f.eventually("the new type became an anchor", has("edittool"))
}
