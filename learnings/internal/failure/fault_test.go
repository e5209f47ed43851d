package failure

import (
	"strings"
	"testing"
)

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
		if got := Diagnose(c[0], c[1]).Command; got != c[2] {
			t.Errorf("%q: blamed %q, want %q", c[0], got, c[2])
		}
	}
}

const traceback = "Traceback (most recent call last):\n  File \"/app/a.py\", line 3, in <module>\n    raise X(name)\n"

func TestFaultsHaveTitles(t *testing.T) {
	for _, c := range [][3]string{
		{"pytest t.py", "bash: line 1: pytest: command not found", "pytest is not installed"},
		{"timeout 9 make", "(eval):1: command not found: timeout", "timeout is not installed"},
		{"npm run build", "> tsc -p .\nsh: 1: tsc: not found", "tsc is not installed"},
		{"uv run ruff", "error: Failed to spawn: `ruff`\n  Caused by: No such file or directory", "ruff is not installed"},
		{"cargo build", "error: linker `cc` not found\nerror: could not compile `a`", "cc is not installed"},
		{"python a.py", traceback + "ModuleNotFoundError: No module named 'yaml'", "The module yaml is missing"},
		{"node a.js", "Error: Cannot find module 'zod'\nRequire stack:", "The module zod is missing"},
		{"cc a.c", "a.c:1:10: fatal error: zlib.h: No such file or directory", "The library zlib.h is missing"},
		{"npm run tset", `npm error Missing script: "tset"`, "npm run has no script or target tset"},
		{"./gradlew lintt", "Task 'lintt' not found in root project 'a'.\nBUILD FAILED in 1s", "gradlew has no script or target lintt"},
		{"cargo nextest run", "error: no such command: `nextest`", "cargo has no command nextest"},
		{"gh pr diff 8 --stat", "unknown flag: --stat\nUsage: gh pr diff [flags]", "gh pr diff does not take --stat"},
		{"grep -rP a .", "grep: invalid option -- P", "grep does not take -P"},
		{"pytest --cov", "pytest: error: unrecognized arguments: --cov", "pytest does not take --cov"},
		{"cargo check", "error: could not find `Cargo.toml` in `/a` or any parent directory", "cargo was run outside its project"},
		{"docker ps", "Cannot connect to the Docker daemon at unix:///var/run/docker.sock.", "Docker is not running"},
		{"cargo fmt --check", "Diff in /a/src/main.rs:3:\n-fn a(){}", "The Rust code needs formatting"},
		{"./deploy.sh", "starting\nwarning: no cache\nerror: the widget is cold\nexit status 3", "./deploy.sh: error: the widget is cold"},
	} {
		f := Diagnose(c[0], c[1])
		if f.Title != c[2] || f.Kind < Other {
			t.Errorf("%q: got %q of kind %d, want %q", c[0], f.Title, f.Kind, c[2])
		}
		if again := Diagnose(f.Command, f.Line); again.Key != f.Key {
			t.Errorf("%q: its deciding line alone is %q, not %q", c[0], again.Key, f.Key)
		}
	}
}

func TestOrdinaryWorkIsNoFault(t *testing.T) {
	for _, c := range [][2]string{
		{"grep -r a .", ""},
		{"ls out", "ls: cannot access 'out': No such file or directory"},
		{"rm repro.py", "rm: cannot remove 'repro.py': No such file or directory"},
		{"git diff --exit-code", "diff --git a/a b/a\n-error"},
		{"python repro.py", traceback + "NameError: name 'x' is not defined"},
		{"python3 -c 'exit(f())'", "the totals do not agree"},
		{"node a.js", "Error: Cannot find module './half-written'\n    at /app/a.js:3:7"},
		{"go test ./...", "--- FAIL: TestFlag\n    a_test.go:9: got unknown flag: --x\nFAIL"},
		{"bin/test", "1) the cart adds up\n   expected 3, got 4"},
		{"./gradlew check", "12 tests completed, 1 failed, 2 skipped"},
		{"go build ./...", "./a.go:10:2: undefined: Foo"},
		{"npx tsc", "src/a.ts(3,7): error TS2322: Type 'string' is not assignable to type 'number'."},
		{"cargo build", "error[E0308]: mismatched types"},
		{"make lint", "make: *** [lint] Error 1"},
		{"git merge topic", "CONFLICT (content): Merge conflict in a.go"},
		{"curl https://a.example", "curl: (6) Could not resolve host: a.example"},
	} {
		if f := Diagnose(c[0], c[1]); f.Kind >= Other {
			t.Errorf("%q is the fault %q", c[0], f.Title)
		}
	}
}

func TestKeysLeaveOutTheRunsParticulars(t *testing.T) {
	for _, c := range []struct {
		same bool
		a, b [2]string
	}{
		{true, [2]string{"pytest a.py", "bash: pytest: command not found"}, [2]string{"cd x && pytest -q", "zsh: command not found: pytest"}},
		{true, [2]string{"go vet", "go: updates to go.mod needed"}, [2]string{"make test", "go: updates to go.mod needed"}},
		{true, [2]string{"pkg add one", "12:00:01 error: one is not in /a/lock"}, [2]string{"pkg add one", "13:10:00 error: one is not in /b/lock"}},
		{true, [2]string{"./ship.sh eu-1", "error: eu-1 is frozen"}, [2]string{"./ship.sh us-2", "error: us-2 is frozen"}},
		{true, [2]string{"./ship.sh [VALUE]", "error: [VALUE] is frozen"}, [2]string{"./ship.sh us-2", "error: us-2 is frozen"}},
		{false, [2]string{"node a.js", "Cannot find module 'express'"}, [2]string{"node a.js", "Cannot find module 'lodash'"}},
		{false, [2]string{"git show --x", "unknown option: --x"}, [2]string{"npm ci --x", "unknown option: --x"}},
		{false, [2]string{"python a.py", traceback + "NameError: x"}, [2]string{"python a.py", traceback + "KeyError: x"}},
	} {
		a, b := Diagnose(c.a[0], c.a[1]).Key, Diagnose(c.b[0], c.b[1]).Key
		if (a == b) != c.same {
			t.Errorf("%q and %q: want the same key: %v", a, b, c.same)
		}
	}
}

func FuzzFailure(f *testing.F) {
	f.Add("cd app && make 'x' | tail", "a.c:1:2: ‘x’ at https://h.example/p 12:00:01 0x7ffd1c2a", "sudo make y")
	f.Add("export A=1; cat -A f > g", "cat: illegal option -- A", "env | cat -v")
	f.Fuzz(func(t *testing.T, command, output, next string) {
		o := NewOutcome(command, output, 1)
		if !strings.Contains(command, o.Fault.Command) || !strings.Contains(output, o.Fault.Line) {
			t.Errorf("%+v is not in the command and its output", o.Fault)
		}
		if !o.Shows(o.Fault) {
			t.Errorf("%+v does not show itself", o.Fault)
		}
		if c := (Case{Command: command, Error: output}); Similarity(c, c) != 1 {
			t.Errorf("%+v is not like itself", c)
		}
		pending := Pending{Outcome: o}
		pending.Next(NewOutcome(next, output, 0), next)
		Shape(o.Fault, next)
		Triggers(o.Fault, next)
		Lookups(next)
	})
}
