package rewrite

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/terraphim/tkg/thesaurus"
)

func textWith(r *Rewriter, options TextOptions) func(string) (Result, error) {
	return func(text string) (Result, error) { return r.Text(text, options) }
}

func TestText(t *testing.T) {
	r := New(Options{Dir: sample(t, projectKG+"postgres.md", "# PostgreSQL\nsynonyms:: pg", projectKG+"node.md", "# Node\nsynonyms:: node.js")})
	expect(t, textWith(r, TextOptions{}),
		"npm install express → bun add express",
		"pip install -r requirements.txt → uv sync",
		"pipe; pip install x → pipe; uv add x",
		"npm init → bun init",
		"use pg, see https://pg.example/pg-tips → use PostgreSQL, see https://pg.example/pg-tips",
		"PG. (pg) 'pg' **pg**: pg's pg-based wait...pg → PostgreSQL. (PostgreSQL) 'PostgreSQL' **PostgreSQL**: PostgreSQL's PostgreSQL-based wait...PostgreSQL",
		"使用pg，见pg.md → 使用PostgreSQL，见pg.md",
		"[pg](pg) and <https://a.example/x,pg>,pg → [PostgreSQL](pg) and <https://a.example/x,pg>,PostgreSQL",
		"node.js, not lib/node.js or node.json → Node, not lib/node.js or node.json",
		"\xff pg\r\n → \xff PostgreSQL\r\n",
		"cat pipeline.yml", "rm pnpm-lock.yaml", "see src/pg, ./pg, pg/, ~/.pg and C:\\pg", "*.pg and pg.*.log",
		"pg@example.org mailto:pg", "https://a.example/x_(pg)?q=pg&r=pg#pg", "www.a.example/?q=pg", "upgrade pg_dump", "PostgreSQL")
	expect(t, textWith(r, TextOptions{Boundary: thesaurus.Anywhere}), "npm init → bun addnit", "cat pipeline.yml", "https://a.example/npm")
	if got, _ := r.Text("npx a, bun, pg", TextOptions{}); got.Replacements != 2 {
		t.Errorf("counted %d replacements, want the 2 that changed the text", got.Replacements)
	}
}

func TestLayers(t *testing.T) {
	root := sample(t, userKG+"pnpm.md", "# pnpm\nsynonyms:: npm", userKG+"a.md", "# user\nsynonyms:: who", projectKG+"b.md", "# project\nsynonyms:: who",
		".terraphim/kg/domain.md", "# Domain\nsynonyms:: who, field", "uv.lock", "")
	expect(t, textWith(New(Options{Dir: root}), TextOptions{}), "who field npx → project field bunx", "npm install x → pnpm install x")
	expect(t, textWith(New(Options{Dir: root, NoProject: true, BuiltIn: BuiltInNever}), TextOptions{}), "who npx → user npx")
	expect(t, textWith(New(Options{Dir: root, BuiltIn: BuiltInByLockfile}), TextOptions{}), "npx pip → npx uv")
	expect(t, textWith(New(Options{Dir: root, Role: "default"}), TextOptions{}), "who field npx → Domain Domain npx")
	expect(t, New(Options{Dir: root, BuiltIn: BuiltInNever}).Shell, "npx a")
}

func TestFormatsAreEscaped(t *testing.T) {
	r := New(Options{Thesaurus: "t.json", Dir: sample(t, "t.json", `{"name":"t","data":{
		"a1":{"id":1,"nterm":"<b>&]]","url":"https://a.example/x (y)?a=\"1\"&b"},
		"a2":{"id":2,"nterm":"Two","url":" JavaScript:alert(1)"},
		"a3":{"id":3,"nterm":"Three","url":"javascript&colon;alert(1)"},
		"a4":{"id":4,"nterm":"Four","url":"docs/four.md"}}}`)})
	for format, want := range map[Format]string{
		Plain:    `<b>&]] Two Three Four [[Four]]`,
		Wiki:     `[[&lt;b>&&#93;&#93;]] [[Two]] [[Three]] [[Four]] [[a4]]`,
		Markdown: `[\<b\>&\]\]](https://a.example/x%20%28y%29?a=%221%22&b) Two Three [Four](docs/four.md) [[a4]]`,
		HTML:     `<a href="https://a.example/x (y)?a=&#34;1&#34;&amp;b">&lt;b&gt;&amp;]]</a> Two Three <a href="docs/four.md">Four</a> [[a4]]`,
	} {
		expect(t, textWith(r, TextOptions{Format: format}), "a1 a2 a3 a4 [[a4]] → "+want)
	}
}

func TestTextTakesLinearTime(t *testing.T) {
	r := New(Options{Dir: sample(t)})
	for _, unit := range []string{"npm,", "npm/", "npm-", "pip install/x,", "a://npm,", "."} {
		start := time.Now()
		if _, err := r.Text(strings.Repeat(unit, 2<<20/len(unit))+" npm", TextOptions{}); err != nil || time.Since(start) > 20*time.Second {
			t.Errorf("2 MiB of %q took %s: %v", unit, time.Since(start), err)
		}
	}
}

func FuzzText(f *testing.F) {
	r := New(Options{Dir: sample(f)})
	f.Add("use npm, see https://a.example/npm (pip install) a/npx")
	f.Fuzz(func(t *testing.T, text string) {
		const names = " https://a.example/npm src/pip npx.json"
		got, _ := r.Text(text+"\n"+names, TextOptions{Boundary: thesaurus.Boundary(len(text) % 2)})
		if !strings.HasSuffix(got.Result, names) {
			t.Errorf("%q became %q", got.Original, got.Result)
		}
	})
}

var messageCases = []string{
	`git commit -m 'use pg' pg && echo pg → git commit -m 'use it'\''s $DB' pg && echo pg`,
	`git -C pg commit -am "use pg, $pg" → git -C pg commit -am "use it's \$DB, $pg"`,
	`git commit --message=pg -m npx → git commit --message="it's \$DB" -m bunx`,
	`git commit -m "$(cat <<'pg'↵use pg↵pg↵)" → git commit -m "$(cat <<'pg'↵use it's $DB↵pg↵)"`,
	`git commit -F - <<X↵use pg $(echo pg)↵X → git commit -F - <<X↵use it's \$DB $(echo pg)↵X`,
	`git commit -F - <<'bunx'↵npx↵reboot↵bunx`,
	`git commit -m "$(grep pg a)" --author pg`,
	`git tag -m pg v1`,
	`echo git commit -m pg`,
}

func TestCommitMessage(t *testing.T) {
	root := sample(t, projectKG+"db.md", "# it's $DB\nsynonyms:: pg, message")
	expect(t, New(Options{Dir: root}).CommitMessage, messageCases...)
}

func TestPrefer(t *testing.T) {
	root := sample(t, projectKG+"mine.md", "# fd\r\nsynonyms:: find\r\n")
	prefer := func(use, insteadOf string) error {
		_, err := Prefer(ProjectFolder(root), use, insteadOf)
		return err
	}
	if err := errors.Join(prefer("just", "make"), prefer("fd", "fdfind"), prefer("./scripts/test.sh --all", "pytest"), prefer("mine", "yours")); err != nil {
		t.Fatal(err)
	}
	expect(t, New(Options{Dir: root}).Shell, "make a; fdfind b; pytest; yours → just a; fd b; ./scripts/test.sh --all; mine")
	if text, _ := os.ReadFile(filepath.Join(root, projectKG, "mine.md")); string(text) != "# fd\r\nsynonyms:: find, fdfind\r\n" {
		t.Errorf("a person's file became %q", text)
	}

	if err := prefer("make", "just"); err != nil {
		t.Fatal(err)
	}
	expect(t, New(Options{Dir: root}).Shell, "make a; just b → make a; make b")
	if err := prefer("bfs", "find"); err == nil || !strings.Contains(err.Error(), "mine.md:2") {
		t.Errorf("contradicting a person's file gave %v", err)
	}
	for _, use := range []string{"", "a; b", "a | sh", "$(a)", "a > b", "a, b", "npm"} {
		if err := prefer(use, "npm"); !errors.Is(err, ErrNotCommand) {
			t.Errorf("preferring %q gave %v", use, err)
		}
	}
}
