package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/terraphim/tkg/internal/app"
	"github.com/terraphim/tkg/internal/graph/propose"
	"github.com/terraphim/tkg/internal/testutil/sandbox"
)

func TestWalkKeepsEachAnswer(t *testing.T) {
	sandbox.Home(t)
	root := t.TempDir()
	for _, name := range []string{"Album", "Ledger", "Ticket", "Voucher"} {
		source := strings.ReplaceAll("pub struct X;\npub struct XRow;\npub struct XStore;\n", "X", name)
		if name == "Album" {
			source = "/// A music release.\n" + source + "pub struct AlbumCover;\n"
		}
		sandbox.Write(t, root, map[string]string{strings.ToLower(name) + ".rs": source})
	}
	w, err := app.Open(root, "")
	if err != nil {
		t.Fatal(err)
	}
	found, err := w.Propose(t.Context(), true, propose.Options{})
	if err != nil {
		t.Fatal(err)
	}
	// Album without its synonym, a slip, then never, later, and the end of the input.
	if err := walkProposals(found, strings.NewReader("y\nn\nwhat\nN\n\n")); err != nil {
		t.Fatal(err)
	}
	record, _ := os.ReadFile(filepath.Join(root, found.Answers.File))
	_, answers, _ := strings.Cut(strings.ReplaceAll(string(record), ".terraphim/kg/", ""), "\n")
	want := "accepted\talbum.md\ndeclined\talbum.md\tmusic release\ndeclined\t" + found.Proposals[1].Name + ".md\n"
	if answers != want {
		t.Errorf("recorded %q, want %q", answers, want)
	}
	concept, _ := os.ReadFile(filepath.Join(root, ".terraphim/kg/album.md"))
	if !strings.Contains(string(concept), "synonyms:: AlbumCover") {
		t.Errorf("wrote %q", concept)
	}
}
