package decisions

import (
	"maps"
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
		sandbox.Write(t, graph.Root, map[string]string{File: text})
		for range 2 { // as it was left, and as it is written back
			got, err := Read(graph)
			if err != nil || !maps.Equal(got, want) {
				t.Fatalf("%q: got %v, %v", text, got, err)
			}
			if err := got.Write(graph); err != nil {
				t.Fatal(err)
			}
		}
	}
}
