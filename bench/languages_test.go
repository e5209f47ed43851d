package bench

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

// named is an ast-grep rule for the nodes of some kinds, and their name field.
func named(kinds ...string) string {
	return "any: [{kind: " + strings.Join(kinds, "}, {kind: ") + "}], has: {field: name, pattern: $NAME}"
}

// BenchmarkMineLanguages mines one language of a tree with an empty cache, beside one ast-grep scan for its
// types. It counts those that ast-grep finds and tkg does not. Lua has none, so its top-level functions stand in,
// and components have few, so theirs count too.
func BenchmarkMineLanguages(b *testing.B) {
	php := named("class_declaration", "interface_declaration", "trait_declaration", "enum_declaration")
	swift := named("class_declaration", "protocol_declaration", "typealias_declaration") +
		", not: {has: {field: declaration_kind, regex: extension}}"
	scala := named("class_definition", "trait_definition", "object_definition", "enum_definition", "type_definition")
	elixir := "kind: call, all: [{has: {field: target, regex: '^def(module|protocol)$'}}, " +
		"{has: {kind: arguments, has: {kind: alias, pattern: $NAME}}}]"
	lua := named("function_declaration") + ", inside: {kind: chunk}"
	script := fmt.Sprintf("any: [{%s}, {%s, %s}, {%s, %s, %[3]s}]",
		named("class_declaration", "interface_declaration", "enum_declaration", "type_alias_declaration"),
		named("function_declaration"), "not: {inside: {kind: statement_block, stopBy: end}}",
		named("variable_declarator"), "all: [{has: {field: value, kind: arrow_function}}]")
	for _, c := range []languageCase{
		{"laravel", "*.php", "php", "php", php}, {"koel", "*.php", "php", "php", php},
		{"Alamofire", "*.swift", "swift", "swift", swift}, {"swift-nio", "*.swift", "swift", "swift", swift},
		{"cats", "*.scala", "scala", "scala", scala}, {"ecto", "*.ex*", "elixir", "elixir", elixir},
		{"kong", "*.lua", "lua", "lua", lua}, {"telescope.nvim", "*.lua", "lua", "lua", lua},
		// ast-grep finds the scripts in HTML. Astro's has no tag, so there it must recover from the template.
		{"koel", "*.vue", "html", "typescript", script}, {"bits-ui", "*.svelte", "html", "typescript", script},
		{"starlight", "*.astro", "typescript", "typescript", script},
	} {
		b.Run(c.tree+"/"+strings.Trim(c.glob, "*."), c.run)
	}
}

// languageCase has ast-grep read the files of a tree that match glob as host, with a rule for language.
type languageCase struct{ tree, glob, host, language, rule string }

func (c languageCase) run(b *testing.B) {
	binary, astGrep, dir := tkg(b), peer(b, "ast-grep"), copyOf(b, c.tree, c.glob)
	appendText(b, filepath.Join(dir, "sgconfig.yml"),
		fmt.Sprintf("{ruleDirs: [], languageGlobs: {%s: [%q]}}", c.host, c.glob))
	rule := fmt.Sprintf("{id: type, language: %s, rule: {%s}}", c.language, c.rule)
	ours := command{dir: dir, args: []string{binary, "anchors", "--all", "--json"}, before: emptyCache(b)}
	scan := command{dir: dir, args: []string{astGrep, "scan", "--inline-rules", rule, "--json=compact"}}
	compare(b, 7, ours, scan)

	_, mined := ours.run(b)
	found := map[string]bool{}
	for _, id := range gjson.ParseBytes(mined).Array() {
		found[id.Get("file").Str+" "+id.Get("name").Str] = true
	}
	_, scanned := scan.run(b)
	wanted := gjson.ParseBytes(scanned).Array()
	lastWord := regexp.MustCompile(`[\w$]*$`)
	var missed []string
	for _, match := range wanted {
		file, name := match.Get("file").Str, match.Get("metaVariables.single.NAME.text").Str
		if !found[file+" "+name] && !found[file+" "+lastWord.FindString(name)] {
			missed = append(missed, fmt.Sprintf("%s:%d: %s", file, match.Get("range.start.line").Int()+1, name))
		}
	}
	b.ReportMetric(float64(len(wanted)), "definitions")
	b.ReportMetric(float64(len(missed)), "missed")
	if len(missed) > 0 {
		b.Logf("missed %s", strings.Join(missed, ", "))
	}
}

// copyOf returns a scratch repository with the files of a corpus that match a glob.
func copyOf(b *testing.B, name, glob string) string {
	from, dir := corpus(b, name), b.TempDir()
	_, listed := command{dir: from, args: []string{"git", "ls-files", "-coz", "--exclude-standard", glob}}.run(b)
	for file := range strings.SplitSeq(strings.TrimSuffix(string(listed), "\x00"), "\x00") {
		data, err := os.ReadFile(filepath.Join(from, file))
		if err != nil {
			b.Fatal(err)
		}
		appendText(b, filepath.Join(dir, file), string(data))
	}
	command{dir: dir, args: []string{"git", "init", "-q"}}.run(b)
	command{dir: dir, args: []string{"git", "add", "-A"}}.run(b)
	return dir
}
