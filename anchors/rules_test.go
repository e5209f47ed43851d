package anchors

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/bmatcuk/doublestar/v4"
	"pgregory.net/rapid"

	"github.com/terraphim/tkg/kgbuild"
)

func concept(t testing.TB, stem, text string) *kgbuild.Concept {
	t.Helper()
	parsed, err := kgbuild.Parse(stem+".md", []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return parsed
}

func publicStruct(name, file string) Identifier {
	return Identifier{Name: name, Kind: "struct", File: file, Public: true}
}

// The ten rules of the script that Terraphim documents, each beside a directive that says the same.
func TestTerraphimsRulesAreExpressible(t *testing.T) {
	has, starts, ends := strings.Contains, strings.HasPrefix, strings.HasSuffix
	names := strings.Fields(`Provider AnthropicProvider ProviderError Session SessionStore MySession session HostcallRequest
		Extension ExtensionHost MyExtension CapabilitySet Model ModelRegistry Remodel SseParser StreamEvent StreamEvents AcpServer
		AuthStorage OAuthToken Author ModelPicker ThemeSelector PiApp PiApps ReadTool ToolRegistry ToolCall HashlineEditTool`)
	for _, c := range []struct {
		rule   string
		script func(n, f string) bool
	}{
		{"*Provider", func(n, _ string) bool { return ends(n, "Provider") }},
		{"*Session*", func(n, _ string) bool { return has(n, "Session") }},
		{"*Hostcall*, Extension*, *Capability*", func(n, _ string) bool { return has(n, "Hostcall") || starts(n, "Extension") || has(n, "Capability") }},
		{"*Model*", func(n, _ string) bool { return has(n, "Model") }},
		{"*Sse*, StreamEvent", func(n, _ string) bool { return has(n, "Sse") || n == "StreamEvent" }},
		{"*Acp*", func(n, _ string) bool { return has(n, "Acp") }},
		{"*Auth*, *OAuth*", func(n, _ string) bool { return has(n, "Auth") || has(n, "OAuth") }},
		{"*Picker*, *Selector*, PiApp\nanchors-in:: **/src/interactive*", func(n, f string) bool {
			return (has(n, "Picker") || has(n, "Selector") || n == "PiApp") && has(f, "src/interactive")
		}},
		{"*Tool, ToolRegistry", func(n, _ string) bool { return ends(n, "Tool") || n == "ToolRegistry" }},
		{"HashlineEditTool", func(n, _ string) bool { return n == "HashlineEditTool" }},
	} {
		var inventory Inventory
		for _, file := range []string{"src/main.rs", "src/interactive.rs", "src/interactive/view.rs", "cli/src/interactive/a/b.rs"} {
			for _, name := range names {
				inventory.Identifiers = append(inventory.Identifiers, publicStruct(name, file))
			}
		}
		inventory.Assign([]*kgbuild.Concept{concept(t, "c", "anchors:: "+c.rule)}, nil)
		for _, id := range inventory.Identifiers {
			if want := c.script(id.Name, id.File); want != (id.Concept == "c") {
				t.Errorf("%q on %s in %s: want %t", c.rule, id.Name, id.File, want)
			}
		}
	}
}

func TestWhereAnIdentifierGoes(t *testing.T) {
	edit := publicStruct("EditTool", "src/edit.rs")
	edit.Implements = []string{"Undo"}
	with := func(change func(*Identifier)) Identifier {
		id := edit
		change(&id)
		return id
	}
	for _, c := range []struct {
		why, a, b string
		id        Identifier
		want      string
	}{
		{"an exact name beats a glob", "anchors:: EditTool*", "anchors:: EditTool", edit, "b"},
		{"braces spell exact names", "anchors:: EditTool*", "anchors:: {Read,Edit}Tool", edit, "b"},
		{"a longer literal wins", "anchors:: *Tool", "anchors:: EditT*", edit, "b"},
		{"then file order", "anchors:: *Tool", "anchors:: Edit*", edit, "a"},
		{"its name beats what it implements", "anchors:: impl Undo", "anchors:: Ed*", edit, "b"},
		{"but a bare star does not", "anchors:: *", "anchors:: impl Undo", edit, "b"},
		{"a person's term stays theirs", "anchors:: EditTool", "synonyms:: edittool", edit, "b"},
		{"an exclusion passes it on", "anchors:: EditTool, !impl Undo", "anchors:: E*", edit, "b"},
		{"case matters", "anchors:: *tool", "", edit, ""},
		{"paths narrow", "anchors:: *Tool\nanchors-in:: src/**, !src/edit.rs", "anchors:: E*\nanchors-in:: src", edit, "b"},
		{"kinds narrow", "anchors:: *Tool\nanchors-of:: enum", "anchors:: E*\nanchors-of:: type", edit, "b"},
		{"functions need asking for", "anchors:: *Tool", "anchors:: E*\nanchors-of:: function", with(func(id *Identifier) { id.Kind = "function" }), "b"},
		{"so does what is private", "anchors:: *Tool", "anchors:: E*\nanchors-of:: private", with(func(id *Identifier) { id.Public = false }), "b"},
		{"an impl is claimed by its trait", "anchors:: EditTool", "anchors:: impl Undo", with(func(id *Identifier) { id.Kind = "impl" }), "b"},
		{"generated code is left", "anchors:: *Tool\nanchors-in:: src/**", "", with(func(id *Identifier) { id.Generated = true }), ""},
		{"tests must be named", "anchors:: *Tool\nanchors-in:: **", "anchors:: E*\nanchors-in:: tests/**", with(func(id *Identifier) { id.Test, id.File = true, "tests/a.rs" }), "b"},
		{"accents compare composed", "anchors:: Café*", "", with(func(id *Identifier) { id.Name = "Cafe\u0301Tool" }), "a"},
	} {
		inventory := Inventory{Identifiers: []Identifier{c.id}}
		inventory.Assign([]*kgbuild.Concept{concept(t, "b", c.b), concept(t, "a", c.a)}, nil)
		if got := inventory.Identifiers[0].Concept; got != c.want {
			t.Errorf("%s: went to %q, want %q", c.why, got, c.want)
		}
	}
}

func TestTallies(t *testing.T) {
	inventory := Inventory{Identifiers: []Identifier{publicStruct("ReadTool", "a.rs"), publicStruct("ReadTool", "b.rs"), publicStruct("EditTool", "a.rs")}}
	stats := inventory.Assign([]*kgbuild.Concept{concept(t, "a", "anchors:: *Tool, !Mock*, Gone*"), concept(t, "b", "anchors:: EditTool")}, nil)
	if got := fmt.Sprint(stats); got != "map[a.md:{[2 0 0] 2 1} b.md:{[1] 1 1}]" {
		t.Error(got)
	}
}

func TestGlobIndexFindsWhatTryingAllDoes(t *testing.T) {
	piece := rapid.SampledFrom([]string{"a", "ab", "abc", "bca", "é", "*", "?", "[ab]", "[!a]", "{a,bc}", "{abc,}", "{a,{b,c}}", `\a`})
	rapid.Check(t, func(t *rapid.T) {
		glob := strings.Join(rapid.SliceOfN(piece, 1, 5).Draw(t, "glob"), "")
		var index globIndex
		index.add(pattern{glob: glob}, true)
		for _, name := range rapid.SliceOfN(rapid.StringOfN(rapid.RuneFrom([]rune("aabcé")), 1, 7, -1), 200, 200).Draw(t, "names") {
			found := false
			index.matching(name, func(pattern) { found = true })
			if found != slices.ContainsFunc(expandBraces(glob), func(g string) bool { return doublestar.MatchUnvalidated(g, name) }) {
				t.Fatalf("%q on %q: the index says %t", glob, name, found)
			}
		}
	})
}
