package learnings

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

// agent drives one conversation as the hooks do. Each method returns the fixes that it was told.
type agent struct {
	t *testing.T
	s *Store
	Run
}

func newAgent(t *testing.T, s *Store, name string) agent {
	return agent{t, s, Run{Conversation: name, Agent: "claude", Peer: name}}
}

func (a agent) fixes(advice []Advice, err error) string {
	a.t.Helper()
	check(a.t, err)
	var fixes []string
	for _, one := range advice {
		fixes = append(fixes, one.Fix)
	}
	return strings.Join(fixes, "; ")
}

func (a agent) start() string                 { return a.fixes(a.s.Start(a.Run, false)) }
func (a agent) before(line string) string     { return a.fixes(a.s.Before(a.Run, line)) }
func (a agent) fails(line, out string) string { return a.fixes(a.s.After(a.Run, line, out, 1)) }

func (a agent) runs(lines ...string) {
	for _, line := range lines {
		equal(a.t, "advice after "+line, a.fixes(a.s.After(a.Run, line, "", 0)), "")
	}
}

func only(t *testing.T, s *Store) *Learning {
	t.Helper()
	all, _ := s.List()
	if len(all) != 1 {
		t.Fatalf("%d learnings, want 1", len(all))
	}
	return all[0]
}

const (
	noPytest = "bash: pytest: command not found"
	untidy   = "go: updates to go.mod needed; to update it:\n\tgo mod tidy"
)

func TestOneFaultIsOneLearningAndRisesOnEvidence(t *testing.T) {
	s := newStore(t)
	for i, level := range []Trust{L1, L1, L1, L2} {
		a, file := newAgent(t, s, fmt.Sprint("c", i)), fmt.Sprintf("t%d.py", i)
		a.runs("bin/test other.py") // would have been run anyway
		a.before("pytest " + file)
		a.fails("pytest "+file, noPytest)
		a.runs("bin/test "+file, "bin/test "+file)
		equal(t, "level", only(t, s).Trust, level)
	}
	l := only(t, s)
	equal(t, "learning", [2]string{l.Title, l.Fix}, [2]string{"pytest is not installed", "bin/test t0.py"})
	equal(t, "variants", len(l.Variants), 0)
	equal(t, "stats", l.Stats(), Stats{Met: 4, Offered: 3, Followed: 3, Effective: 3})
	entries, _ := s.Browse(Filter{Distinct: true})
	equal(t, "entries", len(entries), 1)
}

func TestAThingIsSaidOnceAndOnlyBeforeACommandThatMustFail(t *testing.T) {
	s := newStore(t)
	record(t, s, "pytest t.py", noPytest, "bin/test t.py")
	record(t, s, "git push -f", "remote: rejected", "git push --force-with-lease")
	record(t, s, "npm install", "ERESOLVE", "npm install --legacy-peer-deps")
	record(t, s, "gh pr diff 1 --stat", "unknown flag: --stat", "gh pr diff 1")
	record(t, s, "go vet", untidy, "go mod tidy")
	record(t, s, "make docs", "no sphinx", "")
	for command, want := range map[string]int{
		"git push -f": 1, `cd app && git "push" -f 2>&1 | tail`: 1, "git push -f origin dev": 1, "npm install": 1,
		"pytest -x a": 1, "gh pr diff 77 --stat": 1, "gh pr view --stat": 0, "uv run pytest": 0, "go vet": 0,
		"git push": 0, "echo 'git push -f'": 0, "npm install zod": 0, "make docs": 0, "": 0,
	} {
		equal(t, command, len(warnings(t, s, command)), want)
	}
	a := newAgent(t, s, "one")
	equal(t, "first", a.before("pytest"), "bin/test t.py")
	equal(t, "again", a.before("pytest")+a.fails("pytest", noPytest), "")
	a.Subagent = "helper"
	equal(t, "a subagent", a.before("pytest"), "bin/test t.py")

	a.runs("git push -f")
	b := newAgent(t, s, "two")
	equal(t, "once it has succeeded", b.before("git push -f"), "")
	equal(t, "after its error", b.fails("git push -f", "To a\nremote: rejected\nerror: failed"), "git push --force-with-lease")
}

func TestAdviceAfterAFailureNeedsTheSameFault(t *testing.T) {
	s := newStore(t)
	const traceback = "Traceback (most recent call last):\n  File \"a.py\", line 1\n"
	record(t, s, "python a.py", traceback+"UnicodeEncodeError: 'ascii' codec can't encode it", "LANG=C.UTF-8 python a.py")
	record(t, s, "./ship.sh [VALUE]", "error: [VALUE] is frozen by [EMAIL]", "./ship.sh --thaw [VALUE]")
	record(t, s, "go vet", untidy, "go mod tidy")
	for i, c := range [][3]string{
		{"python a.py", traceback + "NameError: name 'x' is not defined", ""},
		{"./b.py", traceback + "UnicodeDecodeError: 'ascii' codec can't decode", "LANG=C.UTF-8 python a.py"},
		{"./ship.sh eu", "error: eu is frozen by kim@a.example", "./ship.sh --thaw [VALUE]"},
		{"./ship.sh eu", "error: eu is full", ""},
		{"make test", untidy, "go mod tidy"},
	} {
		equal(t, c[1], newAgent(t, s, fmt.Sprint(i)).fails(c[0], c[1]), c[2])
	}
}

func TestAStepCountsOnlyWhenTheRetryPasses(t *testing.T) {
	s := newStore(t)
	record(t, s, "go vet", untidy, "go mod tidy")
	uses := func() [2]int { return [2]int{only(t, s).Quality().Effective, only(t, s).Quality().Applied} }
	a := newAgent(t, s, "passes")
	a.fails("go build", untidy)
	a.runs("go mod tidy")
	equal(t, "before the retry", uses(), [2]int{0, 0})
	a.runs("go build")
	equal(t, "after it", uses(), [2]int{1, 1})

	a = newAgent(t, s, "edits")
	a.fails("go build", untidy)
	check(t, a.Edited("go.mod"))
	a.runs("go mod tidy", "go build")
	equal(t, "after an edit", uses(), [2]int{1, 1})

	a = newAgent(t, s, "fails")
	a.fails("go build", untidy)
	a.runs("go mod tidy")
	a.fails("go build", untidy)
	equal(t, "when the fault stays", uses(), [2]int{1, 2})
}

func TestAPersonsFixCountsWhenItAvoidsTheFault(t *testing.T) {
	s := newStore(t)
	record(t, s, "make docs", "it hangs", "just site")
	a := newAgent(t, s, "one")
	equal(t, "warning", a.before("make docs"), "just site")
	a.runs("just site | tail")
	equal(t, "with its status hidden", only(t, s).Quality().Applied, 0)
	a.runs("just site")
	equal(t, "stats", only(t, s).Stats(), Stats{Offered: 1, Followed: 1, Effective: 1})
}

func TestOrdinaryWorkLeavesNothing(t *testing.T) {
	s := newStore(t)
	a := newAgent(t, s, "one")
	a.fails("grep a f", "")
	a.fails("pytest", "1 failed, 2 passed")
	a.runs("cat > check.sh <<E\nexit 1\nE")
	a.fails("bash check.sh", "the heading is not there")
	check(t, a.Edited("/work/probe"))
	a.fails("./probe", "error: it is wrong")
	a.fails("make lint", "a.c:1:2: unused")
	check(t, a.Edited("a.c"))
	a.runs("make test && make lint")
	entries, _ := s.Browse(Filter{})
	equal(t, "records", len(entries), 0)
}

func TestAFixMustComeSoonAndInTheSameRun(t *testing.T) {
	for between, want := range map[int]int{fixCommands - 1: 1, fixCommands: 0} {
		s := newStore(t)
		a := newAgent(t, s, "one")
		a.fails("git push -f", "rejected")
		newAgent(t, s, "two").runs("git push --force-with-lease")
		a.runs(slices.Repeat([]string{"ls"}, between)...)
		a.runs("git push --force-with-lease")
		all, _ := s.List()
		equal(t, fmt.Sprint("fixes after ", between, " other commands"), len(all), want)
	}
}

func TestTheFixThatWorksMostIsOffered(t *testing.T) {
	s := newStore(t)
	for i, fix := range []string{"tox", "bin/test", "bin/test"} {
		a := newAgent(t, s, fmt.Sprint(i))
		a.fails("pytest", noPytest)
		a.runs(fix)
	}
	equal(t, "offer", warnings(t, s, "pytest")[0].Fix, "bin/test")
	_, err := s.Correct(only(t, s).ID, "uv run pytest")
	check(t, err)
	equal(t, "a person's", warnings(t, s, "pytest")[0].Fix, "uv run pytest")
}

func TestStandingFacts(t *testing.T) {
	s, conversations := newStore(t), 0
	next := func() agent {
		conversations++
		return newAgent(t, s, fmt.Sprint("c", conversations))
	}
	meet := func(program string, times int) {
		for range times {
			a := next()
			a.fails(program+" x.c", program+": command not found")
			a.runs("npx " + program + " x.c")
		}
	}
	meet("once", 1)
	equal(t, "met once", next().start(), "")
	for program, times := range map[string]int{"two": 2, "three": 3, "four": 4, "five": 5} {
		meet(program, times)
	}
	a := next()
	equal(t, "facts", a.start(), "npx five x.c; npx four x.c; npx three x.c")
	equal(t, "resumed", a.start()+a.before("five y.c"), "")
	equal(t, "compacted", a.fixes(s.Start(a.Run, true)), "npx five x.c; npx four x.c; npx three x.c")
	a.runs("five y.c")
	equal(t, "once installed", next().start(), "npx four x.c; npx three x.c; npx two x.c")
	for range maxIdle {
		next().start()
	}
	equal(t, "long unneeded", next().start(), "")
	meet("two", 1)
	equal(t, "met again", next().start(), "npx two x.c")
}

func TestWhatTheFailedLineWroteIsNoLaterEdit(t *testing.T) {
	s := newStore(t)
	a := newAgent(t, s, "one")
	a.fails("cat > a.py <<E\nimport yaml\nE\npython a.py", "No module named 'yaml'")
	a.runs("pip install pyyaml > pip.log", "python a.py")
	equal(t, "fix", only(t, s).Fix, "pip install pyyaml")
}
