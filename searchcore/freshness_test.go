package searchcore

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
)

func git(t *testing.T, args ...string) string {
	t.Helper()
	out, err := exec.Command("git", slices.Concat([]string{"-c", "user.name=Test", "-c", "user.email=test@example.invalid"}, args)...).CombinedOutput()
	if err != nil {
		t.Fatalf("git %v: %v: %s", args, err, out)
	}
	return string(out)
}

func enterRepository(t *testing.T) Tree {
	t.Setenv("TKG_CACHE_DIR", t.TempDir())
	t.Setenv("HOME", t.TempDir())
	t.Chdir(t.TempDir())
	git(t, "init", "-q", "-b", "main")
	return must(Locate("."))(t)[0]
}

// change does one random thing to the work tree. Many of them fail, as renaming a missing file does.
func change(t *testing.T, random *rand.Rand) {
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	folder := func() string { return pick("src", "src/deep", "build", "new/er", "x.rs") }
	file := func() string { return filepath.Join(pick(".", folder(), folder()), pick("x.rs", "y z.rs", "w.log")) }
	switch random.IntN(14) {
	default:
		path, text := file(), ""
		for range 3 { // always the same size
			text += "fn " + pick("alpha", "bravo", "delta") + "_" + pick("pool", "ring", "tree") + "() {}\n"
		}
		_ = os.MkdirAll(filepath.Dir(path), 0o700)
		_ = os.WriteFile(path, []byte(text), 0o600)
	case 0:
		_ = os.Remove(file())
	case 1:
		_ = os.Rename(file(), file())
	case 2:
		_ = os.Rename(folder(), folder())
	case 3:
		_ = os.RemoveAll(folder())
	case 4:
		_ = os.MkdirAll(folder(), 0o700)
	case 5:
		_ = os.WriteFile(pick(".gitignore", "src/.gitignore", ".git/info/exclude"), []byte(pick("", "*.log", "build/", "deep", "*\n!*/\n!*.rs")), 0o600)
	case 6:
		_ = exec.Command("git", "add", "-f", file()).Run()
	case 7:
		git(t, "add", "-A")
		git(t, "commit", "-q", "--allow-empty", "-m", pick("grow the tree", "drain pools", "tidy"))
		if branch := pick("one", "two"); exec.Command("git", "switch", branch).Run() != nil {
			git(t, "switch", "-C", branch)
		}
	}
}

func TestIndexAgreesWithAPlainScan(t *testing.T) {
	for seed := range uint64(3) {
		tree, random := enterRepository(t), rand.New(rand.NewPCG(seed, 1))
		for step := range 40 {
			for range 1 + random.IntN(3) {
				change(t, random)
			}
			if random.IntN(3) > 0 {
				time.Sleep(20 * time.Millisecond) // long enough for stamps to be trusted
			}
			re := regexp.MustCompile([]string{"alpha_pool", "fn (bravo|delta)_t", "ring"}[step%3])
			texts := map[string]string{}
			var want []string
			for _, path := range slices.Compact(slices.Sorted(strings.SplitSeq(git(t, "ls-files", "-coz", "--exclude-standard"), "\x00"))) {
				if text, err := os.ReadFile(path); err == nil {
					texts[path], want = string(text), append(want, plainScan(re, path, string(text))...)
				}
			}
			engine := must(Open(tree, nil))(t)
			if got, stats, err := grepLines(engine, GrepRequest{Patterns: []string{re.String()}}); !slices.Equal(got, want) || stats.FilesSearched != len(texts) || err != nil {
				t.Fatalf("seed %d, step %d: got %q in %d files, want %q in %d (%v)", seed, step, got, stats.FilesSearched, want, len(texts), err)
			}
			request := Request{Query: "delta tree pools", Explain: true}
			cached, cache := must(engine.Search(request))(t), os.Getenv("TKG_CACHE_DIR")
			engine.Close()
			t.Setenv("TKG_CACHE_DIR", t.TempDir())
			engine = must(Open(tree, nil))(t)
			if fresh := must(engine.Search(request))(t); !reflect.DeepEqual(cached.Chunks, fresh.Chunks) {
				t.Fatalf("seed %d, step %d: the cached index ranks\n%+v\nand a new one\n%+v", seed, step, cached.Chunks, fresh.Chunks)
			}
			engine.Close()
			t.Setenv("TKG_CACHE_DIR", cache)
		}
	}
}

func TestConcurrentSearchesShareACache(t *testing.T) {
	tree := enterRepository(t)
	var searchers sync.WaitGroup
	for i := range 8 {
		searchers.Go(func() {
			for round := range 10 {
				word := fmt.Sprintf("word%dx%d", i, round)
				err := os.WriteFile(fmt.Sprint(i, ".txt"), []byte(word), 0o600)
				engine, openErr := Open(tree, nil)
				if err != nil || openErr != nil {
					t.Error(err, openErr)
					return
				}
				if lines, _, _ := grepLines(engine, GrepRequest{Patterns: []string{word}}); len(lines) != 1 {
					t.Errorf("%s: got %q", word, lines)
				}
				engine.Close()
			}
		})
	}
	searchers.Wait()
}
