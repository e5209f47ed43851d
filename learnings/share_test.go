package learnings

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/terraphim/tkg/learnings/internal/failure"
	"github.com/terraphim/tkg/learnings/internal/rank"
)

func similarity(a, b Case) float64 { return failure.Similarity(a.printable(), b.printable()) }

func TestSimilarity(t *testing.T) {
	log := ""
	for i := range 80 {
		log += fmt.Sprintf("Compiling crate%c%c v1.0.0\n", 'a'+i%26, 'a'+i/26)
	}
	for _, c := range []struct {
		want                               string
		commandA, errorA, commandB, errorB string
	}{
		{"same", "git push", "remote: rejected", "git push", "\x1b[31mremote:\x1b[0m rejected"},
		{"same", "cat /tmp/a1/x.txt", "cat: /tmp/a1/x.txt: Permission denied", "cat ~/b/y.md", "cat: ~/b/y.md: Permission denied"},
		{"same", "git show 9fceb02d", "fatal: bad object 9fceb02d", "git show 1b2e1d63ff", "fatal: bad object 1b2e1d63ff"},
		{"same", "./run", "2026-05-28T07:29:36.3Z ERROR db down after 1.2s", "./run", "2027-01-02 11:00:01 ERROR db down after 340ms"},
		{"same", "./run", "Mon Jan 4 10:00:01 worker 3141 crashed at 0x7ffd1c2a", "./run", "Tue Feb 9 23:10:11 worker 977 crashed at 0x55aa01bc"},
		{"same", "go build", "src/a.go:10:2: undefined: Foo", "go build", "b.go:431:17: undefined: Foo"},
		{"same", "job", "request 3f2a9c1e-5b7d-4e08-a6c4-d2f1b9e87a50 failed", "job", "request 0b0d5e2f-91a6-4c38-b2e7-f04a1c9d3e65 failed"},
		{"merge", "git push origin main", "error: failed to push some refs, fetch first", "git push origin dev", "error: failed to push some refs, fetch first"},
		{"apart", "git push", "remote: rejected", "git push", "Permission denied (publickey)"},
		{"apart", "node a.js", "Error: Cannot find module 'express'", "node a.js", "Error: Cannot find module 'lodash'"},
		{"apart", "npx tsc", "cannot find @types/node", "npx tsc", "cannot find @babel/core"},
		{"apart", "curl x", "The requested URL returned error: 404", "curl x", "The requested URL returned error: 500"},
		{"apart", "cargo build", log + "error[E0382]: use of moved value\nerror: could not compile", "cargo build", log + "error[E0308]: mismatched types\nerror: could not compile"},
		{"apart", "docker ps", "permission denied", "kubectl get pods", "permission denied"},
		{"apart", "./build.sh", "", "./deploy.sh", ""},
		{"apart", "make lint", "", "make docs", ""},
	} {
		got := similarity(Case{Command: c.commandA, Error: c.errorA}, Case{Command: c.commandB, Error: c.errorB})
		verdict := "apart"
		if got == 1 {
			verdict = "same"
		} else if got >= DefaultThreshold {
			verdict = "merge"
		}
		if verdict != c.want {
			t.Errorf("%q %.50q and %q %.50q: %.2f, want %s", c.commandA, c.errorA, c.commandB, c.errorB, got, c.want)
		}
	}
}

func TestSimilarityIsASymmetricShare(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		a, b := anyCase().Draw(t, "a"), anyCase().Draw(t, "b")
		if s := similarity(a, b); !(s >= 0 && s <= 1) || s != similarity(b, a) || similarity(a, a) != 1 {
			t.Fatalf("%v, back %v, itself %v", s, similarity(b, a), similarity(a, a))
		}
	})
}

func TestShareMergesWithoutLossAtAnySize(t *testing.T) {
	var similarities []float64
	for _, others := range []int{0, 300} {
		s := newStore(t)
		for i := range others {
			plant(t, s, fmt.Sprint("other", i), Case{Command: "git push origin main", Error: fmt.Sprintf("error: hook_%c%c declined to push some refs", 'a'+i%26, 'a'+i/26)}, L1)
		}
		first := record(t, s, "git push origin main", "error: failed to push some refs to /srv/a.git, fetch first", "git pull")
		second := record(t, s, "git push origin dev", "error: failed to push some refs to /srv/b.git, fetch first", "git pull --rebase")
		equal(t, "merged", [2]bool{first.Merged, second.Merged}, [2]bool{false, true})
		file := read(t, first.Path)
		for _, kept := range []string{"/srv/a.git", "/srv/b.git", "origin dev", "git pull\n", "git pull --rebase"} {
			equal(t, "keeps "+kept, strings.Contains(file, kept), true)
		}
		record(t, s, "git push origin dev", "error: failed to push some refs to /srv/b.git, fetch first", "git pull --rebase")
		equal(t, "the file after sharing again", read(t, first.Path), file)
		similarities = append(similarities, second.Similarity)

		strict := open(t, s.dir, Options{Threshold: 0.99})
		equal(t, "merged at 0.99", record(t, strict, "git push origin fix", "error: failed to push some refs, fetch first", "").Merged, false)
	}
	equal(t, "similarity in a larger store", similarities[1], similarities[0])
}

func TestCaptureCountsRepeats(t *testing.T) {
	s := newStore(t)
	for i, c := range []struct {
		output string
		count  int
	}{
		{"12:00:01 a.c:3: error: no main", 1},
		{"\x1b[1m12:07:44\x1b[0m a.c:19: error: no main", 2},
		{"12:00:01 b.c:3: error: no main", 1},
		{"12:00:01 a.c:3: error: no return", 1},
	} {
		capture, err := s.Capture(Failure{Command: "make", Output: c.output, ExitCode: 2})
		check(t, err)
		equal(t, fmt.Sprint("count of capture ", i), capture.Count, c.count)
	}
}

func TestCorrectingASharedCaptureReachesItsLearning(t *testing.T) {
	s := newStore(t)
	c, err := s.Capture(Failure{Command: "make build", Output: "no rule"})
	check(t, err)
	_, err = s.Share("", nil, c)
	check(t, err)
	for _, fix := range []string{"make al", "make all"} {
		_, l, err := s.CorrectCapture(c.ID[:6], fix)
		check(t, err)
		equal(t, "fixes", strings.Join(l.Fixes(), "; "), fix)
	}
}

func TestBlame(t *testing.T) {
	for _, c := range [][3]string{
		{"cd app && make x", "make: *** No rule to make target 'x'.  Stop.", "make x"},
		{"cd app && make x", "bash: line 1: cd: app: No such file or directory", "cd app"},
		{"cd app && cargo fmt 2>&1 && echo done", "No space left on device", "cargo fmt"},
		{"npm ci && yq . a.yml | head", "zsh:1: command not found: yq", "yq . a.yml"},
		{"go build ./... | tail -5", "undefined: x", "go build ./..."},
		{"git add . && git commit -m x", "error: nothing to commit", "git commit -m x"},
		{"mkdir out; sudo make install", "make[1]: *** [install] Error 1", "sudo make install"},
		{`python -c 'import a; print("b")'`, "ModuleNotFoundError", `python -c 'import a; print("b")'`},
		{"./a.sh && ./b.sh", "it broke", "./a.sh && ./b.sh"},
		{"echo 'unclosed && make", "unexpected EOF", "echo 'unclosed && make"},
	} {
		equal(t, c[0], failure.Blame(c[0], c[1]), c[2])
	}
}

func TestTestRunnersAreSkipped(t *testing.T) {
	dir := newProject(t)
	skipped := func(command string, options Options) bool {
		_, err := open(t, dir, options).Capture(Failure{Command: command, Output: "FAILED"})
		return errors.Is(err, ErrIgnored)
	}
	for command, want := range map[string]bool{
		"cargo test -p a/b": true, "cd app && CI=1 npm test | tail": true, ".venv/bin/pytest -x": true,
		"cargo build": false, "pip install pytest": false,
	} {
		equal(t, command, skipped(command, Options{}), want)
	}
	t.Setenv("TKG_LEARN_IGNORE", "make check*, just t*")
	equal(t, "configured", [2]bool{skipped("just test", Options{}), skipped("cargo test", Options{})}, [2]bool{true, false})
	equal(t, "switched off", skipped("just test", Options{Ignore: []string{}}), false)
}

func TestFixesAreLearned(t *testing.T) {
	for _, c := range []struct {
		failed, output, next string
		fix                  bool
	}{
		{"git push -f", "remote: rejected", "git push --force-with-lease", true},
		{"git push", "fatal: no upstream branch", "git push -u origin HEAD", true},
		{"git push", "rejected, fetch first", "git pull --rebase && git push", true},
		{"make build", "make: *** No rule to make target 'build'.", "make all", true},
		{"make biuld", "Error 2", "make build", true},
		{"python a.py", "command not found: python", "python3 a.py", true},
		{"docker-compose up", "docker-compose: command not found", "docker compose up", true},
		{"npm install zod", "EUNSUPPORTEDPROTOCOL", "bun add zod", true},
		{"npm install", "ERESOLVE", "npm install --legacy-peer-deps", true},
		{"pip install x", "externally-managed-environment", "uv pip install x", true},
		{"npm run tset", `Missing script: "tset"`, "npm run check", true},
		{"docker ps", "permission denied", "sudo docker ps", true},
		{"make x", "no makefile found", "cd app && make x", true},
		{"make x", "heap exhausted", "JOBS=1 make x", true},
		{"./run.sh", "Permission denied", "bash run.sh", true},
		{"grep -P a f", "invalid option -- P", "grep -E a f", true},
		{"fd -e go", "zsh: command not found: fd", "fdfind -e go", true},
		{"pip install x", "externally-managed-environment", "uv add x", true},
		{"./run.sh", "Permission denied", "chmod +x run.sh && ./run.sh", true},
		{"gti status", "gti: command not found", "git status", true},
		{"./run.sh", "line 3: oops", "sed -i s/a/b/ run.sh", false},
		{"./run.sh", "line 3: oops", "git add run.sh", false},
		{"go run main.go", "undefined: x", "gofmt -w main.go", false},
		{"terraform apply plan.out", "Saved plan is stale", "rm plan.out", false},
		{"ls out", "ls: cannot access 'out': No such file or directory", "mkdir out", false},
		{"xmllint a.xml", "xmllint: a.xml: invalid tag", "gzip a.xml", false},
		{"grep a f", "", "grep -i a f", false},
		{"git commit -m a", "hook failed", "git commit --no-verify -m a", false},
		{"curl https://a.example", "SSL certificate problem", "curl -k https://a.example", false},
		{"make x", "Error 1", "make x", false},
		{"make x", "Error 1", "make  'x' 2>&1 | tail -3", false},
		{"make x", "Error 1", "make x || true", false},
		{"make x", "Error 1", "make x && git commit -am done", false},
		{"cd app && make x", "make: Error 1", "make x", false},
		{"make", "Error 1", "make clean", false},
		{"make x", "Error 1", "make y", false},
		{"git push", "error: failed to push some refs", "git status", false},
		{"git pull", "fatal: not a git repository", "git init", false},
		{"git push", "error: failed to push some refs", "git push --help", false},
		{"git commit -m a", "hook failed", "git commit -m a --dry-run", false},
		{"cargo build", "error[E0308]", "cargo fmt", false},
		{"python a.py", "KeyError", "cat a.py", false},
		{"python a.py", "KeyError", "git add a.py", false},
		{"python a.py", "command not found: python", "which python", false},
		{"python a.py", "command not found: python", "cat a.py", false},
		{"python a.py", "KeyError", "python b.py", false},
		{"cat a.txt", "cat: a.txt: No such file", "cat b.txt", false},
		{"npm install", "ERESOLVE", "ls", false},
	} {
		s := newStore(t)
		_, err := s.Capture(Failure{Command: c.failed, Output: c.output, ExitCode: 1, Agent: "claude", Run: "one"})
		check(t, err)
		other, err := s.Succeeded("two", c.next)
		check(t, err)
		learned, err := s.Succeeded("one", c.next)
		check(t, err)
		equal(t, "learned in another run", len(other), 0)
		if equal(t, c.failed+", then "+c.next, len(learned) == 1, c.fix); len(learned) == 1 {
			all, _ := s.Captures()
			equal(t, "the fix", [3]string{learned[0].Fix, all[0].Fix, learned[0].Trust.String()}, [3]string{c.next, c.next, "L1"})
			equal(t, c.failed+" is known", len(s.Known(c.failed, "codex", 1)), 1)
			equal(t, c.next+" is known", len(s.Known(c.next, "codex", 1)), 0)
		}
	}
}

func TestAFixMustComeSoon(t *testing.T) {
	for between, want := range map[int]int{fixCommands - 1: 1, fixCommands: 0} {
		s := newStore(t)
		_, err := s.Capture(Failure{Command: "git push -f", Output: "rejected", Run: "one"})
		check(t, err)
		for range between {
			_, err := s.Succeeded("one", "ls")
			check(t, err)
		}
		learned, err := s.Succeeded("one", "git push --force-with-lease")
		check(t, err)
		equal(t, fmt.Sprint("fixes after ", between, " other commands"), len(learned), want)
	}
}

func TestKnown(t *testing.T) {
	s := newStore(t)
	record(t, s, "git push -f", "remote: rejected", "git push --force-with-lease")
	record(t, s, "npm install", "ERESOLVE", "npm install --legacy-peer-deps")
	record(t, s, "make docs", "no sphinx", "")
	for command, want := range map[string]int{
		"git push -f": 1, `cd app && git "push" -f 2>&1 | tail`: 1, "git push -f origin dev": 1, "npm install": 1,
		"git push": 0, "echo 'git push -f'": 0, "npm install zod": 0, "make docs": 0, "": 0,
	} {
		equal(t, command, len(s.Known(command, "a", 3)), want)
	}
}

func FuzzFailure(f *testing.F) {
	f.Add("cd app && make 'x' | tail", "a.c:1:2: ‘x’ at https://h.example/p 12:00:01 0x7ffd1c2a", "sudo make y")
	f.Fuzz(func(t *testing.T, command, output, next string) {
		c := Case{Command: failure.Blame(command, output), Error: output, Fix: next}
		if !strings.Contains(command, c.Command) {
			t.Errorf("blamed %q, which is not in the command", c.Command)
		}
		equal(t, "similarity to itself", similarity(c, c), 1)
		failure.IsFix(c.printable(), next)
		failure.Lookups(command)
		rank.Parse(output, nil)
		(&Learning{Case: c}).terms()
	})
}
