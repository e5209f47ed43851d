package failure

import (
	"strings"
	"testing"
)

// fixOf plays the commands that follow a failure, and returns the fix. "edit" is an edit event, and
// a command with output after a tab fails.
func fixOf(command, output string, later ...string) string {
	p := Pending{Outcome: NewOutcome(command, output, 1)}
	for _, line := range later {
		line, output, failed := strings.Cut(line, "\t")
		if line == "edit" {
			p.Edited = true
			continue
		}
		o := NewOutcome(line, "done", 0)
		if failed {
			o = NewOutcome(line, output, 1)
		}
		if result := p.Next(o, ""); result.Passed {
			return result.Fix
		}
	}
	return ""
}

func TestTheNextCommandAsAFix(t *testing.T) {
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
		{"pytest t.py", "pytest: command not found", "bin/test t.py", true},
		{"pytest t.py", "pytest: command not found", "black t.py", false},
		{"pytest t.py", "pytest: command not found", "pip install pytest", false},
		{"wrap bun run build", "error: unrecognized subcommand 'bun'", "bun run build", true},
		{"/usr/bin/python3 -m black x", "/usr/bin/python3: No module named black", "black x", true},
		{"python a.py", "No module named 'yaml'", "uv run a.py", true},
		{"python a.py", "No module named 'yaml'", ".venv/bin/python a.py", true},
		{"pytest", "pytest: command not found", "source .venv/bin/activate && pytest", true},
		{"timeout 9 make", "command not found: timeout", "gtimeout 9 make", true},
		{"sed -i s/a/b/ f.txt", `sed: 1: "f.txt": invalid command code f`, "sed -i '' s/a/b/ f.txt", true},
		{"head f | cat -A", "cat: illegal option -- A", "head f | od -c", true},
		{"gradle build", "gradle: command not found", "./gradlew build", true},
		{"cargo nextest run", "error: no such command: `nextest`", "cargo test", true},
		{"npm run build", `Missing script: "build"`, "npm run build -w web", true},
		{"npm ci", "package.json and package-lock.json or npm-shrinkwrap.json are in sync", "npm install", true},
		{"make build", "No rule to make target 'build'", "make clean", false},
		{"python a.py", traceback + "KeyError: 'DATABASE_URL'", "DATABASE_URL=x python a.py", true},
		{"go test ./...", "--- FAIL: TestA", "go test ./... -run TestB", false},
		{"go test ./...", "--- FAIL: TestA", "UPDATE=1 go test ./...", false},
		{"bun test", "ReferenceError: vi is not defined", "bun run test", true},
		{"pytest -x", traceback + "AttributeError: no attribute 'v2'", "uv run pytest -x", true},
		{"cargo test", "error[E0432]: unresolved import", "cargo test --features tls", true},
		{"go test ./...", "--- FAIL: TestA", "timeout 60 go test ./...", false},
		{"go test ./...", "--- FAIL: TestA", "go test -short ./...", false},
		{"git add app/[id]/a.ts", "zsh: no matches found: app/[id]/a.ts", "git add 'app/[id]/a.ts'", true},
		{"gh pr view --json url,diff", `Unknown JSON field: "diff"`, "gh pr view --json url,files", true},
		{"npx vitest --bail1", "CACError: Unknown option `--bail1`\n at /a/cac.js:4:7", "npx vitest --bail 1", true},
		{"bin/test t.py", "1 failed, 2 passed", "cat t.py", false},
		{"rm repro.py", "rm: cannot remove 'repro.py': No such file or directory", "rm -rf scratch", false},
		{"make build", "No rule to make target 'build'", "make all || true", false},
	} {
		if got := fixOf(c.failed, c.output, c.next); (got != "") != c.fix || c.fix && !strings.HasPrefix(c.next, got) {
			t.Errorf("%q, then %q: got the fix %q", c.failed, c.next, got)
		}
	}
}

func TestLongerWaysPastAFault(t *testing.T) {
	const tidy, behind = "go: updates to go.mod needed; to update it:\n\tgo mod tidy", "hint: Updates were rejected because"
	message := strings.Repeat("A long message.\n", 30)
	for _, c := range []struct {
		want, failed, output string
		later                []string
	}{
		{"go mod tidy", "go vet", tidy, []string{"git status", "go mod tidy", "git fetch", "go vet"}},
		{"go mod tidy", "go test", tidy, []string{"go mod tidy 2>&1", "go test\t--- FAIL: TestA"}},
		{"go mod tidy", "go vet ./a", tidy, []string{"go mod tidy", "go vet ./b"}},
		{"git add -u", "git commit -m A", "- files were modified by this hook", []string{"git add -u", "git commit -m B"}},
		{"git pull --rebase", "git push", behind, []string{"git pull --rebase", "git push"}},
		{"pip install pytest", "pytest", "pytest: command not found", []string{"pip install pytest", "pytest"}},
		{"cargo install cargo-nextest", "cargo nextest run", "no such command: `nextest`", []string{"cargo install cargo-nextest", "cargo nextest run"}},
		{"docker compose up -d db", "npm test", "connect ECONNREFUSED", []string{"docker compose up -d db", "sleep 3", "npm test"}},
		{"npx prisma generate", "npx tsc", "a.ts(1,1): error TS2305: no member", []string{"npx prisma generate", "npx tsc"}},
		{"open -a Docker", "docker ps", "Cannot connect to the Docker daemon", []string{"open -a Docker", "docker ps"}},
		{"cp .env.example .env", "./serve", "error: cannot read .env", []string{"cp .env.example .env", "./serve"}},
		{"cargo fmt", "cargo fmt --check", "Diff in /a/b.rs:1:", []string{"cargo fmt", "cargo fmt --check"}},
		{"npm run format", "npm run lint", "Code style issues found", []string{"npm run format", "npm test", "npm run lint"}},
		{"bin/test t.py", "pytest t.py", "pytest: command not found", []string{"edit", "bin/test t.py\t1 failed, 3 passed"}},
		{"python3 a.py", "python a.py", "python: command not found", []string{"cat > a.py <<E\nx\nE\npython3 a.py 2>&1 | tail"}},
		{"", "pytest t.py", "pytest: command not found", []string{"bin/test t.py\tbash: bin/test: No such file or directory"}},
		{"", "make lint", "Error 1", []string{"edit", "make test && make lint"}},
		{"", "./gen", "error: bad table", []string{"edit", "./gen --force"}},
		{"", "./gen", "error: bad table", []string{"sed -i s/a/b/ table", "npm install", "./gen"}},
		{"", "./gen", "error: bad table", []string{"python mend.py", "./gen"}},
		{"", "npm run docs", `Missing script: "docs"`, []string{"edit", "npm run docs -- --out x"}},
		{"", "go test", "--- FAIL: TestA", []string{"go build ./...", "go test"}},
		{"", "go vet", tidy, []string{"go mod tidy", "go vet\t" + tidy}},
		{"", "git push", behind, []string{"git push" + strings.Repeat(" --long", 80)}},
		{`git commit -S -m "…"`, "git commit -m '" + message + "'", "error: unsigned", []string{"git commit -S -m '" + message + "'"}},
	} {
		if got := fixOf(c.failed, c.output, c.later...); got != c.want {
			t.Errorf("%q, then %q: got the fix %q, want %q", c.failed, c.later, got, c.want)
		}
	}
}
