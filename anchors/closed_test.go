package anchors

import (
	"os"
	"syscall"
	"testing"

	"github.com/terraphim/tkg/internal/sys/worktree"
)

func TestClosedFolderKeepsItsAnchors(t *testing.T) {
	if os.Geteuid() == 0 { // no folder is closed to root
		const nobody = 65534
		if err := syscall.Seteuid(nobody); err != nil {
			t.Skip(err)
		}
		t.Cleanup(func() { _ = syscall.Seteuid(0) })
	}
	t.Setenv("HOME", t.TempDir())
	t.Setenv("TKG_CACHE_DIR", t.TempDir())
	for _, commands := range [][][]string{nil, {{"init"}, {"add", "."}}} {
		p := newScratch(t, map[string]string{
			"tool": "anchors:: *Tool\nanchors-in:: src/deep", "src/deep/a.py": "class ReadTool: pass",
			"store": "anchors:: *Store", "src/b.py": "class CartStore: pass",
		})
		for _, args := range commands {
			_, err := worktree.Git(p.graph.Root, nil, args...)
			p.must(err)
		}
		p.refresh()
		p.must(os.Chmod(p.graph.Abs("src"), 0))
		if plan := p.refresh(); len(plan.Unread) == 0 || len(plan.Kept) != 2 {
			t.Errorf("after git %v: unread %v, kept %v", commands, plan.Unread, plan.Kept)
		}
		p.must(os.Chmod(p.graph.Abs("src"), 0o700))
		p.write("src/b.py", "")
		p.want("tool", "ReadTool")
		p.want("store", "")
	}
}
