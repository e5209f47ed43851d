package kgbuild

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/terraphim/tkg/internal/testutil/testneed"
)

var (
	nameGlobs = strings.Split("*Font*|Animation*|*Provider|impl Provider|!Mock*|{Read,Write}Tool|*Auth[A-Z]*|cookie_*|"+
		"Curl_mime_*|*_t|Registry|!*Test", "|")
	pathGlobs = strings.Fields("src/** !src/legacy/** src/ src/**/*.go lib/*/api/** !**/*_test.go")
	oddWords  = strings.Fields("plain Vec<T> *bold* _under_ __init__ a_b `code` ` [link](x) [[wiki]] # - 1. > a&amp;b | " +
		`https://example.invalid/a a@example.invalid ~x~ \ $a$ std::vec 1<2 ! = (a) "a" 订单，`)
)

func some(random *rand.Rand, from []string, most int) []string {
	picked := slices.Clone(from)
	random.Shuffle(len(picked), func(i, j int) { picked[i], picked[j] = picked[j], picked[i] })
	return picked[:1+random.IntN(most)]
}

func randomRule(random *rand.Rand) []Directive {
	rule := []Directive{{Name: DirectiveAnchors, Value: strings.Join(append(some(random, nameGlobs, 3), "Tool"), ", ")}}
	if random.IntN(2) == 0 {
		rule = append(rule, Directive{Name: DirectiveAnchorsIn, Value: strings.Join(some(random, pathGlobs, 2), ", ")})
	}
	return rule
}

// runOn writes files into a new folder, runs one of the npm programs there, and returns the files afterwards.
func runOn(t *testing.T, files []string, program string, args ...string) []string {
	t.Helper()
	dir := t.TempDir()
	path := func(i int) string { return filepath.Join(dir, fmt.Sprintf("%d.md", i)) }
	for i, text := range files {
		if err := os.WriteFile(path(i), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	command := exec.Command(testneed.NodeProgram(t, "..", program), args...)
	command.Dir = dir
	if output, err := command.CombinedOutput(); err != nil {
		t.Fatalf("%s: %v\n%s", program, err, output)
	}
	after := make([]string, len(files))
	for i := range files {
		data, err := os.ReadFile(path(i))
		if err != nil {
			t.Fatal(err)
		}
		after[i] = string(data)
	}
	return after
}

func TestDraftsAreStableUnderPrettierAndPassMarkdownlint(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	var files []string
	for range 300 {
		draft := Draft{
			Title:       strings.Join(some(random, []string{"C#", "Undo", "__init__", "a*", "Vec<T>", "snake_case"}, 2), " "),
			Description: strings.Join(some(random, oddWords, 6), " "),
			Directives:  randomRule(random),
			Synonyms:    slices.DeleteFunc(some(random, oddWords, 6), func(term string) bool { return !ValidTerm(term) }),
		}
		file, err := draft.Render()
		if err != nil {
			t.Fatal(err)
		}
		if got := mustParse(t, string(file)); got.Title != draft.Title || !slices.Equal(got.Terms(), draft.Synonyms) {
			t.Errorf("%+v was written as %q", draft, file)
		}
		files = append(files, string(file))
	}
	for i, formatted := range runOn(t, files, "prettier", "--write", ".") {
		if formatted != files[i] {
			t.Errorf("Prettier made\n%s\nof\n%s", formatted, files[i])
		}
	}
	runOn(t, files, "markdownlint", "--disable", "line-length", "--", ".")
}

func TestBareRulesSurvivePrettier(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	files := make([]string, 300)
	for i := range files {
		for _, directive := range randomRule(random) {
			files[i] += directive.Name + ":: " + directive.Value + "\n"
		}
	}
	for i, formatted := range runOn(t, files, "prettier", "--write", ".") {
		if globsOf(mustParse(t, formatted)) != globsOf(mustParse(t, files[i])) {
			t.Errorf("%q became %q, which is misread", files[i], formatted)
		}
	}
}
