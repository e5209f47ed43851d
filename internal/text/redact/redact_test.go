package redact

import (
	"math/rand/v2"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/terraphim/tkg/internal/testutil/sandbox"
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

func unmarked(template string) string {
	return strings.NewReplacer("«", "", "»", "").Replace(template)
}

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

func TestEnvironment(t *testing.T) {
	t.Setenv("HOME", "/home/kim")
	t.Setenv("SHOP_API_TOKEN", "plum-and-pear")
	t.Setenv("SHOP_AUTH", "enabled")
	t.Setenv("SHOP_CREDENTIALS", "/etc/shop.json")
	t.Setenv("SHOP_NAME", "orchard")
	for text, want := range map[string]string{
		"refused plum-and-pear!":                     "refused [REDACTED]!",
		"orchard enabled /etc/shop.json":             "orchard enabled /etc/shop.json",
		"open /home/kim/a.go in /home/kim.":          "open ~/a.go in ~.",
		"PATH=/home/kim/bin:/home/kim/go":            "PATH=~/bin:~/go",
		"/home/kimberly /mnt/home/kim /home/kim.bak": "/home/kimberly /mnt/home/kim /home/kim.bak",
		"\x1b[1;31mPASSWORD\x1b[m=fig ok":            "PASSWORD=[REDACTED] ok",
		"\x1b[1m/home/kim/a.go\x1b[m":                "~/a.go",
	} {
		if got := Text(text); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

// This test counts compiled rules in a process of its own, since they stay compiled.
func TestRulesAreCompiledOnDemand(t *testing.T) {
	if os.Getenv("REDACT_FRESH_PROCESS") == "" {
		child := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
		child.Env = append(os.Environ(), "REDACT_FRESH_PROCESS=1")
		if out, err := child.CombinedOutput(); err != nil {
			t.Fatalf("%v\n%s", err, out)
		}
		return
	}
	compiled := func() (ids []string) {
		for _, r := range slices.Concat(shapeRules().rules, positionRules().rules) {
			if r.pattern != nil {
				ids = append(ids, r.ID)
			}
		}
		return ids
	}
	Text("make: *** No rule to make target 'build'.  Stop.\nerror[E0432]: unresolved import `serde_json` in src/config/loader.rs:14:5")
	if ids := compiled(); len(ids) > 0 {
		t.Errorf("plain text compiled %q", ids)
	}
	Text("ghp_" + strings.Repeat("aB3", 12))
	if ids := compiled(); !slices.Equal(ids, []string{"github-pat", "github-token"}) {
		t.Errorf("one token compiled %q", ids)
	}
}

// Each text makes one scanner look ahead or back from every few bytes. A quadratic one would take minutes.
func TestTimeIsLinear(t *testing.T) {
	for _, unit := range []string{
		"token=", "key=", `token="`, `key:"`, "key=a,", `key="""`, "cookie: ", "cookie:a", "password: a( ", "a://b:", " --token", " -a", "-", ":", " ",
		"-----BEGIN PRIVATE KEY-----", "-----END PRIVATE KEY-----", "PRIVATE KEY ", "curl ", "curl -u a:b ", "echo a | sudo -s ", "mysql \\\n", "sk-", "ghp_A1b2", "\x1b[", "password: |\n", "key: \\",
	} {
		text := strings.Repeat(unit, 512<<10/len(unit))
		start := time.Now()
		Text(text)
		if took := time.Since(start); took > 10*time.Second {
			t.Errorf("%q repeated took %v", unit, took)
		}
	}
}

func FuzzText(f *testing.F) {
	random := rand.New(rand.NewPCG(5, 6))
	for _, template := range slices.Concat(cases(f, "secrets.txt"), cases(f, "harmless.txt")) {
		f.Add(unmarked(fill(random, template)))
	}
	token := fill(random, "ghp_‹a36›")
	r := Redactor{Home: "/home/kim", Secrets: []string{"plum-and-pear", "REDACTED"}}
	f.Fuzz(func(t *testing.T, text string) {
		once := r.Text(text)
		if twice := r.Text(once); twice != once {
			t.Errorf("%q, then %q", once, twice)
		}
		if utf8.ValidString(text) && !utf8.ValidString(once) {
			t.Errorf("cut a character: %q", once)
		}
		if got := r.Text(text + " " + token + " " + text); strings.Contains(got, token) {
			t.Errorf("a token survived in %q", got)
		}
	})
}

func TestUserPatterns(t *testing.T) {
	home := sandbox.Home(t)
	patterns := "\uFEFF# ours\r\nacme_[0-9a-z]{8}\r\n\r\nticket (\\d+)\r\n[A-Z]{8}\r\nx*\r\npear(\r\n"
	sandbox.Write(t, home, map[string]string{".config/tkg/secret-patterns.txt": patterns})
	got := Text("acme_0a1b2c3d and ticket 42 and ABCDEFGH, pear(")
	if want := "[REDACTED] and ticket [REDACTED] and [REDACTED], [REDACTED]"; got != want {
		t.Errorf("got %q", got)
	}
	if _, err := UserPatterns(); err == nil || !strings.HasSuffix(err.Error(), ":7: not a regular expression") {
		t.Errorf("got %v", err)
	}
}
