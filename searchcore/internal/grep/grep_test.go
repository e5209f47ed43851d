package grep

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/terraphim/tkg/internal/testutil/testneed"
)

func compile(t testing.TB, pattern string, options Options) *Pattern {
	t.Helper()
	p, err := Compile([]string{pattern}, options)
	if err != nil {
		t.Fatalf("%s: %v", pattern, err)
	}
	return p
}

// linesOf returns the matching lines, and checks that they are the same with no filter.
func linesOf(t testing.TB, p *Pattern, text string) []Line {
	t.Helper()
	unfiltered := *p
	unfiltered.filter, unfiltered.plain = nil, nil
	lines, _ := p.NewMatcher().AppendLines(nil, []byte(text), Wanted{Most: math.MaxInt, Marks: true})
	plainly, _ := unfiltered.NewMatcher().AppendLines(nil, []byte(text), Wanted{Most: math.MaxInt})
	if !slices.Equal(numbersOf(lines), numbersOf(plainly)) {
		t.Fatalf("%s in %q: lines %v, but %v with no filter", p.Source, text, numbersOf(lines), numbersOf(plainly))
	}
	return lines
}

func numbersOf(lines []Line) (numbers []int) {
	for _, line := range lines {
		numbers = append(numbers, line.Number)
	}
	return numbers
}

func TestUnicode(t *testing.T) {
	for _, c := range []struct {
		pattern string
		options Options
		marked  string
	}{
		{`\büber\b`, Options{}, "<über> uns\ndarüber\nüberall"},
		{`\Bber`, Options{}, "ü<ber> ber"},
		{`\w+`, Options{}, "<größe_２>—<пароль> <e\u0301>"},
		{`[^\W\d]+`, Options{}, "<é>٣<a>"},
		{`a\sb|\d`, Options{}, "<a\u00a0b> <٣>"},
		{`[\w-]+\Q\w`, Options{}, `<é-a\w>`},
		{`[]\w[:punct:]]+`, Options{}, "<]é!> <a>"},
		{`ПАРОЛЬ|σοφός`, Options{IgnoreCase: true}, "<Пароль> <ΣΟΦΌΣ>"},
		{`desk`, Options{IgnoreCase: true, Literal: true}, "<DEſ\u212A>"},
		{`über\W`, Options{SmartCase: true}, "<ÜBER!>"},
		{`A|b`, Options{SmartCase: true}, "a <A> <b> B"},
		{`[A-Za-z]x`, Options{SmartCase: true}, "<ax> aX"},
		{`[^a-z ]x\B`, Options{SmartCase: true}, "<1X>y Axy"},
		{`\p{Ll}+`, Options{SmartCase: true}, "A<b>"},
		{`a\n?`, Options{}, "<a>\nb"},
		{`über`, Options{WholeWords: true, Literal: true}, "darüber <über>"},
		{`a.c`, Options{}, "a\xffc <aéc>"},
		{"\xe9T", Options{IgnoreCase: true, Literal: true}, "<\xe9t> \xe8t ét"},
	} {
		text := strings.NewReplacer("<", "", ">", "").Replace(c.marked)
		got := strings.Split(text, "\n")
		for _, line := range linesOf(t, compile(t, c.pattern, c.options), text) {
			if len(line.Marks) == 0 {
				t.Errorf("%s matches %q", c.pattern, line.Text)
			}
			for _, mark := range slices.Backward(line.Marks) {
				old := got[line.Number-1]
				got[line.Number-1] = old[:mark[0]] + "<" + old[mark[0]:mark[1]] + ">" + old[mark[1]:]
			}
		}
		if strings.Join(got, "\n") != c.marked {
			t.Errorf("%s: got %q, want %q", c.pattern, got, c.marked)
		}
	}
}

func TestAPatternThatNeedsANewlineIsRefused(t *testing.T) {
	for _, pattern := range []string{"a\nb", `a\nb`, `\x0A`, `a\s*(\n{2})+`} {
		if _, err := Compile([]string{pattern}, Options{}); err == nil {
			t.Errorf("%q was taken", pattern)
		}
	}
}

// generator makes patterns that Go and ripgrep read alike, and texts that they often match.
type generator struct {
	*rand.Rand
	letters []string
}

var (
	asciiLetters = []string{"a", "b", "k", "s", "A", "K", "0", "7", "_", " ", " ", "-", "ab", "abs0"}
	otherLetters = []string{"é", "É", "ſ", "\u212A", "в", "В", "世", "٣", "\u00a0", "𐐀", "—"}
)

func (g generator) pick(from ...string) string { return from[g.IntN(len(from))] }

func (g generator) pattern(depth int) string {
	var pattern strings.Builder
	for range 1 + g.IntN(4) {
		switch kind := g.IntN(10); {
		case kind < 4:
			pattern.WriteString(g.pick(g.letters...) + g.pick("", "", "", "+", "?"))
		case kind < 7:
			class := g.pick(`\w`, `\W`, `\d`, `\s`, `\S`, `.`, `[a-k]`, `[^a ]`, `[\d_]`, `[^\W0]`, `[é-世]`)
			pattern.WriteString(class + g.pick("", "", "+", "*", "{2}", "{1,3}", "+?"))
		case kind < 8 || depth == 0:
			pattern.WriteString(g.pick(`^`, `$`, `\b`, `\b`, `\B`))
		default:
			pattern.WriteString("(" + g.pattern(depth-1) + "|" + g.pattern(depth-1) + ")" + g.pick("", "", "?", "+"))
		}
	}
	return pattern.String()
}

func (g generator) text(lines int) string {
	var text strings.Builder
	for range lines {
		for range g.IntN(3) * g.IntN(8) {
			text.WriteString(g.pick(g.letters...))
		}
		text.WriteString("\n")
	}
	return text.String() + g.pick("", "ab", " ")
}

func TestLinesAndMarksEqualPackageRegexpsOnASCII(t *testing.T) {
	g := generator{rand.New(rand.NewPCG(1, 2)), asciiLetters}
	for range 600 {
		pattern, text := g.pick("", "", "(?i)")+g.pattern(2), g.text(g.IntN(40))
		re := regexp.MustCompile(pattern)
		var want, got []string
		for i, line := range slices.Collect(strings.Lines(text)) {
			if marks := re.FindAllStringIndex(strings.TrimSuffix(line, "\n"), -1); marks != nil {
				want = append(want, fmt.Sprint(i+1, slices.DeleteFunc(marks, func(m []int) bool { return m[0] == m[1] })))
			}
		}
		for _, line := range linesOf(t, compile(t, pattern, Options{}), text) {
			got = append(got, fmt.Sprint(line.Number, line.Marks))
		}
		if !slices.Equal(got, want) {
			t.Fatalf("%s in %q:\ngot  %v\nwant %v", pattern, text, got, want)
		}
	}
}

// numbersFrom runs a grep whose lines start with their numbers.
func numbersFrom(t *testing.T, dir string, args ...string) (numbers []int) {
	command := exec.Command(args[0], args[1:]...)
	command.Dir = dir
	out, err := command.Output()
	if err != nil && command.ProcessState.ExitCode() != 1 {
		t.Fatalf("%q: %v", args, err)
	}
	for line := range strings.Lines(string(out)) {
		number, _ := strconv.Atoi(line[:strings.IndexByte(line, ':')])
		numbers = append(numbers, number)
	}
	return numbers
}

func TestLinesEqualOtherGreps(t *testing.T) {
	g := generator{rand.New(rand.NewPCG(3, 4)), slices.Concat(asciiLetters, otherLetters)}
	dir, text := t.TempDir(), g.text(300)
	if err := os.WriteFile(filepath.Join(dir, "text"), []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	t.Run("git", func(t *testing.T) {
		for range 40 {
			literal := g.pick(g.letters...) + g.pick(g.letters...)
			want := numbersFrom(t, dir, "git", "grep", "--no-index", "-hnF", "-e", literal)
			if got := numbersOf(linesOf(t, compile(t, literal, Options{Literal: true}), text)); !slices.Equal(got, want) {
				t.Errorf("%q: got %v, want %v", literal, got, want)
			}
		}
	})
	t.Run("rg", func(t *testing.T) {
		testneed.Program(t, "install ripgrep", "rg")
		for range 80 {
			pattern, flag := g.pattern(1), g.pick("-s", "-s", "-i", "-w")
			want := numbersFrom(t, dir, "rg", "--no-config", "-n", flag, "-e", pattern, "text")
			p := compile(t, pattern, Options{IgnoreCase: flag == "-i", WholeWords: flag == "-w"})
			if got := numbersOf(linesOf(t, p, text)); !slices.Equal(got, want) {
				t.Errorf("%s %s: got %v, want %v", flag, pattern, got, want)
			}
		}
	})
}

func TestAPatternWithMoreStatesThanFit(t *testing.T) {
	g := generator{rand.New(rand.NewPCG(5, 6)), []string{"a", "b"}}
	var text []byte
	want := 0
	for range 3000 {
		for range 100 {
			text = append(text, g.pick(g.letters...)...)
		}
		if text[len(text)-31] == 'a' {
			want++
		}
		text = append(text, '\n')
	}
	m := compile(t, `a.{30}$`, Options{}).NewMatcher()
	if got := m.Count(text, math.MaxInt); got != want || m.dfa.size > maxDFABytes {
		t.Errorf("%d lines, want %d; %d bytes of states", got, want, m.dfa.size)
	}
}

func TestALongLiteralIsMatchedWhole(t *testing.T) {
	literal := strings.Repeat("e ", 40) + "Zq" + strings.Repeat(" t", 40)
	text := literal[1:] + "\n" + literal + "\n" + literal[:len(literal)-1]
	if got := numbersOf(linesOf(t, compile(t, literal, Options{Literal: true}), text)); !slices.Equal(got, []int{2}) {
		t.Errorf("got %v", got)
	}
}

func TestTheFilterChangesNoResultBeyondASCII(t *testing.T) {
	g := generator{rand.New(rand.NewPCG(7, 8)), slices.Concat(asciiLetters, asciiLetters, otherLetters)}
	for range 400 {
		options := Options{IgnoreCase: g.IntN(3) == 0, WholeWords: g.IntN(3) == 0}
		linesOf(t, compile(t, g.pattern(1), options), g.text(60))
	}
}

// Each way to skip must stop wherever a sequence lies, though the costs would choose another way.
func TestEveryScanFindsEachLineThatHoldsItsSequences(t *testing.T) {
	g := generator{rand.New(rand.NewPCG(5, 6)), slices.Concat(asciiLetters, otherLetters[:2])}
	for range 300 {
		var sequences choice
		for range 1 + g.IntN(3)*g.IntN(6) {
			var s sequence
			for range 1 + g.IntN(7) {
				s = append(s, literalPlaces([]rune(g.pick(g.letters...)), g.IntN(2) == 0)...)
			}
			sequences = append(sequences, s)
		}
		data := []byte(g.text(200))
		for _, scan := range []scan{shiftOrScan(sequences), probingScan(sequences[0]), leapingScan(sequences[0])} {
			for from, got := 0, 0; from < len(data); from = got + 1 {
				want := from
				for want < len(data) && !scan.sequences.isAt(data[want:]) {
					want++
				}
				if got, _ = scan.next(data, from); got != want {
					t.Fatalf("from %d of %q: got %d, want %d", from, data, got, want)
				}
			}
		}
	}
}
