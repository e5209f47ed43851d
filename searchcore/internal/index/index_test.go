package index

import (
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"github.com/zeebo/xxh3"

	"github.com/terraphim/tkg/internal/code/lang"
	"github.com/terraphim/tkg/internal/sys/stamp"
	"github.com/terraphim/tkg/internal/sys/worktree"
	"github.com/terraphim/tkg/internal/text/words"
)

// tree is a Source over texts in memory that counts its reads.
type tree struct {
	root  string
	texts map[string]string
	reads chan string
}

func newTree(t *testing.T, texts map[string]string) *tree {
	t.Setenv("TKG_CACHE_DIR", t.TempDir())
	return &tree{root: t.TempDir(), texts: texts, reads: make(chan string, 1<<16)}
}

func (tr *tree) open(t *testing.T) *Index {
	x := Open(Source{Root: tr.root, Covers: func(string) bool { return true }, Read: func(buf []byte, path string) ([]byte, error) {
		tr.reads <- path
		return append(buf[:0], tr.texts[path]...), nil
	}})
	t.Cleanup(x.Close)
	var files []worktree.File
	for path, text := range tr.texts {
		files = append(files, worktree.File{Path: path, Size: int64(len(text)), Stamp: stamp.Stamp(xxh3.HashString(text) | 2)})
	}
	slices.SortFunc(files, func(a, b worktree.File) int { return strings.Compare(a.Path, b.Path) })
	x.Sync(t.Context(), files)
	return x
}

func (tr *tree) segments() []string {
	paths, _ := filepath.Glob(filepath.Join(segmentDir(tr.root), "*"))
	return paths
}

const sample = "// Pools connections.\npub struct ConnPool;\nimpl ConnPool { fn retry_later(&self) -> u8 { 0x2A } } // naïve Größe\n"

// A cache written by another version must not be taken for this one's.
func TestFormatNamesItsContent(t *testing.T) {
	var b builder
	for _, path := range []string{"a.c", "a.go", "a.java", "a.md", "a.py", "a.ts", "src/tests/pool.rs"} {
		b.add(worktree.File{Path: path}, []byte(sample+"# Top\nclass A {\nint run(void) {\n}\nfunc f() {}\n"), nil)
	}
	if got := fmt.Sprintf("%s %x", Format, xxh3.Hash(slices.Concat(b.finish()...))); got != "tkg index 10 4462a3a988923ab0" {
		t.Errorf("files are now indexed differently: raise the number in Format, then pin the new value here (now %q)", got)
	}
}

func TestOnlyChangedFilesAreReadAndSegmentsDoNotPileUp(t *testing.T) {
	tr := newTree(t, map[string]string{"big.txt": strings.Repeat("steady words\n", 30000)})
	tr.open(t)
	<-tr.reads
	for i := range 40 {
		tr.texts[fmt.Sprintf("%d.txt", i%7)] = fmt.Sprint("edit ", i)
		tr.open(t)
	}
	for len(tr.reads) > 0 {
		if <-tr.reads == "big.txt" {
			t.Fatal("an unchanged file was read again")
		}
	}
	if len(tr.segments()) > 2 {
		t.Errorf("%d segments", len(tr.segments()))
	}
}

func TestCachesOfTreesThatAreGoneAreRemoved(t *testing.T) {
	gone := newTree(t, map[string]string{"a.rs": sample})
	gone.open(t)
	other := &tree{root: t.TempDir(), texts: gone.texts, reads: gone.reads}
	if err := os.Remove(gone.root); err != nil || len(gone.segments()) != 1 {
		t.Fatal(err, gone.segments())
	}
	other.open(t)
	if len(gone.segments()) != 0 || len(other.segments()) != 1 {
		t.Errorf("left %v and %v", gone.segments(), other.segments())
	}
}

// FuzzDamage overwrites part of a segment, and cuts it short, under a closed index or an open one.
func FuzzDamage(f *testing.F) {
	for at := uint(0); at < 60000; at += 3001 {
		f.Add(at, []byte{0xFF, 1}, at%3 == 0, at%2 == 0)
	}
	texts := map[string]string{}
	for i := range 300 {
		texts[fmt.Sprintf("%d.rs", i)] = fmt.Sprintf("%sstruct Only%dx;\n", sample, i)
	}
	f.Fuzz(func(t *testing.T, at uint, junk []byte, cut, whileOpen bool) {
		tr := newTree(t, texts)
		x := tr.open(t)
		path := tr.segments()[0]
		data, _ := os.ReadFile(path)
		if at %= uint(len(data)); cut {
			data = data[:at]
		} else {
			copy(data[at:], junk)
		}
		past := x.segments[0].file.info.ModTime().Add(-1e9)
		if err := errors.Join(os.WriteFile(path, data, 0o600), os.Chtimes(path, past, past)); err != nil {
			t.Fatal(err)
		}
		if !whileOpen {
			x = tr.open(t)
		}
		var got [3]int
		for got == [3]int{} || x.Damaged() {
			x.Sync(t.Context(), x.Files)
			got = [3]int{1 + len(maps.Collect(x.Postings("retri"))), len(x.Definers("only7X")), len(slices.Collect(x.MayContain("ConnPool").All()))}
		}
		if got != [3]int{301, 1, 300} {
			t.Errorf("got %v", got)
		}
	})
}

// FuzzIndexing checks the fast paths against the plain ones: every literal is found, and every word
// that words.Next gives is counted.
func FuzzIndexing(f *testing.F) {
	f.Add(sample, uint(3))
	f.Add(strings.Repeat("a", 4090)+" acrossTheEdge "+strings.Repeat("x ", 28)+"atTheEnd", uint(4092))
	f.Add("before "+strings.Repeat("世界", 1000)+" after "+strings.Repeat("longWords", 500), uint(0))
	random := rand.New(rand.NewPCG(1, 2))
	pieces := strings.Split("pool|Pool|HTTP|s|x|2|404|é|Ж|世|_| | |\n|.|\xff|retried|URLs", "|")
	for range 100 {
		var text strings.Builder
		for range random.IntN(1500) {
			text.WriteString(pieces[random.IntN(len(pieces))] + " "[:random.IntN(2)])
		}
		f.Add(text.String(), random.Uint())
	}
	f.Fuzz(func(t *testing.T, text string, at uint) {
		if _, isBinary := lang.Decode([]byte(text)); isBinary {
			return
		}
		x := Open(Source{Read: func([]byte, string) ([]byte, error) { return []byte(text), nil }})
		x.Sync(t.Context(), []worktree.File{{Path: "f"}})
		if literal := text[at%uint(len(text)+1):]; !x.MayContain(literal[:min(len(literal), 9)]).Has(0) {
			t.Errorf("%q was ruled out", literal)
		}
		want := map[string]int{}
		isBreak := func(r rune) bool { return r < utf8.RuneSelf && !unicode.IsLetter(r) && !unicode.IsDigit(r) }
		for run := range strings.FieldsFuncSeq(text, isBreak) {
			if looksEncoded([]byte(run)) || run[0] <= '9' && len(run) > maxNumber {
				continue
			}
			for start, end := words.Next(run, 0); start < end; start, end = words.Next(run, end) {
				if !looksEncoded([]byte(run[start:end])) {
					want[Term(run[start:end])] += Occurrence
				}
			}
		}
		for term, count := range want {
			if got := maps.Collect(x.Postings(term)); term != "" && (len(got) != 1 || int(got[0][Text]) != min(count, 65535)) {
				t.Errorf("%q: got %v, want %d", term, got, count)
			}
		}
	})
}

func TestLooksEncoded(t *testing.T) {
	for run, want := range map[string]bool{
		"XMLHttpRequestUpload": false, "getXAndYOfABox": false, "Sha256WithRsa2048Pkcs1v15": false, "isIPv4OrIPv6Addr": false,
		"d3ffc9985281dcf4d3bef604cce4e662": true, "MIIBszCCAVmgAwIBAgIUR3bT9xQk2Lq8": true,
	} {
		if looksEncoded([]byte(run)) != want {
			t.Errorf("%s: want %v", run, want)
		}
	}
}

// Short words at the end of a text are hashed as terms are, and must not be taken for other terms.
func TestEveryShortWordIsItsOwnTerm(t *testing.T) {
	var text strings.Builder
	var names []string
	for i := range 26 * 26 {
		names = append(names, string([]byte{'t', 'a' + byte(i/26), 'a' + byte(i%26)}))
		fmt.Fprintf(&text, "def %s():\n", names[i])
	}
	x := newTree(t, map[string]string{"a.py": text.String()}).open(t)
	want := map[string]int{}
	for _, name := range names {
		want[Term(name)]++
	}
	delete(want, "")
	for term, count := range want {
		got := 0
		for _, frequencies := range x.Postings(term) {
			got = int(frequencies[Names])
		}
		if got != count {
			t.Fatalf("%s names %d functions, want %d", term, got, count)
		}
	}
}
