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

// wrappable returns a concept file whose directives a formatter would join or break.
func wrappable(random *rand.Rand) string {
	terms := strings.Split("billing|money back|a long phrase of words|[[Smith, Jones]]|`__init__`|CardProvider|GiftCard|"+
		"InvoiceProvider|PaymentError|订单 系统|注文 しすてむ|订单，订购|订单管理系统|결제 수단|café|std::vector|Retrying|RefundPolicy", "|")
	lines := []string{"synonyms:: " + strings.Join(some(random, terms, len(terms)), ", ")}
	for _, directive := range randomRule(random)[:random.IntN(2)] {
		lines = append(lines, directive.Name+":: "+quoted(splitGlobs(directive.Value)), "anchors-in:: `src/**`")
	}
	lines = append(lines, some(random, []string{"related:: order, refund", "trigger:: pay", "alias:: fee"}, 3)[1:]...)
	random.Shuffle(len(lines), func(i, j int) { lines[i], lines[j] = lines[j], lines[i] })
	bullet := []string{"", "", "- "}[random.IntN(3)]
	return "# Payment\n\nTaking money.\n\n" + bullet + strings.Join(lines, "\n"+bullet) + "\n\nMore prose\n"
}

func reading(c *Concept) string {
	var directives []string
	for _, directive := range c.Directives {
		directives = append(directives, directive.Name+":: "+directive.Value)
	}
	return fmt.Sprintf("%q %q", directives, Texts(c.Prose))
}

func TestWrappedDirectivesAreReadAndEditedAsTheyWereMeant(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 3))
	files := make([]string, 200)
	for i := range files {
		files[i] = wrappable(random)
	}
	edit := func(file string) string {
		data, err := mustParse(t, file).Edit([]string{"WalletProvider", "VoucherProvider"}, []string{"GiftCard"})
		if err != nil {
			t.Fatal(err)
		}
		return string(data)
	}
	for _, options := range []string{"always", "always --print-width 120 --end-of-line crlf", "never"} {
		args := strings.Fields("--write . --prose-wrap " + options)
		wrapped, edited := runOn(t, files, "prettier", args...), make([]string, len(files))
		for i := range files {
			edited[i] = edit(wrapped[i])
			if reading(mustParse(t, wrapped[i])) != reading(mustParse(t, files[i])) {
				t.Errorf("%q became %q, which is misread", files[i], wrapped[i])
			} else if reading(mustParse(t, edited[i])) != reading(mustParse(t, edit(files[i]))) {
				t.Errorf("%q was edited to %q", wrapped[i], edited[i])
			}
		}
		for i, again := range runOn(t, edited, "prettier", args...) {
			if edit(again) != again {
				t.Errorf("a second edit changed %q", again)
			}
			// After a Chinese or Japanese word, Prettier's breaks depend on where the earlier ones were.
			isPredictable := mustParse(t, wrapped[i]).sourceLines != nil && !strings.ContainsAny(files[i], "订注")
			if options == "always" && isPredictable && again != edited[i] {
				t.Errorf("Prettier made %q of the edited %q", again, edited[i])
			}
		}
	}
}

func TestWhatNoFormatterWrappedIsReadByLines(t *testing.T) {
	full := "synonyms:: " + strings.Repeat("term, ", 10) + "last"
	for _, file := range []string{
		"synonyms:: a,\nb", "synonyms:: a\nProse", full + "\nSentences end in a stop.", full + "\n# Subheading",
		full + "\n- everything", full + ", and, many, more\nProse", "synonyms:: the std:: namespace, `a related:: b`",
		"Write synonyms:: and anchors:: lines", "```\nsynonyms:: a related:: b\n```",
	} {
		if concept := mustParse(t, file); concept.text != file {
			t.Errorf("%q was read as %q", file, concept.text)
		}
	}
}
