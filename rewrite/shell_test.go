package rewrite

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/terraphim/tkg/internal/text/shell"
	"github.com/terraphim/tkg/kgbuild"
)

const (
	userKG    = "config/terraphim/docs/src/kg/"
	projectKG = ".terraphim/commands/"
)

// sample makes a project from paths and contents in turn, with a configuration and cache of its own.
func sample(tb testing.TB, files ...string) string {
	tb.Helper()
	root := tb.TempDir()
	tb.Setenv("XDG_CONFIG_HOME", filepath.Join(root, "config"))
	tb.Setenv("TKG_CACHE_DIR", tb.TempDir())
	tb.Setenv("TERRAPHIM_CONFIG", "")
	files = append(files, ".git/HEAD", "", ".terraphim/.keep", "")
	for i := 0; i < len(files); i += 2 {
		path := filepath.Join(root, files[i])
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			tb.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(files[i+1]), 0o600); err != nil {
			tb.Fatal(err)
		}
	}
	return root
}

// expect checks cases written as "before → after", or as just "before" when nothing may change.
func expect(t *testing.T, rewrite func(string) (Result, error), cases ...string) {
	t.Helper()
	for _, c := range cases {
		before, want, changes := strings.Cut(strings.ReplaceAll(c, "↵", "\n"), " → ")
		if !changes {
			want = before
		}
		if got, err := rewrite(before); err != nil || got.Result != want || got.Changed != changes || got.Original != before {
			t.Errorf("%q became %+v, %v; want %q", before, got, err, want)
		}
	}
}

func shellCases(tb testing.TB) (cases []string) {
	tb.Helper()
	text, err := os.ReadFile("testdata/shell.txt")
	if err != nil {
		tb.Fatal(err)
	}
	for line := range strings.SplitSeq(string(text), "\n") {
		if line != "" && line[0] != '#' {
			cases = append(cases, line)
		}
	}
	return cases
}

func TestShell(t *testing.T) {
	expect(t, New(Options{Dir: sample(t, "package.json", "", "pyproject.toml", "")}).Shell, shellCases(t)...)
}

func TestShellLooksForFilesWhereTheCommandRuns(t *testing.T) {
	root := sample(t, "py/pyproject.toml", "", "py/src/a.py", "", "web/bun.lock", "")
	expect(t, New(Options{Dir: root}).Shell,
		"pip install rich → uv pip install rich",
		"cd py/src && pip install rich → cd py/src && uv add rich",
		"cd web; npm ci → cd web; bun install --frozen-lockfile")
	expect(t, New(Options{Dir: root, BuiltIn: BuiltInByLockfile}).Shell,
		"npm i zod", "cd web && npm i zod && pip freeze → cd web && bun add zod && pip freeze")
}

func TestFilesWithNoConditionsInheritTheBuiltInOnes(t *testing.T) {
	files := []string{"package.json", "", "pyproject.toml", ""}
	for _, file := range builtInFiles() {
		concept := file.parsed()
		synonyms := strings.Join(itemTexts(concept.Synonyms), ", ")
		files = append(files, userKG+concept.Path, "# "+concept.Title+"\n\nsynonyms:: "+synonyms+", c"+concept.Synonyms[0].Text+"\n")
	}
	root := sample(t, files...)
	expect(t, New(Options{Dir: root}).Shell, shellCases(t)...)
	expect(t, New(Options{Dir: root, BuiltIn: BuiltInNever}).Shell,
		"npm install → bun install", "cnpm install -D zod → bun add --dev zod", "cnpm install -g zod", "cnpm publish")

	root = sample(t, userKG+"a.md", "# bun install\nsynonyms:: npm install", userKG+"b.md", "# bunx\nsynonyms:: npm exec",
		userKG+"c.md", "# bun pm ls\nsynonyms:: npm ls", userKG+"d.md", "# uv sync\nsynonyms:: poetry install",
		userKG+"e.md", "# uv pip\nsynonyms:: pip", userKG+"f.md", "# bun\nsynonyms:: node")
	expect(t, New(Options{Dir: root}).Shell,
		"npm install → bun install", "npm install zod → bun install zod", "npm install --legacy-peer-deps",
		"npm exec vite → bunx vite", "npm ls → bun pm ls", "poetry install → uv sync", "poetry install --with docs",
		"pip install rich → uv pip install rich", "pip download rich", "node app.js -v → bun app.js -v", "node --inspect app.js")
}

func TestOwnConcepts(t *testing.T) {
	root := sample(t, "pyproject.toml", "",
		userKG+"pnpm.md", "# pnpm\nsynonyms:: npm",
		userKG+"a.md", "# uv pip install\nsynonyms:: pip install",
		userKG+"b.md", "# pnpm add\nsynonyms:: yarn add",
		userKG+"c.md", "# ls -l\nsynonyms:: ls",
		userKG+"d.md", "# make; reboot\nsynonyms:: gmake",
		userKG+"e.md", "# nerdctl\nsynonyms:: docker",
		projectKG+"podman.md", "# podman\nsynonyms:: Docker",
		projectKG+"search.md", "\uFEFF# rg\r\n- Synonyms:: grep -r\r\n- Shell-Args::\tWORD WORD...\r\n- shell-flags:: -i,  -n =>, -A  VALUE\r\n")
	expect(t, New(Options{Dir: root}).Shell,
		"npm install zod → pnpm install zod", "pnpm add zod",
		"pip install rich → uv pip install rich", "pip install --user rich",
		"yarn add -D zod → pnpm add -D zod", "yarn add --ignore-engines zod",
		"ls src → ls -l src", "ls -l src", "gmake all",
		"docker ps $ALL → podman ps $ALL",
		"grep -r -n -A 2 x src → rg -A 2 x src", "grep -r -L x src", "grep -R x src", "search x")
	expect(t, New(Options{Dir: root, NoProject: true}).Shell, "docker ps → nerdctl ps", "grep -r x src")
}

func TestPromotedCorrectionsKeepTheMeaning(t *testing.T) {
	root := sample(t)
	for insteadOf, use := range map[string]string{
		"grep": "rg", "find": "fd", "sed": "sd", "docker": "podman", "npm": "pnpm", "make": "just", "pytest": "uv run pytest", "git checkout": "git switch",
	} {
		if _, err := Prefer(ProjectFolder(root), use, insteadOf); err != nil {
			t.Fatal(err)
		}
	}
	expect(t, New(Options{Dir: root}).Shell,
		"grep -rn todo src → rg -n todo src", "ls | grep -v a.b → ls | rg -v a.b", "grep -h x a b → rg --no-filename x a b",
		"grep -L x a", "grep -r x", "grep 'f(' a", `grep 'a\|b' a`, "find src", "sed s/a/b/ f",
		"docker ps -a → podman ps -a", "npm i -D zod → pnpm i -D zod", "npm ci", "npm test -- -u",
		"make test → just test", "make -j4 test", "make $TARGET", "git checkout -b topic",
		"pytest -x → uv run pytest -x")
}

func TestEveryPairLendsItsConditions(t *testing.T) {
	for _, entry := range must(builtInFS.ReadDir("pairs")) {
		pair := must(kgbuild.Parse(entry.Name(), must(builtInFS.ReadFile("pairs/"+entry.Name()))))
		if pairForms(pair.Title, pair.Synonyms[0].Text) == nil {
			t.Errorf("%s has no forms, or a title that is not its name", entry.Name())
		}
	}
}

func TestFaultyConditionsNameTheirLine(t *testing.T) {
	for _, lines := range []string{
		"\nshell-flags:: -x", "\nshell-args:: NAMES", "\nshell-args:: REST NAME", "\nshell-args::",
		"shell-args:: none\nshell-flags:: x", "shell-args:: none\nshell-flags:: -x => ; reboot",
		"shell-args:: none\nshell-as:: a | b", "shell-args:: none\nshell-flag:: -x",
	} {
		got, err := New(Options{Dir: sample(t, projectKG+"a.md", "synonyms:: b\n"+lines)}).Shell("b")
		if err == nil || !strings.Contains(err.Error(), "a.md:3") || got != Unchanged("b") {
			t.Errorf("%q gave %+v, %v", lines, got, err)
		}
	}
}

func TestRolesInShell(t *testing.T) {
	root := sample(t,
		".terraphim/kg/tools.md", "# just\nsynonyms:: make\nshell-args:: NAME",
		"t.json", `{"name":"t","data":{"npm install":{"id":1,"nterm":"bun add"},"bun add":{"id":1,"nterm":"bun add"}}}`)
	expect(t, New(Options{Dir: root}).Shell, "make test")
	expect(t, New(Options{Dir: root, Role: "default"}).Shell, "make test → just test", "make -j2", "tools", "npm i zod")
	expect(t, New(Options{Dir: root, Thesaurus: "t.json"}).Shell, "npm install → bun install", "npx a")
	if got, err := New(Options{Dir: root, Role: "default", NoProject: true}).Shell("make test"); err == nil || got.Changed {
		t.Errorf("an untrusted project's role gave %+v, %v", got, err)
	}
}

// checkShape fails unless rewriting keeps the line's commands, and has nothing left to do afterwards.
func checkShape(r *Rewriter, source string, fail func(format string, args ...any)) {
	once, _ := r.Shell(source)
	before, _ := shell.Split(source)
	after, _ := shell.Split(once.Result)
	if twice, _ := r.Shell(once.Result); len(before) != len(after) || twice.Changed || once.Changed != (once.Result != source) {
		fail("%q became %q and then %q", source, once.Result, twice.Result)
	}
}

func TestShellKeepsTheShapeOfAnyLine(t *testing.T) {
	r := New(Options{Dir: sample(t, "pyproject.toml", "")})
	pieces := rapid.SampledFrom(strings.Split("npm,npx,pip,python -m pip,install,run,-y,-D,-r,zod,'a b',&&,|,;,\n,\\\n,>f,$(,),`,#,A=1,--", ","))
	rapid.Check(t, func(t *rapid.T) {
		checkShape(r, strings.Join(rapid.SliceOfN(pieces, 1, 10).Draw(t, "words"), " "), t.Fatalf)
	})
}

func FuzzShell(f *testing.F) {
	r := New(Options{Dir: sample(f, "pyproject.toml", "")})
	for _, c := range append(shellCases(f), messageCases...) {
		before, _, _ := strings.Cut(strings.ReplaceAll(c, "↵", "\n"), " → ")
		f.Add(before)
	}
	f.Fuzz(func(t *testing.T, source string) {
		checkShape(r, source, t.Fatalf)
		if got, _ := r.CommitMessage(source); got.Changed && !strings.Contains(got.Result, "b") && !strings.Contains(got.Result, "uv") {
			t.Errorf("%q became %q", source, got.Result)
		}
	})
}

func FuzzConditions(f *testing.F) {
	for _, file := range builtInFiles() {
		f.Add(string(file.data), "npm install -D zod")
	}
	f.Fuzz(func(t *testing.T, text, source string) {
		file, _ := kgbuild.ParseLoosely("a.md", []byte(text))
		concepts, err := readLayer([]*kgbuild.Concept{file})
		if err != nil {
			return
		}
		r := &Rewriter{layers: func() ([]layer, error) { return []layer{decodeLayer(concepts.encode())}, nil }}
		got, _ := r.Shell(source)
		before, _ := shell.Split(source)
		if after, _ := shell.Split(got.Result); len(after) > len(before) {
			t.Errorf("%q became %q", source, got.Result)
		}
	})
}
