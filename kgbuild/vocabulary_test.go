package kgbuild

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/terraphim/tkg/internal/sys/safefile"
)

// tree makes a folder from paths and contents in turn, with a cache and configuration of its own.
func tree(t *testing.T, files ...string) string {
	t.Helper()
	root := t.TempDir()
	t.Setenv("TKG_CACHE_DIR", t.TempDir())
	t.Setenv("XDG_CONFIG_HOME", filepath.Join(root, "config"))
	t.Setenv("TERRAPHIM_CONFIG", "")
	for i := 0; i < len(files); i += 2 {
		put(t, filepath.Join(root, files[i]), files[i+1])
	}
	return root
}

func put(t *testing.T, path, content string) {
	t.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(content), 0o644)); err != nil {
		t.Fatal(err)
	}
}

func keysOf(selection Selection) string {
	vocabulary, err := Vocabulary(selection)
	if err != nil {
		return err.Error()
	}
	var keys []string
	for entry := range vocabulary.Entries() {
		keys = append(keys, entry.Key)
	}
	return strings.Join(keys, " ")
}

// settle waits until the files just written are old enough to be cached.
func settle() { time.Sleep(30 * time.Millisecond) }

func TestVocabularyShowsEveryChangeAtOnce(t *testing.T) {
	root := tree(t, ".terraphim/kg/a.md", "synonyms:: one", "elsewhere.md", "synonyms:: far")
	kg := filepath.Join(root, ".terraphim/kg")
	for _, step := range []struct {
		change func()
		want   string
	}{
		{func() {}, "a one"},
		{func() { put(t, kg+"/a.md", "synonyms:: two") }, "a two"},
		{func() { put(t, kg+"/sub/b.md", "") }, "a two b"},
		{func() { _ = os.Rename(kg+"/sub/b.md", kg+"/sub/c.md") }, "a two c"},
		{func() { _ = os.Symlink("../../elsewhere.md", kg+"/z.md") }, "a two c z far"},
		{func() { _ = os.Remove(root + "/elsewhere.md") }, "a two c"},
		{func() { put(t, root+"/elsewhere.md", "synonyms:: near") }, "a two c z near"},
		{func() { _ = os.RemoveAll(kg) }, "no graph"},
	} {
		step.change()
		for range 3 { // racy, cold and warm
			if got := keysOf(Selection{Dir: root}); !strings.HasPrefix(got, step.want) || step.want != "no graph" && got != step.want {
				t.Fatalf("got %q, want %q", got, step.want)
			}
			settle()
		}
	}
}

func TestCachedDerivesOnce(t *testing.T) {
	folder, calls := DefaultGraph(tree(t, ".terraphim/kg/a.md", "")).Folder, 0
	settle()
	for range 3 {
		got, err := folder.Cached("test", func(concepts []*Concept) ([]byte, error) {
			calls++
			return []byte(concepts[0].Stem), nil
		})
		if string(got) != "a" || err != nil || calls != 1 {
			t.Fatalf("got %q, %v after %d calls", got, err, calls)
		}
	}
}

func TestSelection(t *testing.T) {
	role := func(name, path string) string {
		return fmt.Sprintf(`{"name": %q, "kg": {"knowledge_graph_local": {"path": %q}}}`, name, path)
	}
	compiled := func(key string) string { return fmt.Sprintf(`{%q: {"id": 1, "nterm": "x"}}`, key) }
	root := tree(t,
		"p/.terraphim/config.json", `{"default_role": "Dev", "roles": {"Dev": `+role("Dev", "old")+`, "Bare": {"kg": null},
			"Built": {"kg": {"automata_path": {"Local": "built.json"}}}, "Out": {"kg": {"automata_path": {"Local": "../t.json"}}}}}`,
		"p/.terraphim/role-dev.json", role("Dev", "docs/kg"),
		"p/docs/kg/dev.md", "",
		"p/.terraphim/thesaurus-dev.json", compiled("stale"),
		"p/.terraphim/kg/common.md", "",
		"p/.terraphim/thesaurus-ops.json", compiled("ops"),
		"p/built.json", compiled("built"),
		"p/llm.json", `{"name": "LLM only"}`,
		"p/mine.json", role("Mine", "../user"),
		"t.json", compiled("file"),
		"user/user.md", "",
		"config/terraphim/embedded_config.json", `{"roles": {"User": `+role("User", "../user")+`}}`,
		"q/x", "",
	)
	for _, c := range []struct {
		selection Selection
		want      string
	}{
		{Selection{Dir: "p/docs"}, "dev"},
		{Selection{Dir: "p", Role: "bare"}, "common"},
		{Selection{Dir: "p", Role: "ops"}, "ops"},
		{Selection{Dir: "p", Role: "Built"}, "built"},
		{Selection{Dir: "p", Role: "Out"}, "--role-config"},
		{Selection{Dir: "p", Role: "user"}, "user"},
		{Selection{Dir: "q", Role: "user"}, "user"},
		{Selection{Dir: "p", RoleConfig: "llm.json"}, "dev"},
		{Selection{Dir: "p", RoleConfig: "mine.json"}, "user"},
		{Selection{Dir: "p", Role: "nobody", Thesaurus: "../t.json"}, "file"},
		{Selection{Dir: "p", Thesaurus: "gone.json"}, "no such file or directory"},
		{Selection{Dir: "q", Role: "nobody"}, `unknown role "nobody"; the roles are "User"`},
		{Selection{Dir: "q"}, "`tkg init` makes one"},
	} {
		c.selection.Dir = filepath.Join(root, c.selection.Dir)
		if got := keysOf(c.selection); !strings.HasSuffix(got, c.want) {
			t.Errorf("%+v: got %q, want %q", c.selection, got, c.want)
		}
	}
}

func TestLimitsAndConfinement(t *testing.T) {
	deep := tree(t, ".terraphim/kg/"+strings.Repeat("d/", maxDepth+1)+"a.md", "")
	if got := keysOf(Selection{Dir: deep}); !strings.Contains(got, "more than 16 folders deep") {
		t.Error(got)
	}
	graph := DefaultGraph(tree(t, ".terraphim/kg/a.md", "", ".git/config", "kept"))
	if err := errors.Join(os.Truncate(graph.Abs(DefaultDir+"/a.md"), MaxFileBytes+1), os.Symlink("../.git/config", graph.Abs(DefaultThesaurus))); err != nil {
		t.Fatal(err)
	}
	if _, err := graph.Load(); !errors.Is(err, safefile.ErrTooLarge) {
		t.Error(err)
	}
	if _, err := graph.Write(DefaultThesaurus, nil); err == nil {
		t.Error("wrote into .git")
	}
}

func TestLockExcludes(t *testing.T) {
	graph := DefaultGraph(tree(t, ".terraphim/kg/a.md", ""))
	unlock, err := graph.Lock()
	if err != nil {
		t.Fatal(err)
	}
	done := make(chan error)
	go func() {
		_, err := Build(BuildOptions{Dir: graph.Root})
		done <- err
	}()
	if settle(); graph.exists(DefaultThesaurus) {
		t.Error("built while locked")
	}
	unlock()
	if err := <-done; err != nil || !graph.exists(DefaultThesaurus) {
		t.Errorf("not built after the lock was released: %v", err)
	}
}
