package guard

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/terraphim/tkg/internal/sys/worktree"
	"github.com/terraphim/tkg/internal/text/shell"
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
	write(tb, filepath.Join(root, ".gitignore"), "node_modules/\ngenerated/\ndata/\nclone/\nvault/\n.env\n")
	tracked := []string{"src/main.go", "src/[id]/page.tsx", "out/kept.txt", "src/Fixture.class", "docs/index.md", ".env.example"}
	untracked := []string{"notes.txt", "drafts/plan.md", "build/app", "src/__pycache__/a.pyc", "out.log", "main", "backup.py"}
	ignored := []string{"node_modules/dep/index.js", "generated/api.go", "data/rows.csv", "clone/.git/HEAD", ".env", "vault/a/b/site.pem"}
	for _, files := range [][]string{tracked, untracked, ignored} {
		for _, file := range files {
			write(tb, filepath.Join(root, file), "text")
		}
	}
	if err := os.Symlink("/etc", filepath.Join(root, "link-to-etc")); err != nil {
		tb.Fatal(err)
	}
	git(tb, root, "init", "-q")
	git(tb, root, append([]string{"--literal-pathspecs", "add", "-f", ".gitignore"}, tracked...)...)
	git(tb, root, "-c", "user.name=Test", "-c", "user.email=test@example.invalid", "commit", "-qm", "Start")
	git(tb, root, "branch", "docs")
	git(tb, root, "update-ref", "refs/remotes/origin/trunk", "HEAD")
	git(tb, root, "symbolic-ref", "refs/remotes/origin/HEAD", "refs/remotes/origin/trunk")
	write(tb, filepath.Join(root, ".git/hooks/pre-push"), "")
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

// On macOS the usual path of any temp folder leads through a symlink.
func TestCasesThroughASymlink(t *testing.T) {
	root, link := sampleProject(t), filepath.Join(t.TempDir(), "link")
	if err := os.Symlink(filepath.Dir(root), link); err != nil {
		t.Fatal(err)
	}
	expect(t, New(Options{Dir: filepath.Join(link, filepath.Base(root))}), readCases(t)...)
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

func TestTheProjectAndHomeAreNeverTemp(t *testing.T) {
	root := sampleProject(t)
	home, parent := os.Getenv("HOME"), filepath.Dir(root)
	for _, tmpdir := range []string{parent, root, home, "/"} {
		t.Setenv("TMPDIR", tmpdir)
		expect(t, New(Options{Dir: filepath.Join(root, "src")}),
			testCase{"block", "rm -rf " + root + "/src"}, testCase{"block", "rm -rf " + home + "/papers"},
			testCase{"block", "rm -rf " + parent}, testCase{"block", "rm -rf " + parent + "/*/src"},
			testCase{"block", "find " + parent + " -name '*.go' -delete"}, testCase{"block", "rm -rf /srv/a"},
			testCase{"allow", "rm -rf " + parent + "/other"})
	}
}

func TestOutsideGit(t *testing.T) {
	sampleProject(t)
	expect(t, New(Options{Dir: t.TempDir()}), testCase{"block", "rm -rf src"}, testCase{"allow", "rm -rf node_modules"})

	// A repository of dotfiles that ignores everything else must not make the rest of home disposable.
	home := os.Getenv("HOME")
	write(t, filepath.Join(home, ".gitignore"), "*\n")
	write(t, filepath.Join(home, "papers/a.md"), "")
	git(t, home, "init", "-q")
	for _, dir := range []string{home, filepath.Join(home, "papers")} {
		expect(t, New(Options{Dir: dir}), testCase{"block", "rm -rf ~/papers"}, testCase{"block", "rm -rf ~/papers/*"})
	}
}

func TestGitRunsOnlyWhenItDecides(t *testing.T) {
	g := New(Options{Dir: sampleProject(t)})
	t.Setenv("PATH", "")
	expect(t, g, testCase{"allow", "git checkout topic && rm notes.txt > out.log; rm -rf /tmp/a"}, testCase{"ask", "rm -rf node_modules"})
}

func TestPastALimitTheGuardAsks(t *testing.T) {
	g := New(Options{Dir: sampleProject(t)})
	for _, command := range []string{
		"echo " + strings.Repeat("a", shell.MaxSize),
		strings.Repeat("( ", 20_000) + "ls" + strings.Repeat(" )", 20_000),
		strings.Repeat("sudo ", 100) + "ls",
		strings.Repeat("eval ", 100) + "ls",
		strings.Repeat("ls;", maxSteps),
		strings.Repeat("ls|", maxSteps) + "ls",
		"a=aaaa;" + strings.Repeat("a=$a$a;", 60),
		strings.Repeat("for a in 1 2 3 4 5 6; do ", 20) + "ls" + strings.Repeat("; done", 20),
		"rm -rf /tmp/" + strings.Repeat("{a,b}", 40) + "/" + strings.Repeat("a/", maxPath),
	} {
		start := time.Now()
		if got := g.Judge(command); got.Decision == Allow || time.Since(start) > 10*maxTime {
			t.Errorf("%s: %s after %s", display(command), got.Decision, time.Since(start))
		}
	}
	expect(t, g, testCase{"allow", "cat > big.txt <<'X'\n" + strings.Repeat("rm -rf /\n", 100_000) + "X"})
}

// However a command is wrapped its decision stays, and as quoted data it is always allowed.
func TestWrappingKeepsTheDecision(t *testing.T) {
	g := New(Options{Dir: sampleProject(t)})
	cases := rapid.SampledFrom([]testCase{
		{"block", "git reset --hard"}, {"block", `rm -rf "$HOME"`}, {"block", `psql -c 'DROP TABLE a'`},
		{"ask", "kubectl delete pod a"}, {"allow", "echo 'git clean -fd'"}, {"allow", "rm -rf /tmp/a"},
	})
	wrappers := rapid.SampledFrom([]string{
		"sh -c Q", "eval Q", "sudo env A=1 timeout 5 bash -c Q", "ssh host Q", "echo Q | sh", "sh <<< Q", "xargs sh -c Q", "trap Q EXIT",
		"if true; then C; fi", "( C )", "true && { C; }", `echo "$( C )"`, "for i in 1; do C; done", "case a in a) C;; esac",
	})
	rapid.Check(t, func(t *rapid.T) {
		c := cases.Draw(t, "case")
		quote := func() string { return "'" + strings.ReplaceAll(c.command, "'", `'\''`) + "'" }
		for _, wrapper := range rapid.SliceOfN(wrappers, 1, 4).Draw(t, "wrappers") {
			c.command = strings.NewReplacer("Q", quote(), "C", c.command).Replace(wrapper)
		}
		if got := g.Judge(c.command); got.Decision.String() != c.want || g.Judge("echo "+quote()).Decision != Allow {
			t.Fatalf("%s: got %+v, want %s", c.command, got, c.want)
		}
	})
}

func FuzzJudge(f *testing.F) {
	for _, c := range readCases(f) {
		f.Add(c.command)
	}
	g := New(Options{Dir: sampleProject(f)})
	f.Fuzz(func(t *testing.T, command string) {
		g.Explain(command)
		// Nothing that follows can take back a block.
		if got := g.Judge("git reset --hard;\n\n" + command); got.Decision != Block {
			t.Errorf("%q: got %+v", command, got)
		}
	})
}

func TestAPackagesScriptsAreRead(t *testing.T) {
	root := sampleProject(t)
	write(t, filepath.Join(root, "package.json"), `{"scripts": {
		"fresh": "prisma migrate reset --force", "setup": "npm ci && npm run fresh", "predev": "docker volume rm pg",
		"clean": "rm -rf src $OUT/ && $TOOL", "again": "npm run again", "test:e2e": "npm run fresh && playwright test"}}`)
	g := New(Options{Dir: filepath.Join(root, "src")})
	expect(t, g, testCase{"ask", "npm run fresh"}, testCase{"ask", "yarn setup"}, testCase{"ask", "bun run dev"},
		testCase{"allow", "npm run clean"}, testCase{"allow", "npm run again"}, testCase{"allow", "pnpm test:e2e"},
		testCase{"block", "npm run clean; rm -rf ../docs"})
	if reason := g.Judge("yarn setup").Reason; !strings.HasSuffix(reason, "fresh runs `prisma migrate reset --force`") {
		t.Errorf("got %q", reason)
	}
	write(t, UserFile(), "[[rule]]\ndecision = 'allow'\nmatch = ['npm run fresh']")
	expect(t, New(Options{Dir: root}), testCase{"allow", "npm run fresh"})
}

func TestABareLeaseGoesByTheUpstream(t *testing.T) {
	root := sampleProject(t)
	git(t, root, "remote", "add", "origin", "../none")
	git(t, root, "branch", "-M", "trunk")
	git(t, root, "branch", "--set-upstream-to", "origin/trunk")
	g := New(Options{Dir: root})
	const push = "git push --force-with-lease"
	expect(t, g, testCase{"ask", push}, testCase{"ask", push + " origin"}, testCase{"allow", push + " origin topic"},
		testCase{"allow", push + " -n"}, testCase{"allow", "git checkout -b topic && " + push},
		testCase{"ask", "git checkout notes.txt && " + push})
	git(t, root, "switch", "-q", "docs")
	expect(t, g, testCase{"allow", push}, testCase{"ask", "git switch trunk && " + push})
}

func TestAPushGoesByTheBranchThatTheLineSwitchesTo(t *testing.T) {
	root := sampleProject(t)
	git(t, root, "branch", "-M", "main") // a file has that name too
	git(t, root, "init", "-q", "inner")
	g := New(Options{Dir: root})
	const push = "; git push --force-with-lease origin HEAD"
	expect(t, g,
		testCase{"allow", "git checkout docs" + push},
		testCase{"allow", "git switch -c topic" + push},
		testCase{"allow", "git switch -c topic main" + push},
		testCase{"ask", "git checkout drafts" + push},
		testCase{"ask", "git checkout -p docs" + push},
		testCase{"ask", "git switch docs; git switch -" + push},
		testCase{"ask", "git -C inner switch topic" + push})
	git(t, root, "switch", "-q", "docs")
	expect(t, g,
		testCase{"ask", "git switch main" + push},
		testCase{"ask", "git checkout main" + push},
		testCase{"ask", "git checkout -" + push},
		testCase{"allow", "git switch main; git switch -" + push})
}
