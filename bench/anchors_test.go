package bench

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"
)

// kindRules find Rust's structs, enums, traits and trait impls in one ast-grep scan.
const kindRules = `{id: struct, language: rust, rule: {kind: struct_item, has: {field: name, pattern: $NAME}}}
---
{id: enum, language: rust, rule: {kind: enum_item, has: {field: name, pattern: $NAME}}}
---
{id: trait, language: rust, rule: {kind: trait_item, has: {field: name, pattern: $NAME}}}
---
{id: impl, language: rust, rule: {kind: impl_item, all: [{has: {field: trait, pattern: $T}}, {has: {field: type, pattern: $NAME}}]}}`

// cloneWithRules returns a scratch clone of a corpus whose graph has one concept for each rule.
func cloneWithRules(b *testing.B, name string, rules ...string) string {
	b.Helper()
	dir := filepath.Join(b.TempDir(), name)
	command{args: []string{"git", "clone", "-q", "--shared", corpus(b, name), dir}}.run(b)
	if err := os.RemoveAll(filepath.Join(dir, ".terraphim")); err != nil {
		b.Fatal(err)
	}
	for i, rule := range rules {
		appendText(b, filepath.Join(dir, fmt.Sprintf(".terraphim/kg/concept%d.md", i)), "anchors:: "+rule+"\n")
	}
	return dir
}

func appendText(b *testing.B, path, text string) {
	b.Helper()
	old, _ := os.ReadFile(path)
	err := os.MkdirAll(filepath.Dir(path), 0o755)
	if err == nil {
		err = os.WriteFile(path, append(old, text...), 0o644)
	}
	if err != nil {
		b.Fatal(err)
	}
}

func emptyCache(b *testing.B) func() {
	return func() {
		if err := os.RemoveAll(os.Getenv("TKG_CACHE_DIR")); err != nil {
			b.Fatal(err)
		}
	}
}

// BenchmarkMineCold mines every language of terraphim-ai with an empty cache, while ast-grep mines
// its Rust alone. It also counts the definitions that ast-grep finds and tkg does not.
func BenchmarkMineCold(b *testing.B) {
	binary, astGrep := tkg(b), peer(b, "ast-grep")
	dir := cloneWithRules(b, "terraphim-ai", "*Executor", "*Session*")
	ours := command{dir: dir, args: []string{binary, "anchors", "--all", "--json"}, before: emptyCache(b)}
	scan := command{dir: dir, args: []string{astGrep, "scan", "--inline-rules", kindRules, "--json=compact"}}
	b.Run("one-scan", func(b *testing.B) {
		compare(b, 9, ours, scan)
		_, mined := ours.run(b)
		found := map[string]bool{}
		for _, id := range gjson.ParseBytes(mined).Array() {
			found[fmt.Sprint(id.Get("file"), id.Get("kind"), id.Get("name"), id.Get("line").Int())] = true
		}
		_, scanned := scan.run(b)
		wanted, missed := gjson.GetBytes(scanned, `#(ruleId!="impl")#`).Array(), 0
		for _, match := range wanted {
			name := match.Get("metaVariables.single.NAME")
			if !found[fmt.Sprint(match.Get("file"), match.Get("ruleId"), name.Get("text"), name.Get("range.start.line").Int()+1)] {
				missed++
			}
		}
		b.ReportMetric(float64(len(wanted)), "definitions")
		b.ReportMetric(float64(missed), "missed")
	})
	b.Run("four-runs", func(b *testing.B) {
		commands := []command{ours}
		for _, pattern := range []string{"pub struct $NAME { $$$BODY }", "pub enum $NAME { $$$BODY }", "pub trait $NAME { $$$BODY }", "impl $T for $NAME { $$$BODY }"} {
			commands = append(commands, command{dir: dir, args: []string{astGrep, "run", "-l", "Rust", "-p", pattern, ".", "--json=compact"}})
		}
		times := sideBySide(b, 5, commands...)
		report(b, times[0].wall, times[1].wall+times[2].wall+times[3].wall+times[4].wall)
	})
}

// BenchmarkRefreshRustc times a refresh, and the whole pre-commit hook, after one edit in the rustc
// tree, beside `git status`. The edit either adds a function, or adds an anchor and so changes the graph.
func BenchmarkRefreshRustc(b *testing.B) {
	binary := tkg(b)
	dir := cloneWithRules(b, "rustc", "*Visitor, impl Visitor", "*Ctxt", "*Builder", "*Resolver", "*Lint, impl LateLintPass", "*Session*", "Mir*", "*Diagnostic*")
	run := func(args ...string) { command{dir: dir, args: args}.run(b) }
	run(binary, "refresh")
	run(binary, "install-hook", "--agent", "git")
	run("git", "add", ".terraphim")
	run("git", "-c", "user.name=Bench", "-c", "user.email=bench@example.invalid", "commit", "-qm", "Add a graph")
	time.Sleep(time.Second) // git rereads files as new as its index
	const edited = "compiler/rustc_session/src/session.rs"
	status, edits := command{dir: dir, args: []string{"git", "status"}}, 0
	for _, change := range []struct{ name, code string }{{"function", "pub fn added%d() {}\n"}, {"anchor", "pub struct Added%dBuilder;\n"}} {
		edit := func() {
			edits++
			appendText(b, filepath.Join(dir, edited), fmt.Sprintf(change.code, edits))
		}
		b.Run("refresh/"+change.name, func(b *testing.B) {
			compare(b, 15, command{dir: dir, args: []string{binary, "refresh"}, before: edit}, status)
		})
		b.Run("hook/"+change.name, func(b *testing.B) {
			hook := command{dir: dir, args: []string{filepath.Join(dir, ".git/hooks/pre-commit")}, env: []string{"GIT_INDEX_FILE=.git/index"}}
			hook.before = func() {
				edit()
				run("git", "add", edited)
			}
			compare(b, 15, hook, status)
		})
	}
}

// BenchmarkRefreshScale shows how a refresh grows, up to 1,000 concepts and 100,000 anchors.
func BenchmarkRefreshScale(b *testing.B) {
	binary := tkg(b)
	for _, concepts := range []int{10, 100, 1000} {
		dir := b.TempDir()
		for c := range concepts {
			appendText(b, filepath.Join(dir, fmt.Sprintf(".terraphim/kg/family%d.md", c)), fmt.Sprintf("anchors:: Family%dOf*, impl Role%d\n", c, c))
			for file := range 5 {
				var code strings.Builder
				for n := range 20 {
					fmt.Fprintf(&code, "pub struct Family%dOf%dx%d { size: u8 }\npub fn make%d() -> u8 { 0 }\n", c, file, n, n)
				}
				appendText(b, filepath.Join(dir, fmt.Sprintf("src/m%d/f%d.rs", c, file)), code.String())
			}
		}
		refresh := command{dir: dir, args: []string{binary, "refresh"}}
		b.Run(fmt.Sprint(concepts*100, "-anchors"), func(b *testing.B) {
			first, _ := refresh.run(b)
			cold := refresh
			cold.before = emptyCache(b)
			coldTime, warmTime := sideBySide(b, 3, cold)[0], sideBySide(b, 5, refresh)[0]
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(first.wall.Seconds()*1000, "first-ms")
			b.ReportMetric(coldTime.wall.Seconds()*1000, "cold-ms")
			b.ReportMetric(warmTime.wall.Seconds()*1000, "warm-ms")
			b.ReportMetric(max(first.peakMB, coldTime.peakMB), "peak-MB")
		})
	}
}
