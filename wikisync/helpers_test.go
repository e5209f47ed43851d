package wikisync

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/terraphim/tkg/internal/testutil/giteatest"
	"github.com/terraphim/tkg/learnings"
)

// newWiki returns a wiki with no page yet, on the real Gitea.
func newWiki(t *testing.T) (Wiki, *giteatest.Repo) {
	t.Helper()
	server := giteatest.Shared(t)
	t.Parallel()
	repo := server.NewRepo(t)
	return Wiki{URL: server.URL, Repo: repo.FullName(), Token: server.Token, RetryPause: 20 * time.Millisecond}, repo
}

// through returns the same wiki behind a proxy.
func through(t *testing.T, w Wiki, fault giteatest.Fault) Wiki {
	w.URL = giteatest.Shared(t).Proxy(t, fault)
	return w
}

func proven(name string) *learnings.Learning {
	at := time.Date(2026, 5, 28, 20, 0, 0, 0, time.UTC)
	return &learnings.Learning{
		ID: "learning-" + name, Agent: "builder", Source: learnings.SourceHook, Trust: learnings.L2, CapturedAt: at, UpdatedAt: at, PromotedAt: at,
		Case: learnings.Case{Title: "Build " + name, Command: "make " + name, Error: "No rule to make target '" + name + "'", Fix: "make all"},
	}
}

// nameFor returns the name of the page of a proven learning.
func nameFor(name string) string { return titledName(proven(name)) }

// A machine is a store of its own.
type machine struct {
	*learnings.Store
	t *testing.T
}

func newMachine(t *testing.T, stored ...*learnings.Learning) machine {
	t.Helper()
	dir := t.TempDir()
	check(t, os.Mkdir(filepath.Join(dir, ".terraphim"), 0o700))
	store, err := learnings.Open(dir, learnings.Options{Scope: learnings.ProjectOnly})
	check(t, err)
	check(t, store.Save(stored...))
	return machine{store, t}
}

func (m machine) sync(w Wiki, want ...string) *Report {
	m.t.Helper()
	local, _ := m.List()
	report, err := w.Sync(m.t.Context(), local, SyncOptions{})
	check(m.t, err)
	wantChanges(m.t, report, want...)
	return report
}

func (m machine) pull(w Wiki, want ...string) {
	m.t.Helper()
	report, err := w.Pull(m.t.Context(), m.Store)
	check(m.t, err)
	wantChanges(m.t, report, want...)
}

func (m machine) get(name string) *learnings.Learning {
	m.t.Helper()
	l, err := m.Find(name)
	check(m.t, err)
	return l
}

// editByHand replaces text in a learning's file, and leaves its times alone.
func (m machine) editByHand(name, old, replacement string) {
	m.t.Helper()
	path := m.get(name).Path
	data, err := os.ReadFile(path)
	check(m.t, err)
	wantIn(m.t, string(data), old)
	check(m.t, os.WriteFile(path, []byte(strings.Replace(string(data), old, replacement, 1)), 0o600))
}

// wantChanges takes lines such as "create a", and ignores changes to the index that went through.
func wantChanges(t *testing.T, report *Report, want ...string) {
	t.Helper()
	var got []string
	for _, c := range report.Changes {
		if c.ID != "" || c.Action.NeedsPerson() {
			got = append(got, fmt.Sprintf("%s %s", c.Action, strings.TrimPrefix(cmp.Or(c.ID, c.Page), "learning-")))
		}
	}
	if !slices.Equal(got, want) {
		t.Fatalf("changes: got %q, want %q", got, want)
	}
}

func wantIn(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Fatalf("no %q in:\n%s", part, text)
		}
	}
}

func wantNotIn(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if strings.Contains(text, part) {
			t.Fatalf("%q is in:\n%s", part, text)
		}
	}
}

func wantEqual[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Fatalf("%s: got %v, want %v", what, got, want)
	}
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// shown is a page without its comment.
func shown(page string) string {
	body, _, _ := unseal(page, pageMark)
	return body
}
