package learnings

import (
	"crypto/sha256"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/terraphim/tkg/internal/sys/project"
	"github.com/terraphim/tkg/internal/sys/safefile"
	"github.com/terraphim/tkg/internal/testutil/sandbox"
	"github.com/terraphim/tkg/internal/trust"
)

const fixtureHome = "/tmp/app/kim"

// firstRelease lays out testdata/first-release.txtar in a new home, with real repositories, and returns
// the project. Proofs and trust went by path, so each is given the name that it would have had here.
func firstRelease(t *testing.T) (shop string) {
	newProject(t)
	home, err := filepath.EvalSymlinks(os.Getenv("HOME"))
	check(t, err)
	t.Setenv("HOME", home)
	t.Setenv("XDG_DATA_HOME", filepath.Join(home, ".local", "share")) // on macOS too
	shop = filepath.Join(home, "shop")
	sandbox.Shell(t, home, "for r in shop one two; do git init -qb main $r; done")
	archive, err := txtar.ParseFile("testdata/first-release.txtar")
	check(t, err)
	unpack := func(prefix string) {
		for _, file := range archive.Files {
			if strings.HasPrefix(file.Name, prefix) {
				write(t, filepath.Join(home, file.Name), strings.ReplaceAll(string(file.Data), fixtureHome, home))
			}
		}
	}
	unpack("shop/")
	git(t, shop, "add", "-A")
	git(t, shop, "commit", "-qm", "Start")
	git(t, shop, "worktree", "add", "-q", "../linked")
	unpack("")

	trusted := func(root string) string {
		return fmt.Sprintf("%s/trust/%x.json", project.UserStateDir(), sha256.Sum256([]byte(root)))
	}
	check(t, os.Rename(trusted(fixtureHome+"/shop"), trusted(shop)))
	proofs := 0
	for _, tree := range []string{"shop", "linked"} {
		r := newRoot(checkoutDir(filepath.Join(home, tree)), "")
		entries, _ := (&Store{roots: []*root{r}, captureRoots: []*root{r}}).Browse(Filter{})
		for _, e := range entries {
			var record anyRecord = e.Learning
			if e.Capture != nil {
				record = e.Capture
			} else if e.Correction != nil {
				record = e.Correction
			}
			if os.Rename(proofPath(checkoutDir(fixtureHome+"/"+tree), record), proofPath(r.dir, record)) == nil {
				proofs++
			}
		}
	}
	equal(t, "records with a proof", proofs, 7)
	return shop
}

// contents describes what a store shows, a record a line.
func contents(t *testing.T, s *Store) string {
	t.Helper()
	entries, faults := s.Browse(Filter{})
	equal(t, "faults", len(faults), 0)
	var lines []string
	for _, e := range entries {
		switch l := e.Learning; {
		case l != nil:
			lines = append(lines, fmt.Sprintf("%s %s -> %s, uses %d", l.Trust, l.Command, l.Fix, l.Quality().Applied))
		case e.Capture != nil:
			lines = append(lines, "capture "+e.Capture.Command)
		default:
			lines = append(lines, fmt.Sprint(e.Correction, ", promoted ", e.Correction.Promoted()))
		}
	}
	slices.Sort(lines)
	return strings.Join(lines, "\n")
}

const firstReleaseShop = `L1 pip install x -> pip3 install x, uses 0
L1 python app.py -> python3 app.py, uses 1
L2 mytool push -> mytool -x $PW push, uses 1
capture mytool push
capture pip install x
capture python app.py
use just instead of make, promoted true`

func TestTheFirstReleasesStoreMovesWhole(t *testing.T) {
	shop := firstRelease(t)
	agent := Options{ForAgent: true, Scope: ProjectOnly}
	equal(t, "trusted from the other work tree", trust.Is(filepath.Join(shop, "../linked")), true)
	check(t, trust.Revoke(shop)) // so that only the proofs show the records to an agent
	equal(t, "records", contents(t, open(t, shop, agent)), firstReleaseShop)
	equal(t, "what git sees change", git(t, shop, "status", "--porcelain"), "")

	git(t, shop, "worktree", "remove", "--force", "../linked")
	git(t, shop, "clean", "-fdxq")
	check(t, os.Rename(shop, shop+"2"))
	s := open(t, shop+"2", agent)
	equal(t, "records after all that", contents(t, s), firstReleaseShop)

	l, err := s.Find("bf9b")
	check(t, err)
	equal(t, "named for doctor", l.HeldReplacedFixes() && l.Replaced("mytool -x Qu1nceMadeUp push"), true)
	play(t, s, l.ID, "a")
	equal(t, "cleaned by a use", strings.Contains(read(t, l.Path), "Qu1nce"), false)
	git(t, shop+"2", "rm", "-rfq", ".terraphim")
	git(t, shop+"2", "clean", "-fdxq")
	equal(t, "with no published file", suggested(t, open(t, shop+"2", agent), Query{Text: "mytool push"}), l.ID)
}

func TestWhatARepositoryOnceCapturedGloballyStaysWithIt(t *testing.T) {
	home := filepath.Dir(firstRelease(t))
	const given = "L1 docker ps -> sudo docker ps, uses 0\ncapture docker ps"
	shown := func(dir string, options Options) string {
		return contents(t, open(t, filepath.Join(home, dir), options))
	}
	all := shown("two", Options{Scope: GlobalOnly})
	equal(t, "with --global", strings.Count(all, "\n")+1, 5)
	equal(t, "in its own repository", shown("one", Options{ForAgent: true}), all)
	equal(t, "in another", shown("two", Options{}), given)
	equal(t, "to an agent in none", shown(".", Options{ForAgent: true}), given)
	check(t, os.RemoveAll(filepath.Join(home, "one")))
	equal(t, "once its repository is gone", shown("two", Options{ForAgent: true}), given)
}

func TestTheMoveSurvivesKillsAndOtherHooks(t *testing.T) {
	const extra = 150
	shop := firstRelease(t)
	old := open(t, t.TempDir(), Options{})
	old.roots = []*root{newRoot(checkoutDir(shop), shop)}
	old.captureRoots = old.roots
	for i := range extra {
		_, err := old.Capture(Failure{Command: fmt.Sprint("tool", string(rune('a'+i%26)), string(rune('a'+i/26))), Output: "no"})
		check(t, err)
	}
	check(t, trust.Revoke(shop))
	deadline := time.Now().Add(2 * time.Minute)
	random, cutShort := rand.New(rand.NewPCG(1, 2)), 0
	for safefile.Exists(old.roots[0].path(lockFile)) {
		var hooks []*exec.Cmd
		for range 3 {
			hook, _, _ := child(shop, "open")
			check(t, hook.Start())
			hooks = append(hooks, hook)
		}
		before, _ := old.roots[0].names(".")
		killAt := len(before) - 1 - random.IntN(60)
		for now := before; len(now) > killAt && slices.Contains(now, lockFile); {
			if time.Now().After(deadline) {
				t.Fatal("the move makes no progress")
			}
			now, _ = old.roots[0].names(".")
		}
		for _, hook := range hooks {
			_ = hook.Process.Kill()
		}
		for _, hook := range hooks {
			_ = hook.Wait()
		}
		cutShort++
	}
	t.Logf("the move took %d rounds of three processes", cutShort)
	var kept []string
	for line := range strings.Lines(contents(t, open(t, shop, Options{ForAgent: true, Scope: ProjectOnly}))) {
		if !strings.HasPrefix(line, "capture tool") {
			kept = append(kept, line)
		}
	}
	captures, _ := open(t, shop, Options{ForAgent: true, Scope: ProjectOnly}).Captures()
	equal(t, "captures", len(captures), extra+3)
	equal(t, "the rest", strings.Join(kept, ""), firstReleaseShop)
}
