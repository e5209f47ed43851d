package shell

import (
	"errors"
	"fmt"
	"strings"
	"testing"
)

var splitCases = []struct{ source, want string }{
	{`cd app && make x`, `cd,app; make,x`},
	{`A=1 go test ./... >out 2>&1`, `go,test,./...`},
	{`ls | sort | uniq -c`, `ls|; sort|; uniq,-c`},
	{`echo "a && b" 'c; d' e\ f ""`, `echo,a && b,c; d,e f,`},
	{`echo "$HOME/\$x\q" $'a\tb'`, "echo,$HOME/$x\\q,a\tb"},
	{`v=$(git rev-parse HEAD)`, `$git,rev-parse,HEAD`},
	{`if true; then for f in a; do wc "$f"; done; fi`, `true; wc,$f`},
	{"cat <<'X'\nmake y\nX", `cat`},
	{"cat <<X\n$(date)\nX", `cat; $date`},
	{"go \\\n  vet # make", `go,vet`},
	{`print -l ${(U)name}`, `print,-l,${(U)name}`},
}

func TestSplit(t *testing.T) {
	for _, c := range splitCases {
		commands, err := Split(c.source)
		var got []string
		for _, command := range commands {
			text := strings.Join(command.Texts(), ",")
			if command.Substituted {
				text = "$" + text
			}
			if command.Piped {
				text += "|"
			}
			got = append(got, text)
		}
		if got := strings.Join(got, "; "); err != nil || got != c.want {
			t.Errorf("Split(%q) = %q, %v; want %q", c.source, got, err, c.want)
		}
	}
}

func TestParseKeepsWhatAShellWouldRunBeforeAFault(t *testing.T) {
	if stmts, err := Parse("make\necho 'open"); len(stmts) != 1 || err == nil {
		t.Errorf("got %d statements and %v", len(stmts), err)
	}
	if _, err := Parse(strings.Repeat("a", MaxSize+1)); !errors.Is(err, ErrTooLong) {
		t.Errorf("got %v", err)
	}
}

func TestUnwrap(t *testing.T) {
	for source, want := range map[string]string{
		"sudo -u app env -i CI=1 make x":   "make x",
		"/usr/bin/timeout -k 1 5s go test": "go test",
		"nice -n15 nohup -- cargo build":   "cargo build",
		"command -v make":                  "command -v make",
		"env":                              "env",
	} {
		if got := strings.Join(Unwrap(strings.Fields(source)), " "); got != want {
			t.Errorf("Unwrap(%q) = %q, want %q", source, got, want)
		}
	}
}

func TestGrammar(t *testing.T) {
	got := Grammar{Valued: []string{"-m", "--file"}}.Read(strings.Fields("-am -n x --file=f -mhi -- -q"))
	if want := "{[{-a  0} {-m -n 1} {--file f 3} {-m hi 4}] [2 6] 5}"; fmt.Sprint(got) != want {
		t.Errorf("got %v, want %s", got, want)
	}
}

func FuzzSplit(f *testing.F) {
	for _, c := range splitCases {
		f.Add(c.source)
	}
	f.Fuzz(func(t *testing.T, source string) {
		commands, _ := Split(source)
		for _, command := range commands {
			if len(Unwrap(command.Texts())) == 0 {
				t.Errorf("no program in %q", source[command.Start:command.End])
			}
		}
	})
}
