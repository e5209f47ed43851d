package decisions

import (
	"maps"
	"os"
	"testing"

	"github.com/terraphim/tkg/internal/testutil/sandbox"
	"github.com/terraphim/tkg/kgbuild"
)

func TestReadsTheFileAsPeopleLeaveIt(t *testing.T) {
	want := Record{{"kg/a b.md", ""}: Declined, {"kg/cart.md", "shopping bag"}: Accepted}
	for _, text := range []string{
		header + "declined\tkg/a b.md\naccepted\tkg/cart.md\tshopping bag\n",
		"\uFEFFDeclined   kg/a b.md \r\n\r\n  accepted kg/cart.md Shopping  Bag",
		"<<<<<<< ours\ndeclined\tkg/a b.md\n=======\naccepted\tkg/cart.md\tshopping bag\n>>>>>>> theirs\n",
	} {
		graph := kgbuild.DefaultGraph(t.TempDir())
		sandbox.Write(t, graph.Root, map[string]string{Dir + "/a.txt": text, Dir + "/.DS_Store": "\x00"})
		if got, err := Read(graph); err != nil || !maps.Equal(got, want) {
			t.Errorf("%q: got %v, %v", text, got, err)
		}
	}
}

func TestARunKeepsOneFileAndLeavesTheOthers(t *testing.T) {
	graph := kgbuild.DefaultGraph(t.TempDir())
	cart, bag, till := Subject{"kg/cart.md", ""}, Subject{"kg/cart.md", "bag"}, Subject{"kg/till.md", ""}
	// The second run starts as the first did.
	for _, run := range [][]Subject{{cart}, {cart, bag, till}} {
		var batch Batch
		for _, s := range run {
			if err := batch.Save(graph, Record{s: Declined}); err != nil {
				t.Fatal(err)
			}
		}
	}
	files, _ := os.ReadDir(graph.Abs(Dir))
	got, err := Read(graph)
	if want := (Record{cart: Declined, bag: Declined, till: Declined}); len(files) != 2 || !maps.Equal(got, want) {
		t.Errorf("%d files hold %v, %v", len(files), got, err)
	}
}
