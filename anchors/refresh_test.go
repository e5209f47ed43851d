package anchors

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/terraphim/tkg/internal/code/symbols"
	"github.com/terraphim/tkg/kgbuild"
)

func TestMain(m *testing.M) {
	cache, err := os.MkdirTemp("", "tkg-cache-")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(cache)
	_ = os.Setenv("TKG_CACHE_DIR", cache)
	m.Run()
}

// scratch is a project in a temporary folder. Its methods take a concept's stem for its path.
type scratch struct {
	rapid.TB
	graph kgbuild.Graph
}

func newScratch(t *testing.T, files map[string]string) scratch {
	p := scratch{t, kgbuild.DefaultGraph(t.TempDir())}
	for name, text := range files {
		p.write(name, text)
	}
	return p
}

func (p scratch) path(name string) string {
	if !strings.Contains(name, ".") {
		name = kgbuild.DefaultDir + "/" + name + ".md"
	}
	return p.graph.Abs(name)
}

func (p scratch) must(err error) {
	p.Helper()
	if err != nil {
		p.Fatal(err)
	}
}

func (p scratch) write(name, text string) {
	p.must(os.MkdirAll(filepath.Dir(p.path(name)), 0o755))
	p.must(os.WriteFile(p.path(name), []byte(text), 0o644))
}

func (p scratch) read(name string) string {
	data, _ := os.ReadFile(p.path(name))
	return string(data)
}

func (p scratch) refresh() *Plan {
	p.Helper()
	plan, err := Refresh(p.graph, Options{})
	p.must(err)
	return plan
}

// want refreshes, and checks a concept's synonyms.
func (p scratch) want(stem, synonyms string) {
	p.Helper()
	p.refresh()
	if got := strings.Join(fragment([]byte(p.read(stem))).Terms(), ", "); got != synonyms {
		p.Errorf("%s has %q, want %q", stem, got, synonyms)
	}
}

func TestSecondRefreshTouchesNothing(t *testing.T) {
	p := newScratch(t, map[string]string{"tool": "\ufeff# Tool\r\n\r\n- anchors:: *Tool\r\n- Synonyms:: [[gadget]]\r\n", "a.go": "package a\ntype ReadTool struct{}"})
	written := p.refresh().Files
	if got := p.read("tool"); got != "\ufeff# Tool\r\n\r\n- anchors:: *Tool\r\n- Synonyms:: [[gadget]], ReadTool\r\n" || len(written) != 3 {
		t.Errorf("got %q and %d files", got, len(written))
	}
	past := time.Unix(1e9, 0)
	for _, file := range written {
		p.must(os.Chtimes(p.path(file.Path), past, past))
	}
	p.refresh()
	for _, file := range written {
		if info, err := os.Stat(p.path(file.Path)); err != nil || !info.ModTime().Equal(past) {
			t.Errorf("%s was written again (%v)", file.Path, err)
		}
	}
}

func TestWhoOwnsATerm(t *testing.T) {
	start := func(t *testing.T) scratch {
		p := newScratch(t, map[string]string{"tool": "anchors:: *Tool", "other": "synonyms:: x", "a.rs": "pub struct HttpTool; pub struct Tool;"})
		p.want("tool", "HttpTool")
		return p
	}
	t.Run("it goes with its rule", func(t *testing.T) {
		p := start(t)
		p.write("tool", "synonyms:: HttpTool")
		p.want("tool", "")
	})
	t.Run("it follows a change of case", func(t *testing.T) {
		p := start(t)
		p.write("a.rs", "pub struct HTTPTool;")
		p.want("tool", "HTTPTool")
	})
	t.Run("it moves to a stronger rule", func(t *testing.T) {
		p := start(t)
		p.write("other", "anchors:: HttpTool")
		p.want("tool", "")
		p.want("other", "HttpTool")
	})
	t.Run("it yields to a person's concept", func(t *testing.T) {
		p := start(t)
		p.write("other", "synonyms:: httptool")
		p.want("tool", "")
		p.write("a.rs", "")
		p.want("other", "httptool")
	})
	for _, line := range []string{"httpTool", "HttpTool, httptool", "HttpTool, HttpTool"} {
		t.Run("a person wrote "+line, func(t *testing.T) {
			p := start(t)
			p.write("tool", "anchors:: *Tool\nsynonyms:: "+line)
			p.write("a.rs", "")
			p.want("tool", line)
		})
	}
	t.Run("it stays tkg's when its file is renamed", func(t *testing.T) {
		p := start(t)
		p.must(os.Rename(p.path("tool"), p.path("utility")))
		p.want("utility", "HttpTool, Tool")
		p.write("a.rs", "")
		p.want("utility", "")
	})
}

func TestUnreadFileKeepsItsAnchors(t *testing.T) {
	p := newScratch(t, map[string]string{
		"tool": "anchors:: *Tool", "store": "anchors:: *Store\nanchors-in:: b.py",
		"a.py": "class ReadTool: pass", "b.py": "class CartStore: pass",
	})
	p.refresh()
	p.must(os.Truncate(p.path("a.py"), symbols.MaxSize+1))
	p.write("b.py", "")
	if plan := p.refresh(); len(plan.Unread) != 1 || len(plan.Kept) != 1 {
		t.Errorf("unread %v, kept %v", plan.Unread, plan.Kept)
	}
	p.want("tool", "ReadTool")
	p.want("store", "")
	p.write("tool", "anchors:: *Gadget\nsynonyms:: ReadTool")
	p.want("tool", "")
}

func TestOddFilesAreNeitherFollowedNorWaitedFor(t *testing.T) {
	outside := newScratch(t, map[string]string{"secret.rs": "pub struct SecretTool;", "anchors.lock": ""})
	p := newScratch(t, map[string]string{
		"odd\tname": "anchors:: *Tool", "new\nline.rs": "\ufeffpub struct NewlineTool;", "latin.py": "# caf\xe9\nclass LatinTool: pass",
		"wide.cs": "\xff\xfe" + strings.Join(strings.Split("public class WideTool {}", ""), "\x00") + "\x00",
	})
	p.must(errors.Join(syscall.Mkfifo(p.path("pipe.rs"), 0o600), os.Symlink("loop.rs", p.path("loop.rs")), os.Symlink(outside.path("secret.rs"), p.path("out.rs"))))
	p.want("odd\tname", "LatinTool, NewlineTool, WideTool")
	p.must(os.Remove(p.path("latin.py")))
	p.want("odd\tname", "NewlineTool, WideTool")

	p.must(errors.Join(os.Remove(p.path(kgbuild.LockFile)), os.Symlink(outside.path("anchors.lock"), p.path(kgbuild.LockFile))))
	p.write("b.rs", "pub struct MoreTool;")
	if _, err := Refresh(p.graph, Options{}); err == nil || outside.read("anchors.lock") != "" {
		t.Errorf("a lock outside the project was used: %v", err)
	}
}

func TestGoTypesImplementByTheirMethods(t *testing.T) {
	p := newScratch(t, map[string]string{
		"store":  "anchors:: impl Store",
		"a/a.go": "package a\ntype Store interface{ Get(k string); Put(k, v string) }",
		"b/b.go": "package b\ntype Disk struct{}\nfunc (Disk) Get(string) {}\nfunc (Disk) Put(string, string) {}\ntype Half int\nfunc (Half) Get(string) {}",
	})
	p.want("store", "Disk")
	p.write("a/a.go", "package a\ntype Store interface{ Get(k string) }")
	p.want("store", "Disk, Half")
	p.write("a/a.go", "package a\ntype Store interface{ Get(k string); sealed() }")
	p.want("store", "")
}

// A write that fails stops a refresh just where a kill would.
func TestInterruptedRefreshHeals(t *testing.T) {
	for written := range 5 {
		p := newScratch(t, map[string]string{"a": "anchors:: A*\nsynonyms:: mine", "b": "anchors:: B*", "a.rs": "pub struct AOld; pub struct BOld;"})
		p.refresh()
		p.write("a.rs", "pub struct ANew; pub struct BNew;")
		plan, err := NewPlan(p.graph, Options{})
		p.must(err)
		if written < len(plan.Files) {
			plan.Files = slices.Insert(plan.Files, written, File{Path: "a.rs/not-a-folder"})
		}
		if err := plan.view.apply(plan); (err == nil) != (written == 4) {
			t.Fatalf("after %d files: %v", written, err)
		}
		const leftover, backup = kgbuild.DefaultDir + "/.a.md1366309944236838070", kgbuild.DefaultDir + "/.a.md2024"
		p.write(leftover, "half")
		p.write(backup, "mine")
		p.write("a.rs", "")
		p.want("a", "mine")
		if p.read(leftover) != "" || p.read(backup) == "" {
			t.Error("the leftover stayed, or the backup went")
		}
		p.want("b", "")
	}
}

func TestEditDuringRefreshIsNotLost(t *testing.T) {
	p := newScratch(t, map[string]string{"tool": "anchors:: *Tool", "a.rs": "pub struct ReadTool;"})
	_, err := Refresh(p.graph, Options{Progress: func(int, int) { p.write("tool", "anchors:: *Tool\nsynonyms:: typed") }})
	if err != nil { // it starts again
		t.Errorf("got %v", err)
	}
	p.want("tool", "typed, ReadTool")
}

// After any history, the graph holds what a person wrote and what a mining with no cache assigns.
func TestRefreshAgreesWithMining(t *testing.T) {
	names := rapid.SampledFrom(strings.Fields("ReadTool ToolBox CartStore StoreTool Plain"))
	rules := rapid.SampledFrom([]string{"", "*Tool", "Tool*, *Store", "impl Run", "*, !*Tool", "StoreTool", "*Tool\nanchors-in:: f0.rs"})
	rapid.Check(t, func(rt *rapid.T) {
		p := scratch{rt, kgbuild.DefaultGraph(t.TempDir())}
		p.write("a", "anchors:: *Tool\nsynonyms:: plain\n")
		p.write("b", "anchors::\nsynonyms:: prose\n")
		for step := range 2 {
			name := names.Draw(rt, "name")
			p.write(fmt.Sprintf("f%d.rs", rapid.IntRange(0, 1).Draw(rt, "file")),
				fmt.Sprintf("pub struct %s; pub enum %s {} impl Run for %s {}", name, names.Draw(rt, "other"), names.Draw(rt, "runs")))
			if step == 0 || rapid.Bool().Draw(rt, "new rule") {
				_, synonyms, _ := strings.Cut(p.read("b"), "synonyms::")
				p.write("b", "anchors:: "+rules.Draw(rt, "rule")+"\nsynonyms::"+synonyms)
			}
			p.refresh()
		}
		concepts, err := p.graph.Load()
		p.must(err)
		lock, err := ReadLock(p.graph)
		p.must(err)
		p.must(os.RemoveAll(os.Getenv("TKG_CACHE_DIR")))
		inventory, err := Mine(p.graph.Root, nil)
		p.must(err)
		inventory.Assign(concepts, lock)
		want, got := map[string]bool{"a plain": true, "b prose": true}, map[string]bool{}
		for _, id := range inventory.Identifiers {
			if id.Concept != "" {
				want[id.Concept+" "+strings.ToLower(id.Name)] = true
			}
		}
		for _, concept := range concepts {
			for _, term := range concept.Terms() {
				got[concept.Stem+" "+strings.ToLower(term)] = true
			}
		}
		if !maps.Equal(got, want) || p.refresh().Stale() {
			rt.Fatalf("got %v, want %v", got, want)
		}
	})
}

// Past a thousand files, one edit is mined without loading what the others hold.
func TestWarmRefreshReadsOnlyWhatChanged(t *testing.T) {
	p := newScratch(t, map[string]string{"tool": "anchors:: *Tool"})
	for i := range 1100 {
		p.write(fmt.Sprintf("src/f%d.rs", i), fmt.Sprintf("pub struct S%d;", i))
	}
	time.Sleep(30 * time.Millisecond) // a file's times are not trusted at once
	p.refresh()
	p.write("src/f7.rs", "pub struct OneTool;")
	read := 0
	plan, err := Refresh(p.graph, Options{Progress: func(_, total int) { read = total }})
	if p.must(err); read != 1 || plan.Anchors != 1 {
		t.Errorf("read %d files and found %d anchors", read, plan.Anchors)
	}
}

func TestDefinitionsAndDocs(t *testing.T) {
	root, err := filepath.Abs("../testdata/repos/shop")
	if err != nil {
		t.Fatal(err)
	}
	inventory, err := Mine(root, nil)
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, id := range inventory.Definitions(concept(t, "carrier", "synonyms:: quote, amount_due, freecarrier, giftcard")) {
		got = append(got, id.Name+": "+inventory.Doc(id))
	}
	if want := []string{
		"GiftCard: Spends a balance that was paid in advance.", "amount_due: Damaged goods are always repaid in full.",
		"Carrier: A company that takes parcels to customers.",
	}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
	if _, err := Mine(filepath.Join(root, "missing"), nil); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("a missing folder: %v", err)
	}
}
