package shape

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

var messages = []string{
	"ModuleNotFoundError: No module named 'yaml'", "make: *** No rule to make target 'build'.  Stop.",
	"error[E0432]: unresolved import", "bash: line 1: pytest: command not found", "main.go:12:3: undefined: parse",
	"connect 127.0.0.1: connection refused", "Error: ENOENT: no such file or directory", "you don't have permission",
	"ошибка: нет доступа", "找不到文件", "django.core.exceptions.ValidationError: authentication failed",
	"! [rejected] main -> main (non-fast-forward)", "password authentication failed for user",
	"SyntaxError: Unexpected token 'export'", "accepts at most 1 arg(s)",
	"listen tcp :8080: bind: address already in use", `{"message":"Not Found"}`,
}

func shaped(text string, public ...string) string {
	var commands []string
	if !slices.Contains(messages, text) {
		commands = []string{text}
	}
	Texts([]*string{&text}, Context{
		Commands: commands, Private: []string{"window", "postgres"},
		Public: func([]string) []string { return append(public, "postgres") },
	})
	return text
}

func TestCommonTextStays(t *testing.T) {
	for _, text := range append([]string{
		"git push --force-with-lease origin main", "helmfile sync; x && kustomize build", "ls src/**/*.go *.md", "g++ a.cc", "kubectl get pods -n default", "go test ./... 2>&1 | tail -n 20",
		"python3 -m pip install 'requests>=2.31'", "npm i -D @types/node zod@3.22 && npm run build:docs",
		"DATABASE_URL=$URL ./bin/test tests/test_cart.py", "mytool push -x $PW", `cd "$(git rev-parse --show-toplevel)"`,
		"curl http://localhost/health", "tar -xzf a.tar.gz -C ~/src",
		"run [REDACTED] [VALUE] [PATH] [EMAIL] [IP]", "sudo apt-get install build-essential", "source .venv/bin/activate",
		"PYTHONPATH=. golangci-lint run --out-format=tab", "timeout 30s pytest tests/test_cart.py", "chmod +x run.sh",
		"mkdir -p build && cargo test -p core", "gh auth login --with-token", "npm login --scope team", "git push -u origin main",
		"tests/runtests.py --keepalive",
		".venv/bin/pip install requests", "./gradlew build --console plain", "cp src/a.go src/b.go backup",
	}, messages...) {
		if got := shaped(text); got != text {
			t.Errorf("%q became %q", text, got)
		}
	}
}

func TestTheRestBecomesPlaceholders(t *testing.T) {
	for text, want := range map[string]string{
		"./deploy.sh kim Tr0ub4dorPear":                   "./deploy.sh kim [VALUE]",
		"mytool -x Qu1nceMadeUp prod":                     "mytool -x [VALUE] prod",
		"login --as=kim --with='p@ss!w0rd' PIN=482913":    "login --as=kim --with='[VALUE]' PIN=[VALUE]",
		"bad 9fceb02d0ae598e95dc970b74767f19372d61af8.":   "bad [VALUE].",
		"for <kim@corp.example> at 10.2.3.4:22, fe80::1":  "for <[EMAIL]> at [IP]:22, [IP]",
		"use hunter2 or plum-otter-quince or PlumOtterZz": "use [VALUE] or [VALUE] or [VALUE]",
		"cat /tmp/x8Kq2/out.txt (k9/Zz+aQ==)":             "cat [PATH] ([PATH])",
		"./deploy.sh kim sunflower":                       "./deploy.sh kim [VALUE]",
		"./dbctl connect prod monkey --renew":             "./dbctl connect prod [VALUE] --renew",
		"cd x && A=1 bash tools/db.sh kim 'shadow'":       "cd x && A=1 bash tools/db.sh kim '[VALUE]'",
		"dbctl connect prod monkey":                       "dbctl connect prod [VALUE]",
		"sudo mytool -x monkey --as=shadow":               "sudo mytool -x [VALUE] --as=[VALUE]",
		"docker exec db dbctl open monkey":                "docker exec db dbctl [VALUE] [VALUE]",
		"uv run python -m dbctl open monkey":              "uv run python -m dbctl open [VALUE]",
		"./login kim master":                              "./login kim [VALUE]",
		"tool -u kim --all -p master && echo Master":      "tool -u kim --all -p [VALUE] && echo [VALUE]",
		"DB_PASSWORD_ADMIN=shadow run --otp green":        "DB_PASSWORD_ADMIN=[VALUE] run --otp [VALUE]",
		"get -u kim:shadow https://green@host/a":          "get -u [VALUE] [PATH]",
		"the password is pear":                            "the password is [VALUE]",
		"open window a/window.txt postgres":               "open [VALUE] [PATH] postgres",
		"cut at Trou…":                                    "cut at …",
		"see CartStore and cart_total_v2":                 "see CartStore and [VALUE]",
		"get https://kim:plum7@db.example/a?b=c":          "get [PATH]",
	} {
		got := shaped(text, "CartStore", "prod", "9fceb02d0ae598e95dc970b74767f19372d61af8", "kim@corp.example")
		if got != want {
			t.Errorf("%q became %q, want %q", text, got, want)
		}
		if again := shaped(got, "CartStore", "prod"); again != got {
			t.Errorf("%q then became %q", got, again)
		}
	}
}

// Lower-case letters alone are the hardest case, as only the list tells them from a word.
func TestFewRandomStringsPass(t *testing.T) {
	const lower, tries = "abcdefghijklmnopqrstuvwxyz", 5000
	random := rand.New(rand.NewPCG(1, 2))
	for _, c := range []struct {
		alphabet     string
		length, most int
	}{
		{lower, 6, 1}, {lower, 8, 0}, {lower, 10, 0}, {lower, 16, 0},
		{lower + strings.ToUpper(lower) + "0123456789", 10, 1}, {"0123456789", 6, 0}, {"0123456789abcdef", 12, 0},
		{lower + strings.ToUpper(lower) + "0123456789!#$%&*+-/=?@^_~", 12, 1},
	} {
		passed := 0
		for range tries {
			secret := make([]byte, c.length)
			for i := range secret {
				secret[i] = c.alphabet[random.IntN(len(c.alphabet))]
			}
			if strings.Contains(shaped("x "+string(secret)), string(secret[2:c.length-2])) {
				passed++
			}
		}
		t.Logf("%d of %d strings of %d from %d characters pass", passed, tries, c.length, len(c.alphabet))
		if passed > c.most {
			t.Errorf("that is more than %d", c.most)
		}
	}
}

func TestTheListIsSorted(t *testing.T) {
	if !slices.IsSorted(wordList()) {
		t.Error("words.txt is searched by halves")
	}
}
