package anchors

import (
	"bytes"
	"math/rand/v2"
	"os"
	"strconv"
	"testing"

	"github.com/terraphim/tkg/internal/sys/worktree"
	"github.com/terraphim/tkg/kgbuild"
	"github.com/terraphim/tkg/thesaurus"
)

// everChanging is a Checked whose version is new each time, as after an edit.
type everChanging struct{ checks int }

func (c *everChanging) Version(string) string {
	c.checks++
	return strconv.Itoa(c.checks)
}

func (*everChanging) State(root string, _ uint64) (worktree.State, bool) {
	state, err := worktree.StateOf(root)
	return state, err == nil
}

func (p scratch) vocabulary(tree Checked) *thesaurus.Thesaurus {
	vocabulary, err := Vocabulary(kgbuild.Selection{Dir: p.graph.Root}, tree, nil)
	p.must(err)
	return vocabulary
}

func TestVocabularyAfterEditsIsThatOfARefresh(t *testing.T) {
	// An empty text deletes the file.
	edits := [][2]string{
		{"tool", "anchors:: `*Tool`\n"},
		{"tool", "anchors:: `*Tool`\nsynonyms:: gadget\n"},
		{"tool", "anchors:: `Read*`\nanchors-in:: `src/**`\n"},
		{"store", "anchors:: impl Store\n"},
		{"store", ""},
		{kgbuild.LockFile, ""},
		{"src/a.rs", "pub struct ReadTool;\n"},
		{"src/a.rs", "// moved\npub struct ReadTool;\nfn helper() {}\n"},
		{"src/a.rs", "pub struct WriteTool;\n"},
		{"src/a.rs", "pub strukt ReadTool {\n"},
		{"src/a.rs", "pub strukt Other {\n"},
		{"src/a.rs", ""},
		{"tests/a.rs", "pub struct ReadTool;\n"},
		{"disk.go", "package p\n\ntype Disk struct{}\n\nfunc (Disk) Put() {}\n"},
		{"store.go", "package p\n\ntype Store interface{ Put() }\n"},
		{"store.go", "package p\n\ntype Store interface{ Get() }\n"},
	}
	p, tree := newScratch(t, map[string]string{"tool": edits[0][1]}), &everChanging{}
	random := rand.New(rand.NewPCG(1, 2))
	for step := range 600 {
		edit := edits[random.IntN(len(edits))]
		if edit[1] == "" {
			p.must(os.RemoveAll(p.path(edit[0])))
		} else {
			p.write(edit[0], edit[1])
		}
		got, want := p.vocabulary(tree), p.vocabulary(nil)
		if !bytes.Equal(got.Bytes(), want.Bytes()) {
			t.Fatalf("step %d, after %q:\n%s\nwant\n%s", step, edit, got.JSON(), want.JSON())
		}
		if random.IntN(4) == 0 {
			p.refresh()
			p.vocabulary(tree)
		}
	}
}

func TestAnEditThatChangesNoClaimCompilesNothing(t *testing.T) {
	p := newScratch(t, map[string]string{
		"tool": "anchors:: `*Tool`, impl Store\n",
		"a.go": "package p\n\ntype ReadTool struct{}\n\nfunc (ReadTool) Put() {}\n",
	})
	tree := &everChanging{}
	saved := func() os.FileInfo {
		p.vocabulary(tree)
		info, err := os.Stat(refreshCacheOf(&checkedView{diskView: diskView{p.graph}}).path)
		p.must(err)
		return info
	}
	before := saved()
	p.write("a.go", "package p\n\nfunc helper() {}\n\ntype ReadTool struct{}\n\nfunc (ReadTool) Put() { helper() }\n")
	if !os.SameFile(before, saved()) {
		t.Error("the vocabulary was compiled again")
	}
}
