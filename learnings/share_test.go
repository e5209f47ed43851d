package learnings

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/terraphim/tkg/learnings/internal/failure"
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
