package kgbuild

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/terraphim/tkg/internal/text/words"
	"github.com/terraphim/tkg/thesaurus"
)

func texts(items []Item) []string {
	var all []string
	for _, item := range items {
		all = append(all, item.Text)
	}
	return all
}

// forms gives each form of file, the synonyms read from it, and the file with a removed and N added.
var forms = []struct{ file, synonyms, edited string }{
	{"synonyms:: a, ,\n", "a", "synonyms:: , N\n"},
	{"- synonyms:: a, b\n", "a|b", "- synonyms:: b, N\n"},
	{"[synonyms::] b,a", "b|a", "[synonyms::] b, N"},
	{"[synonyms:: a, b ] \n", "a|b", "[synonyms:: b, N ] \n"},
	{"\t Synonyms :: [[A]], #[[b c]]\t\n", "A|b c", "\t Synonyms :: #[[b c]], N\t\n"},
	{"synonyms::a", "a", "synonyms:: N"},
	{"synonyms:: a\n\nsynonyms:: b\n", "a|b", "synonyms::\n\nsynonyms:: b, N\n"},
	{"\ufeffsynonyms:: a, b\r\nrelated:: a\r\n", "a|b", "\ufeffsynonyms:: b, N\r\nrelated:: a\r\n"},
	{"# T\rsynonyms:: b\r", "b", "# T\rsynonyms:: b, N\r"},
	{"\xff\xfe#\x00\n\x00", "", "\xff\xfe" + strings.Join(strings.Split("#\n\nsynonyms:: N\n", ""), "\x00") + "\x00"},
	{"synonyms:: n\n", "n", "synonyms:: n\n"},
	{"", "", "synonyms:: N\n"},
	{"synonyms:: 订单，a、订购", "订单|a|订购", "synonyms:: 订单，订购, N"},
	{"synonyms:: [[Smith, Jones]], a, `b, c`", "Smith, Jones|a|b, c", "synonyms:: [[Smith, Jones]], `b, c`, N"},
	{"synonyms:: [[a, `b, c", "[[a|`b|c", "synonyms:: [[a, `b, c, N"},
	{`synonyms:: \_private, operator\*`, "_private|operator*", `synonyms:: \_private, operator\*, N`},
	{"# T\r\n\r\n  - anchors:: *T\r\n\r\nText.\r\n", "", "# T\r\n\r\n  - anchors:: *T\r\n  - synonyms:: N\r\n\r\nText.\r\n"},
	{"The `synonyms:: a` line.\n> synonyms:: a\n", "", "The `synonyms:: a` line.\n> synonyms:: a\n\nsynonyms:: N\n"},
	{"````md\n```\nsynonyms:: a\n````\n~~~\nsynonyms:: a\n", "", "````md\n```\nsynonyms:: a\n````\n\nsynonyms:: N\n~~~\nsynonyms:: a\n"},
	{"- ```\n  synonyms:: a\n  ```\n<!--\nsynonyms:: a\n-->\n```x``` y\nsynonyms:: b", "b", "- ```\n  synonyms:: a\n  ```\n<!--\nsynonyms:: a\n-->\n```x``` y\nsynonyms:: b, N"},
}

func TestFormsAreReadAndKept(t *testing.T) {
	for _, form := range forms {
		concept, err := Parse("c.md", []byte(form.file))
		if err != nil {
			t.Fatal(err)
		}
		if got := strings.Join(texts(concept.Synonyms), "|"); got != form.synonyms {
			t.Errorf("%q: read %q, want %q", form.file, got, form.synonyms)
		}
		if got, err := concept.Edit([]string{"N"}, []string{"a"}); err != nil || string(got) != form.edited {
			t.Errorf("%q: edited to %q, %v, want %q", form.file, got, err, form.edited)
		}
	}
}

func TestTitleAndDescription(t *testing.T) {
	for file, want := range map[string]string{
		"# C#\n\nOne\ntwo.\n\nThree.\n# Later":                   "C#|One two.",
		"## Sub\n#  `bun  add` **now** [x](y) a*b*c ##\n":        "bun add now x a*b*c|",
		"---\n# comment\ntitle: x\n---\nTitle\n=====\n\n- Text.": "Title|Text.",
		"alias:: x\n#tag\nstd::vector is used.":                  "stem|#tag std::vector is used.",
	} {
		concept, err := Parse("dir/stem.MD", []byte(file))
		if err != nil {
			t.Fatal(err)
		}
		if got := concept.Display() + "|" + concept.Description; got != want {
			t.Errorf("%q: got %q, want %q", file, got, want)
		}
	}
}

func TestRules(t *testing.T) {
	for file, want := range map[string]string{
		"anchors:: *Provider, impl  Provider, ! Mock*, !impl Fake\nanchors:: `{Read,Write}Tool`": "{[*Provider impl Provider !Mock* !impl Fake {Read,Write}Tool] [] [] false}",
		"Anchors:: A\nanchors-in:: ./src/, !my docs/**\nanchors-of:: Struct, private function":   "{[A] [src/** !my docs/**] [struct function] true}",
		"anchors::\n":           "{[] [] [] false}",
		"\nanchors-in:: src/**": "c.md:2: the rule only narrows",
		"anchors:: !Mock*":      "c.md:1: the rule only narrows",
		"anchors:: *A *B":       `c.md:1: anchors:: cannot take "*A *B"; separate globs with commas`,
		"anchors:: A\nanchors-in:: a synonyms:: b Prose.": "c.md:2: several directives share this line, as when a formatter wraps prose",
		"anchors:: src/**":                      "put paths in anchors-in::",
		"anchors:: .*Tool":                      "write a glob on the bare name",
		"anchors:: impl":                        "name what is implemented",
		"anchors:: {a,b}{a,b}{a,b}{a,b}{a,b}":   "4 pairs of braces",
		"anchors:: A\nanchors-in:: ../x":        "c.md:2: anchors-in:: cannot take",
		"ok\nsynonyms:: caf\xe9":                "c.md:2: not UTF-8",
		"\n\n<<<<<<< HEAD\nsynonyms:: a":        "c.md:3: a merge conflict",
		"synonyms::" + strings.Repeat("a", 513): "c.md:1: a term is longer than 512 bytes",
	} {
		concept, err := Parse("c.md", []byte(file))
		got := fmt.Sprint(err)
		if err == nil {
			got = fmt.Sprint(concept.Rule)
		}
		if !strings.Contains(got, want) {
			t.Errorf("%q: got %s, want %s", file, got, want)
		}
	}
}

func TestEditRefusesWhatWouldNotReadBack(t *testing.T) {
	concept, _ := Parse("c.md", nil)
	for _, term := range []string{"", "a`b", "a\nanchors:: *", " a", "[[a]]"} {
		if _, err := concept.Edit([]string{term}, nil); err == nil {
			t.Errorf("%q was added", term)
		}
	}
}

func TestDraftKeepsTextAsText(t *testing.T) {
	piece := rapid.SampledFrom([]string{"synonyms::", "anchors:: *", "```", "`", "#", " ", "\n", "a", "*", "[", "]", `\`, "- ", "<!--", "---", "=", "<<<<<<< "})
	text := rapid.Map(rapid.SliceOfN(piece, 0, 6), func(pieces []string) string { return strings.Join(pieces, "") })
	rapid.Check(t, func(t *rapid.T) {
		draft := Draft{Title: text.Draw(t, "title"), Description: text.Draw(t, "description"), Synonyms: []string{"x"}}
		file, err := draft.Render()
		if err != nil {
			t.Fatal(err)
		}
		concept, err := Parse("c.md", file)
		if err != nil || concept.Title != words.OneLine(draft.Title) || len(concept.Directives) != 1 || len(concept.Synonyms) != 1 {
			t.Fatalf("%q: %+v, %v", file, concept, err)
		}
	})
}

// FuzzEdit checks that an added term is read back, and that no other line or term changes.
func FuzzEdit(f *testing.F) {
	for _, form := range forms {
		f.Add(form.file, "N", "a")
	}
	f.Fuzz(func(t *testing.T, file, add, remove string) {
		before, err := Parse("c.md", []byte(file))
		if err != nil || !ValidTerm(add) {
			return
		}
		edited, err := before.Edit([]string{add}, []string{remove})
		if err != nil {
			t.Fatal(err)
		}
		after, err := Parse("c.md", edited)
		if err != nil {
			t.Fatal(err)
		}
		is := func(term string) func(string) bool {
			return func(other string) bool { return thesaurus.Key(other) == thesaurus.Key(term) }
		}
		want := slices.DeleteFunc(texts(before.Synonyms), is(remove))
		if !slices.ContainsFunc(want, is(add)) {
			want = append(want, add)
		}
		if got := texts(after.Synonyms); !slices.Equal(got, want) {
			t.Fatalf("%q has %q, want %q", edited, got, want)
		}
		if got, want := otherLines(after), otherLines(before); !slices.Equal(got, want) {
			t.Fatalf("other lines became %q from %q", got, want)
		}
	})
}

func otherLines(c *Concept) []string {
	var others []string
	for start, line := range lines(c.text) {
		if line != "" && !slices.ContainsFunc(c.Named(DirectiveSynonyms), func(d Directive) bool { return d.lineStart == start }) {
			others = append(others, line)
		}
	}
	return others
}
