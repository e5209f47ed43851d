package guard

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/terraphim/tkg/internal/worktree"
)

func write(tb testing.TB, path, text string) {
	tb.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		tb.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		tb.Fatal(err)
	}
}

func git(tb testing.TB, dir string, args ...string) {
	tb.Helper()
	if _, err := worktree.Git(dir, nil, args...); err != nil {
		tb.Fatal(err)
	}
}

// sampleProject makes a home directory and a repository, both of them inside a temp folder.
func sampleProject(tb testing.TB) (root string) {
	tb.Helper()
	home, root := tb.TempDir(), tb.TempDir()
	tb.Setenv("HOME", home)
	tb.Setenv("XDG_CONFIG_HOME", "")
	write(tb, filepath.Join(home, ".ssh/id_test"), "")
	write(tb, filepath.Join(root, ".gitignore"), "node_modules/\ngenerated/\ndata/\nclone/\n")
	tracked := []string{"src/main.go", "src/[id]/page.tsx", "out/kept.txt", "src/Fixture.class"}
	untracked := []string{"notes.txt", "drafts/plan.md", "build/app", "src/__pycache__/a.pyc", "out.log"}
	ignored := []string{"node_modules/dep/index.js", "generated/api.go", "data/rows.csv", "clone/.git/HEAD"}
	for _, files := range [][]string{tracked, untracked, ignored} {
		for _, file := range files {
			write(tb, filepath.Join(root, file), "")
		}
	}
	if err := os.Symlink("/etc", filepath.Join(root, "link-to-etc")); err != nil {
		tb.Fatal(err)
	}
	git(tb, root, "init", "-q")
	git(tb, root, append([]string{"--literal-pathspecs", "add", "-f", ".gitignore"}, tracked...)...)
	return root
}

type testCase struct{ want, command string }

func readCases(tb testing.TB) (cases []testCase) {
	tb.Helper()
	for _, name := range []string{"harmless", "dangerous"} {
		text, err := os.ReadFile("testdata/" + name + ".txt")
		if err != nil {
			tb.Fatal(err)
		}
		for line := range strings.SplitSeq(string(text), "\n") {
			if line == "" || line[0] == '#' {
				continue
			}
			c := testCase{"allow", line}
			if name == "dangerous" {
				c.want, c.command, _ = strings.Cut(line, " ")
			}
			c.command = strings.ReplaceAll(strings.TrimSpace(c.command), "↵", "\n")
			cases = append(cases, c)
		}
	}
	return cases
}

func expect(t *testing.T, g *Guard, cases ...testCase) {
	t.Helper()
	for _, c := range cases {
		if got := g.Judge(c.command); got.Decision.String() != c.want {
			t.Errorf("%s: got %s, want %s (%s: %s)", display(c.command), got.Decision, c.want, got.Rule, got.Reason)
		}
	}
}

func TestCases(t *testing.T) {
	cases := readCases(t)
	g := New(Options{Dir: sampleProject(t)})
	expect(t, g, cases...)
	for _, c := range cases {
		if got := g.Explain(c.command); got.Decision.String() != c.want || c.want != "allow" && (got.Reason == "" || got.Alternative == "") {
			t.Errorf("Explain(%q) = %+v", c.command, got)
		}
	}
}
