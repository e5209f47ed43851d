package learnings

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func TestMain(m *testing.M) {
	if job := os.Getenv(childJob); job != "" {
		runChild(job)
		return
	}
	_ = flag.Set("rapid.seed", "1") // the same cases on every run, unless -rapid.seed asks for others
	os.Exit(m.Run())
}

// newProject gives the test an empty home, and returns a folder that holds .terraphim.
func newProject(t testing.TB) string {
	t.Helper()
	t.Setenv("HOME", t.TempDir())
	t.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	for _, name := range []string{
		"XDG_DATA_HOME", "XDG_STATE_HOME", "XDG_CACHE_HOME", "XDG_CONFIG_HOME", "TKG_CACHE_DIR",
		"TERRAPHIM_LEARNINGS_DIR", "TERRAPHIM_DEFAULT_DATA_PATH", "TKG_LEARN_THRESHOLD", "TKG_LEARN_IGNORE",
	} {
		t.Setenv(name, "")
		check(t, os.Unsetenv(name))
	}
	dir := t.TempDir()
	check(t, os.Mkdir(filepath.Join(dir, ".terraphim"), 0o755))
	return dir
}

func open(t testing.TB, dir string, options Options) *Store {
	t.Helper()
	full, err := OptionsFrom(os.LookupEnv)
	check(t, err)
	full.Scope, full.ForAgent, full.Threshold = options.Scope, options.ForAgent, options.Threshold
	if options.Ignore != nil {
		full.Ignore = options.Ignore
	}
	s, err := Open(dir, full)
	check(t, err)
	return s
}

func newStore(t testing.TB) *Store { return open(t, newProject(t), Options{}) }

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func record(t testing.TB, s *Store, command, output, fix string) Shared {
	t.Helper()
	shared, err := s.Record(Draft{Case: Case{Command: command, Error: output, Fix: fix}})
	check(t, err)
	return shared
}

func write(t testing.TB, path, text string) {
	t.Helper()
	check(t, os.MkdirAll(filepath.Dir(path), 0o755))
	check(t, os.WriteFile(path, []byte(text), 0o644))
}

func read(t testing.TB, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	check(t, err)
	return string(data)
}

func marshal(t testing.TB, l *Learning) string {
	t.Helper()
	data, err := l.Marshal()
	check(t, err)
	return string(data)
}

// plant writes a learning's file as a person or a clone would, with no tkg involved.
func plant(t testing.TB, s *Store, id string, c Case, level Trust) string {
	t.Helper()
	path := filepath.Join(s.Dir(), "builder", id+".md")
	write(t, path, marshal(t, &Learning{ID: id, Case: c, Agent: "builder", Source: SourceManual, Trust: level}))
	return path
}

// settleClock waits until files that were just written have stamps that can be cached.
func settleClock() { time.Sleep(25 * time.Millisecond) }

func git(t testing.TB, dir string, args ...string) string {
	t.Helper()
	out, err := exec.Command("git", append([]string{"-C", dir, "-c", "user.name=Test", "-c", "user.email=test@example.invalid"}, args...)...).CombinedOutput()
	if err != nil {
		t.Fatalf("git %s: %v\n%s", strings.Join(args, " "), err, out)
	}
	return string(out)
}

// suggested returns the ids that Similar gives for text, joined by spaces.
func suggested(t testing.TB, s *Store, q Query) string {
	t.Helper()
	ranking, err := s.Similar(q)
	check(t, err)
	var ids []string
	for _, match := range ranking.Matches {
		ids = append(ids, match.ID)
	}
	return strings.Join(ids, " ")
}

func equal[T comparable](t testing.TB, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %s, want %s", what, fmt.Sprintf("%#v", got), fmt.Sprintf("%#v", want))
	}
}

func (s *Store) faults() []Fault {
	_, faults := s.Browse(Filter{})
	return faults
}

// warnings returns what a run that has been told nothing would be told before a command.
func warnings(t testing.TB, s *Store, command string) []Advice {
	t.Helper()
	advice, err := s.Before(Run{Agent: "a"}, command)
	check(t, err)
	return advice
}
