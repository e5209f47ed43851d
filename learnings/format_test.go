package learnings

import (
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"go.yaml.in/yaml/v3"
	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"github.com/terraphim/tkg/internal/text/markdown"
	"github.com/terraphim/tkg/learnings/internal/format"
)

// fixtureStore is a copy of testdata/store, which has each stored format as Terraphim and tkg write it.
func fixtureStore(t *testing.T) *Store {
	s := newStore(t)
	check(t, os.CopyFS(s.Dir(), os.DirFS("testdata/store")))
	return s
}

func fixtures(t testing.TB, pattern string) (texts []string) {
	paths, err := filepath.Glob("testdata/store/" + pattern)
	check(t, err)
	for _, path := range paths {
		texts = append(texts, read(t, path))
	}
	return texts
}

func mustBeYAML(t *testing.T, file string) {
	t.Helper()
	front, _, err := markdown.FrontMatter(file)
	check(t, err)
	check(t, yaml.Unmarshal([]byte(front), new(map[string]yaml.Node)))
}

func TestFixturesOpenWhole(t *testing.T) {
	s := fixtureStore(t)
	equal(t, "faults", len(s.faults()), 0)
	for prefix, want := range map[string]Capture{
		"3f2a": {Command: "make build", Chain: "cd /srv/shop && make build", Error: "make: *** No rule to make target 'build'.  Stop.", ExitCode: 2},
		"7b0d": {
			Command: "kubectl apply -f - <<END # two: documents\nkind: Pod\n---\nkind: Service\nEND", ExitCode: 1,
			Error: "error: apiVersion not set\n```\n## Usage\n--- see the manual", Fix: "kubectl apply \\\n  -f pod.yaml",
		},
		"c81f": {Command: "echo a: b | yq", Error: "sh: yq: not found", ExitCode: 127, Fix: "uvx yq"},
	} {
		for _, when := range []string{"as found", "rewritten"} {
			c, _, err := captures().find(s, prefix)
			check(t, err)
			equal(t, prefix+" "+when, [...]string{c.Command, c.Chain, c.Error, c.Fix}, [...]string{want.Command, want.Chain, want.Error, want.Fix})
			equal(t, prefix+" "+when, c.ExitCode, want.ExitCode)
			want.Fix = "echo `date`: done"
			c, _, err = s.CorrectCapture(prefix, want.Fix)
			check(t, err)
			mustBeYAML(t, read(t, c.Path))
		}
	}
	c, _, err := captures().find(s, "3f2a")
	check(t, err)
	if file := read(t, c.Path); !strings.Contains(file, "importance_total: 0.3500") || !strings.Contains(file, "devbox") {
		t.Errorf("unknown fields were lost:\n%s", file)
	}

	correction, err := s.PromoteCorrection("9b1d", Promotion{})
	check(t, err)
	mustBeYAML(t, read(t, correction.Path))
	correction, _, err = corrections().find(s, "9b1d")
	check(t, err)
	equal(t, "correction", correction.String()+"; "+correction.Type+"; "+correction.Context, "use pnpm instead of npm; other: habit; The lockfile is pnpm's.")
	equal(t, "promoted", correction.Promoted(), true)

	l, err := s.Find("9d41")
	check(t, err)
	equal(t, "error", l.Error, "remote: rejected\n---\nerror: failed to push some refs")
	equal(t, "fixes", strings.Join(l.Fixes(), "; "), "git push --force-with-lease; git pull --rebase && git push")
	equal(t, "uses", [2]int{l.Quality().Applied, l.Quality().Effective}, [2]int{2, 1})
}

func TestOwnFormatIsPinned(t *testing.T) {
	file := fixtures(t, "shared/*.md")[0]
	l, err := Parse([]byte(file))
	check(t, err)
	l.front = ""
	equal(t, "file", marshal(t, l), regexp.MustCompile(`(replaced_corrections:\n  - ).*`).ReplaceAllString(file, "${1}sha256:17ae408de401b976"))
}

func TestRewriteKeepsWhatTkgDoesNotKnow(t *testing.T) {
	s := fixtureStore(t)
	l, err := s.Find("6c0e")
	check(t, err)
	equal(t, "source", l.Source, SourceHook)
	write(t, l.Path, strings.Replace(read(t, l.Path), "BashHook", "Carrier_Pigeon", 1))
	applied, err := s.Apply("6c0e", "reviewer", true)
	check(t, err)
	equal(t, "level, with Terraphim's two uses", applied.Trust, L2)
	file := read(t, applied.Path)
	mustBeYAML(t, file)
	for _, kept := range []string{
		"# Checked against", "source: Carrier_Pigeon", "updated_at: last tuesday", "confidence: 0.75", "applied_count: 3",
		"review: {ticket: 41, owners: [platform]}", "applicable_agents: [builder, reviewer]", "This Makefile has no `build` target.",
	} {
		if !strings.Contains(file, kept) {
			t.Errorf("no %q in:\n%s", kept, file)
		}
	}
}

func TestFilesAsEditorsSaveThem(t *testing.T) {
	utf16 := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder()
	for name, save := range map[string]func(string) string{
		"CRLF":             func(s string) string { return strings.ReplaceAll(s, "\n", "\r\n") },
		"CR":               func(s string) string { return strings.ReplaceAll(s, "\n", "\r") },
		"byte-order mark":  func(s string) string { return "\uFEFF" + s },
		"no final newline": func(s string) string { return strings.TrimRight(s, "\n") },
		"leading blank":    func(s string) string { return "\n" + s },
		"UTF-16":           func(s string) string { out, _ := utf16.String(s); return out },
	} {
		for _, file := range fixtures(t, "*/*.md") {
			want, _ := Parse([]byte(file))
			got, err := Parse([]byte(save(file)))
			check(t, err)
			equal(t, name, marshal(t, got), marshal(t, want))
		}
		for _, file := range fixtures(t, "learning-*.md") {
			want, _ := parseCapture([]byte(file))
			got, err := parseCapture([]byte(save(file)))
			check(t, err)
			equal(t, name, got.Case(), want.Case())
		}
	}
}

func TestUnreadableFilesNameTheirFault(t *testing.T) {
	for file, want := range map[string]string{
		"":                                      "line 1: no front matter",
		"---\nid: a\n":                          "never ends",
		"---\ntrust_level: L1\n---\n":           "has no id",
		"---\nid: ../x\ntrust_level: L1\n---\n": "must be 1 to 200 letters",
		"---\nid: a\ntrust_level: L7\n---\n":    `line 3: trust_level: "L7" is not a trust level`,
		"---\nid: a\ntrust_level: L1\ntrust_level: L3\n---\n":                                  "line 4: trust_level is given twice",
		"---\nid: a\n<<<<<<< HEAD\ntrust_level: L1\n---\n":                                     "not YAML: line",
		"---\nid: a\ntrust_level: L1\ntitle: [a, b]\n---\n":                                    "line 4: title: want one value",
		"---\nid: a\nx: " + strings.Repeat("[", 99) + strings.Repeat("]", 99) + "\n---\n":      "nests deeper than 32",
		"---\nid: a\ntrust_level: L1\n---\n" + strings.Repeat("x", MaxFileSize):                "the limit is 4 MiB",
		"---\nid: a\ntrust_level: L1\nx: &x [a, a]\ny: &y [*x, *x]\nkeywords: [*y, *y]\n---\n": "line 6: keywords: want one value",
	} {
		if _, err := Parse([]byte(file)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.60q: got %v, want %q", file, err, want)
		}
	}
}

// awkward draws text from what YAML and markdown give a meaning to.
func awkward() *rapid.Generator[string] {
	piece := rapid.SampledFrom([]string{"\n", " ", "\t", "---", "```", "`", ": ", "#", "## ", "'", `"`, `\`, "- ", "|", "null", "yes", "1e3", "é", "\u2028", "\u0085", "\x1b", "a", "<<", "*x", "&x", "~"})
	return rapid.Map(rapid.SliceOfN(piece, 0, 8), func(pieces []string) string { return strings.Join(pieces, "") })
}

func anyCase() *rapid.Generator[Case] {
	return rapid.Custom(func(t *rapid.T) Case {
		text := awkward()
		return Case{text.Draw(t, "title"), text.Draw(t, "command"), text.Draw(t, "error"), text.Draw(t, "fix"), format.Trim(text.Draw(t, "content"))}
	})
}

func anyLearning() *rapid.Generator[*Learning] {
	moment := rapid.Map(rapid.Int64Range(1, 20), func(n int64) time.Time { return time.Unix(n, 0).UTC() })
	use := rapid.Custom(func(t *rapid.T) Use {
		return Use{moment.Draw(t, "at"), rapid.SampledFrom([]string{"a", "b-c"}).Draw(t, "agent"), rapid.Bool().Draw(t, "failed")}
	})
	return rapid.Custom(func(t *rapid.T) *Learning {
		return &Learning{
			ID: "x", Case: anyCase().Draw(t, "case"), Trust: Trust(rapid.IntRange(0, 3).Draw(t, "trust")), UpdatedAt: moment.Draw(t, "updated"),
			Variants: append([]Case(nil), rapid.SliceOfN(anyCase(), 0, 2).Draw(t, "variants")...),
			Keywords: append([]string(nil), rapid.SliceOfN(awkward(), 0, 2).Draw(t, "keywords")...),
			Uses:     uniteUses(rapid.SliceOfN(use, 0, 6).Draw(t, "uses"), nil),
		}
	})
}

func TestMarshalThenParseLosesNothing(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		want := anyLearning().Draw(t, "learning")
		data, err := want.Marshal()
		if err != nil {
			t.Fatal(err)
		}
		got, err := Parse(data)
		if err != nil {
			t.Fatalf("%v\n%s", err, data)
		}
		if again, _ := got.Marshal(); string(again) != string(data) {
			t.Fatalf("a second write differs:\n%s\n%s", data, again)
		}
		if got.front = ""; !reflect.DeepEqual(got, want) {
			t.Fatalf("got %#v\nwant %#v\n%s", got, want, data)
		}
	})
}

func TestCaptureFileHoldsAnyText(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.Map(awkward(), func(s string) string { return strings.TrimSpace(Printable(s)) })
		want := &Capture{ID: "x", Command: "a" + text.Draw(t, "command"), Chain: text.Draw(t, "chain"), Error: text.Draw(t, "error"), Fix: text.Draw(t, "fix")}
		data, err := want.marshal(format.Masker{})
		if err != nil {
			t.Fatal(err)
		}
		if got, err := parseCapture(data); err != nil || got.Case() != want.Case() {
			t.Fatalf("got %#v, %v from:\n%s", got, err, data)
		}
	})
}

func TestMergeLosesNothing(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		a, b := anyLearning().Draw(t, "a"), anyLearning().Draw(t, "b")
		merged := Merge(a, b)
		for _, c := range slices.Concat(a.Cases(), b.Cases()) {
			if !slices.ContainsFunc(merged.Cases(), c.within) {
				t.Fatalf("lost %#v", c)
			}
		}
		if !slices.Equal(merged.Uses, uniteUses(a.Uses, b.Uses)) || merged.Quality().Applied != len(merged.Uses) {
			t.Fatalf("uses: %v", merged.Uses)
		}
		for _, again := range []*Learning{Merge(merged, a), Merge(merged, b), Merge(merged, merged)} {
			if !slices.Equal(again.Cases(), merged.Cases()) || !slices.Equal(again.Uses, merged.Uses) {
				t.Fatalf("a second merge changed %#v to %#v", merged, again)
			}
		}
	})
}

func FuzzParse(f *testing.F) {
	for _, file := range fixtures(f, "*/*.md") {
		f.Add(file)
	}
	f.Fuzz(func(t *testing.T, file string) {
		l, err := Parse([]byte(file))
		if err != nil {
			return
		}
		l.terms()
		l.record(Use{At: time.Unix(1, 0), Agent: "a"})
		l.Fix += "\n---\n"
		again, err := Parse([]byte(marshal(t, l)))
		check(t, err)
		if !slices.Equal(again.Cases(), l.Cases()) || again.Trust != l.Trust || again.Quality().Applied != l.Quality().Applied {
			t.Errorf("a rewrite changed %#v to %#v", l, again)
		}
	})
}

func FuzzParseCapture(f *testing.F) {
	for _, file := range fixtures(f, "*.md") {
		f.Add(file)
	}
	f.Fuzz(func(t *testing.T, file string) {
		if c, err := parseCapture([]byte(file)); err == nil {
			c.Count++
			data, err := c.marshal(format.Masker{})
			check(t, err)
			again, err := parseCapture(data)
			check(t, err)
			equal(t, "command and fix", [2]string{again.Command, again.Fix}, [2]string{c.Command, c.Fix})
		}
		if c, err := parseCorrection([]byte(file)); err == nil {
			c.Count++
			data, err := c.marshal(format.Masker{})
			check(t, err)
			_, err = parseCorrection(data)
			check(t, err)
		}
	})
}
