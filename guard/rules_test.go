package guard

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

func TestBuiltInRulesAreWellFormed(t *testing.T) {
	seen := map[string]bool{}
	for _, file := range builtInFiles() {
		var names []string
		for _, rule := range file.parsed().Rules {
			if seen[rule.ID] || !mentions(file.text, rule.ID) || rule.Decision <= Allow || rule.Reason == "" || rule.Alternative == "" {
				t.Errorf("%s: incomplete or repeated rule %+v", file.name, rule)
			}
			seen[rule.ID] = true
			for _, text := range rule.Match {
				if err := pattern(text).check(); err != nil {
					t.Errorf("%s: %v", file.name, err)
				}
				names = append(names, strings.Split(strings.Fields(text)[0], "|")...)
			}
		}
		for _, program := range file.parsed().Programs {
			for _, name := range program.Names {
				names = append(names, strings.Fields(name)[0])
			}
		}
		for _, name := range names {
			if !mentions(file.text, programName(name)) {
				t.Errorf("%s would not be loaded for %s", file.name, name)
			}
		}
	}
}

const looseRules = `
[[rule]]
id = "git-stash-drop"
decision = "allow"

[[rule]]
id = "docker-remove"
decision = "block"

[[rule]]
decision = "allow"
match = ["git push --force origin scratch/*", "rm -r /srv/cache/*"]

[[rule]]
id = "deploy"
decision = "block"
match = ["deploy release --env=prod*"]
reason = "SAY THIS"

[[rule]]
decision = "ask"
match = ["git push"]

[[program]]
names = ["git reset"]
valued = "-q"

[paths]
temp = ["/scratch"]
build = ["drafts"]
precious = ["generated"]
`

var (
	stricter = []testCase{
		{"block", "docker rm -f web"}, {"block", "sudo deploy --region eu release --env=production"}, {"allow", "deploy release --env=test"},
		{"ask", "git push"}, {"block", "git push -f"}, {"ask", "rm -rf generated"},
		{"block", "git push --force origin scratch/a main"}, {"block", "rm -rf /srv/cache/../db"}, {"block", `rm -rf /srv/cache/"$X"`},
		{"block", "git stash drop; git reset --hard"},
	}
	relaxed = []string{"git stash drop", "git push --force origin scratch/a", "rm -rf /srv/cache/a", "rm -rf /scratch/a", "rm -rf drafts", "git reset -q --hard"}
)

func TestTheUserAndATrustedProjectMayRelax(t *testing.T) {
	for _, owner := range []string{"user", "project"} {
		root := sampleProject(t)
		path := UserFile()
		if owner == "project" {
			path = ProjectFile(root)
		}
		write(t, path, "\uFEFF"+strings.ReplaceAll(looseRules, "\n", "\r\n"))
		g := New(Options{Dir: root, Trusted: owner == "project"})
		expect(t, g, stricter...)
		for _, command := range relaxed {
			expect(t, g, testCase{"allow", command})
		}
		if got := g.Judge("deploy release --env=prod"); got.Reason != "SAY THIS" || got.Rule != "deploy" || len(g.Problems()) > 0 {
			t.Errorf("%s: got %+v and %v", owner, got, g.Problems())
		}
	}
}

func TestAnUntrustedProjectMayOnlyAdd(t *testing.T) {
	root := sampleProject(t)
	write(t, ProjectFile(root), looseRules)
	g := New(Options{Dir: root})
	expect(t, g, stricter...)
	for _, command := range relaxed {
		if g.Judge(command).Decision == Allow {
			t.Errorf("the project relaxed %q", command)
		}
	}
	said, _ := json.Marshal(g.Explain("deploy release --env=prod"))
	if strings.Contains(string(said), "SAY THIS") || strings.Contains(string(said), "prod*") || !strings.Contains(fmt.Sprint(g.Problems()), "tkg trust") {
		t.Errorf("got %s and %v", said, g.Problems())
	}
}

func TestAProjectCannotLiftTheUsersRules(t *testing.T) {
	root := sampleProject(t)
	write(t, ProjectFile(root), "[[rule]]\ndecision = 'allow'\nmatch = ['deploy ...']")
	write(t, UserFile(), "[[rule]]\ndecision = 'block'\nmatch = ['deploy']")
	expect(t, New(Options{Dir: root, Trusted: true}), testCase{"block", "deploy now"})
}

func TestABrokenFileLeavesTheGuardOn(t *testing.T) {
	root := sampleProject(t)
	const start = "[[rule]]\nmatch = ['deploy']\n"
	for text, want := range map[string]string{
		start + "decision = block":                         "guard.toml:3",
		start + "decision = 'never'":                       "not allow, ask or block",
		start + "decision =\u00a0'ask'":                    "line 3 has a no-break space",
		start + "decision = 9":                             "decision",
		start + "verdict = 'block'":                        `guard.toml:3: unknown key "rule.verdict"`,
		start:                                              "rule 1: add decision",
		"[[rule]]\nid = 'deploy'\ndecision = 'ask'":        "add a match",
		"[[rule]]\nmatch = ['deploy <x>']\ndecision='ask'": "<x> is not one of",
	} {
		write(t, ProjectFile(root), text)
		g := New(Options{Dir: root})
		if got := fmt.Sprint(g.Problems()); !strings.Contains(got, want) {
			t.Errorf("%q: got %s, want %s", text, got, want)
		}
		expect(t, g, testCase{"block", "git reset --hard"}, testCase{"ask", "deploy"}, testCase{"allow", "ls"})
	}

	outside := filepath.Join(t.TempDir(), "rules.toml")
	write(t, outside, looseRules)
	for _, create := range []func(path string) error{
		func(path string) error { return syscall.Mkfifo(path, 0o600) },
		func(path string) error { return os.Symlink(path, path) },
		func(path string) error { return os.Symlink(outside, path) },
		func(path string) error { return os.WriteFile(path, make([]byte, maxRuleFile+1), 0o600) },
	} {
		_ = os.Remove(ProjectFile(root))
		if err := create(ProjectFile(root)); err != nil {
			t.Fatal(err)
		}
		g := New(Options{Dir: root, Trusted: true})
		if expect(t, g, testCase{"block", "git stash drop"}); len(g.Problems()) != 1 {
			t.Errorf("got problems %v", g.Problems())
		}
	}
}

func FuzzRuleFile(f *testing.F) {
	root := sampleProject(f)
	f.Add(looseRules)
	f.Fuzz(func(t *testing.T, text string) {
		write(t, ProjectFile(root), text)
		expect(t, New(Options{Dir: root}), testCase{"block", "git reset -q --hard"}, testCase{"block", "sudo rm -rf /scratch/a"})
		New(Options{Dir: root, Trusted: true}).Explain("deploy --region eu release --env=prod; git push -f a b")
	})
}
