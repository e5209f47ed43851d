package trust

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"syscall"
	"testing"

	"github.com/terraphim/tkg/internal/sys/safefile"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func write(t *testing.T, root, name, text string) {
	t.Helper()
	_, err := safefile.Write(filepath.Join(root, name), []byte(text), 0o644)
	must(t, err)
}

func trustedProject(t *testing.T, extra ...string) string {
	t.Helper()
	t.Setenv("XDG_STATE_HOME", t.TempDir())
	root := t.TempDir()
	write(t, root, ".terraphim/commands/just.md", "# just\nsynonyms:: make\n")
	write(t, root, "docs/kg/a.md", "# a\n")
	if Is(root) {
		t.Fatal("trusted before Grant")
	}
	_, err := Grant(root, extra...)
	must(t, err)
	return root
}

func TestWhichChangesEndTrust(t *testing.T) {
	for name, want := range map[string]State{
		".terraphim/commands/just.md":    Changed,
		".terraphim/commands/new.md":     Changed,
		".terraphim/commands/x~/new.md":  Changed,
		".terraphim/guard.toml":          Changed,
		".terraphim/guard/rules.yaml":    Changed,
		"docs/kg/a.md":                   Changed,
		".terraphim/commands/.DS_Store":  Trusted,
		".terraphim/kg/tool.md":          Trusted,
		".terraphim/learnings/a/mine.md": Trusted,
	} {
		root := trustedProject(t, "docs/kg")
		write(t, root, name, "other")
		status, err := Check(root)
		must(t, err)
		if status.State != want || want == Changed && !slices.Equal(status.Changes, []string{name}) {
			t.Errorf("after writing %s: %+v, want %s", name, status, want)
		}
		if got := status.Covers(filepath.Join(root, "docs/kg")); got != (want == Trusted) || status.Covers("docs") {
			t.Errorf("after writing %s: Covers is %v", name, got)
		}
	}
}

func TestTrustFollowsThePlaceNotTheName(t *testing.T) {
	root := trustedProject(t)
	alias, clone := filepath.Join(t.TempDir(), "alias"), t.TempDir()
	must(t, os.Symlink(root, alias))
	must(t, os.CopyFS(clone, os.DirFS(root)))
	if !Is(alias) || Is(clone) || Is("") {
		t.Errorf("alias %v, copy %v, no project %v", Is(alias), Is(clone), Is(""))
	}
	must(t, Revoke(alias))
	must(t, Revoke(alias))
	if Is(root) {
		t.Error("trusted after Revoke")
	}
}

func TestOddFiles(t *testing.T) {
	root := trustedProject(t)
	commands := filepath.Join(root, ".terraphim/commands")
	must(t, syscall.Mkfifo(filepath.Join(commands, "pipe.md"), 0o600))
	must(t, os.Symlink("../../docs/kg/a.md", filepath.Join(commands, "link.md")))
	_, err := Grant(root)
	must(t, err)
	write(t, root, "docs/kg/a.md", "# other\n")
	if Is(root) {
		t.Error("an edit behind a symlink kept the trust")
	}
	must(t, os.Symlink(t.TempDir(), filepath.Join(commands, "away")))
	if _, err := Grant(root); !errors.Is(err, safefile.ErrOutside) {
		t.Errorf("a symlink out of the project: %v", err)
	}
	must(t, os.Remove(filepath.Join(commands, "away")))
	must(t, os.Symlink(".", filepath.Join(commands, "loop")))
	if _, err := Grant(root); err == nil {
		t.Error("a symlink loop was trusted")
	}
}

func TestStoredRecord(t *testing.T) {
	root := trustedProject(t)
	write(t, root, ".terraphim/commands/just.md", "")
	p, err := locate(root)
	realRoot, path := p.root, p.folderPaths()[0]
	must(t, err)
	write(t, "", path, `{"root": "`+realRoot+`", "sha256": {".terraphim/commands/just.md": "e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855"}}`)
	if !Is(root) {
		t.Error("the documented record is not read")
	}
	write(t, "", path, `{"root`)
	if status, err := Check(root); err == nil || status.State != Untrusted {
		t.Errorf("a damaged record: %+v, %v", status, err)
	}
}

func TestEditKeepsTrustAndNeverWidensIt(t *testing.T) {
	root := trustedProject(t)
	edit := func(want State) {
		t.Helper()
		_, err := Edit(root, func() error {
			write(t, root, ".terraphim/commands/mine.md", t.TempDir())
			return nil
		})
		if status, _ := Check(root); err != nil || status.State != want {
			t.Fatalf("%s (%v), want %s", status.State, err, want)
		}
	}
	edit(Trusted)
	write(t, root, ".terraphim/commands/pulled.md", "")
	edit(Changed)
	must(t, Revoke(root))
	edit(Untrusted)
	must(t, os.RemoveAll(filepath.Join(root, ".terraphim/commands")))
	edit(Own)
	edit(Own)
	if Is(root) {
		t.Error("the user's own vocabulary made the project trusted")
	}
}
