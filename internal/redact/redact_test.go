package redact

import (
	"math/rand/v2"
	"os"
	"regexp"
	"strconv"
	"strings"
	"testing"
)

// fill replaces each ‹class count› in a template with random characters, so that no secret is stored here.
func fill(random *rand.Rand, template string) string {
	const digits, upper, lower = "0123456789", "ABCDEFGHIJKLMNOPQRSTUVWXYZ", "abcdefghijklmnopqrstuvwxyz"
	classes := map[byte]string{
		'd': digits, 'h': digits + "abcdef", 'l': lower, 'n': lower + digits, 'U': upper + "234567",
		'a': upper + lower + digits, 'w': upper + lower + digits + "_-", 'b': upper + lower + digits + "+/",
	}
	return slot.ReplaceAllStringFunc(template, func(found string) string {
		spec := strings.Trim(found, "‹›")
		count, _ := strconv.Atoi(spec[1:])
		filled := make([]byte, count)
		for i := range filled {
			filled[i] = classes[spec[0]][random.IntN(len(classes[spec[0]]))]
		}
		return string(filled)
	})
}

var (
	slot   = regexp.MustCompile(`‹\w\d+›`)
	marked = regexp.MustCompile(`(?s)«.*?»`)
)

// cases reads one template a line. ⏎ is a line break and ␛ is the escape character.
func cases(t testing.TB, name string) []string {
	data, err := os.ReadFile("testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	var templates []string
	for line := range strings.Lines(string(data)) {
		if line = strings.TrimSuffix(line, "\n"); line != "" && !strings.HasPrefix(line, "# ") {
			templates = append(templates, strings.NewReplacer("⏎", "\n", "␛", "\x1b").Replace(line))
		}
	}
	return templates
}

func unmarked(template string) string { return strings.NewReplacer("«", "", "»", "").Replace(template) }

// eachFilling checks that exactly the «marked» parts are masked: alone, among other lines, and with CRLF.
func eachFilling(t *testing.T, name string) {
	templates := cases(t, name)
	if len(templates) < 60 {
		t.Fatalf("only %d cases", len(templates))
	}
	random := rand.New(rand.NewPCG(1, 2))
	for _, template := range templates {
		for round := range 30 {
			filled := fill(random, template)
			if round%3 > 0 {
				filled = "make: entering directory\n" + filled + "\nmake: stopped here\n"
			}
			if round%3 > 1 {
				filled = strings.ReplaceAll(filled, "\n", "\r\n")
			}
			want := marked.ReplaceAllLiteralString(filled, Mask)
			if got := (Redactor{}).Text(unmarked(filled)); got != want {
				t.Errorf("%q\n got %q\nwant %q", unmarked(filled), got, want)
				break
			}
		}
	}
	t.Logf("%d cases", len(templates))
}

func TestSecretsAreMasked(t *testing.T)  { eachFilling(t, "secrets.txt") }
func TestLookAlikesAreKept(t *testing.T) { eachFilling(t, "harmless.txt") }
