package app

import (
	"cmp"
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/terraphim/tkg/internal/host"
	"github.com/terraphim/tkg/internal/testutil/sandbox"
)

// A session is a conversation in a real repository. Its commands are judged and never run.
type session struct {
	*testing.T
	Conversation
}

// before is a person's work, some of it uncommitted.
const before = `
mkdir src docs; echo a > src/a.py; echo b > src/b.py; echo d > docs/d.md; printf '.env\ndata/\n' > .gitignore
git add .; git commit -qm Start; git branch merged; git update-ref refs/remotes/origin/main HEAD
git checkout -qb unmerged; git commit -qm Theirs --allow-empty; git branch twin; git checkout -q main
`

func begin(t *testing.T, script string) session {
	t.Helper()
	root := sandbox.Repository(t, before+script)
	t.Setenv("XDG_STATE_HOME", "") // under the home folder, which is never temp
	return resume(t, root, "one")
}

func resume(t *testing.T, dir, id string) session {
	t.Helper()
	w, err := Open(dir, "")
	sandbox.Must(t, err)
	s := session{t, Conversation{Workspace: w, Host: host.Claude, ID: id}}
	s.event(host.OnStart)
	return s
}

// event leaves a tick of the file system's clock on either side, as starting a process does.
func (s session) event(moment host.Moment, paths ...string) {
	s.Helper()
	time.Sleep(5 * time.Millisecond)
	sandbox.Must(s, s.Note(s.Context(), moment, "", paths))
	time.Sleep(11 * time.Millisecond)
}

func (s session) shell(script string) string { return sandbox.Shell(s, s.Dir, script) }

func (s session) judge(command string) (last Reply) {
	s.Helper()
	sandbox.Must(s, s.Judge(s.Context(), Command{Text: command}, func(r Reply) { last = r }))
	return last
}

func (s session) passes(commands ...string) {
	s.Helper()
	for _, command := range commands {
		if reply := s.judge(command); reply.Block+reply.Ask != "" {
			s.Errorf("%s: %s", command, reply.Block+reply.Ask)
		}
	}
}

func (s session) holds(commands ...string) {
	s.Helper()
	for _, command := range commands {
		if reply := s.judge(command); reply.Block+reply.Ask == "" {
			s.Errorf("%s was let through", command)
		}
	}
}

func (s session) undo() {
	s.Helper()
	copies, faults := Copies().List()
	if len(copies) == 0 || len(faults) > 0 {
		s.Fatalf("%d copies, and %v", len(copies), faults)
	}
	_, err := Copies().Restore(copies[0].ID, nil)
	sandbox.Must(s, err)
}

func TestAnAgentMayDiscardItsOwnWork(t *testing.T) {
	s := begin(t, "echo mine >> src/b.py; mkdir drafts data; echo x > drafts/x; echo k > .env; echo r > data/rows")
	s.shell(`for f in src/a.py src/b.py drafts/x .env; do sed 's/$/!/' $f > new; mv new $f; done
		mkdir -p repro/deep ~/scratch; echo r > repro/deep/r.py; echo t > data/test.db; echo s > ~/scratch/s`)
	s.passes("git checkout src/a.py", "git checkout -- src/a.py docs", "git checkout HEAD -- src/a.py",
		"cd src && git restore a.py", "git -C src restore -SW a.py", "git rm -f src/a.py",
		"rm -rf repro", "rm -rf repro/* node_modules", "find repro -name '*.py' -delete", "git clean -fd repro",
		"rm data/test.db", "rm -rf ~/scratch", "mkdir ~/new && rm -rf ~/new",
		"git stash && git checkout -- .", "git init /tmp/none/r && cd /tmp/none/r && git reset --hard")
	s.holds("git checkout src/b.py", "git checkout -- .", "git restore src", "git restore 'src/*.py'",
		"git reset --hard", "git checkout -f merged", "git switch --discard-changes merged", "git clean -fd",
		"git clean -fX", "rm -rf drafts", "rm -rf drafts/*", "rm -rf repro drafts", "rm -rf docs", "rm -rf data",
		"rm .env", "rm -rf .git/refs", "rm -rf ~", "rm -rf /srv/none",
		// What is there now says nothing of these.
		"mv drafts repro/ && rm -rf repro", "git stash pop && git checkout src/a.py", `git checkout -- "$FILE"`,
		"git stash && git stash pop && git reset --hard", "git stash && git stash drop",
		"git stash push src/a.py && git reset --hard", "git restore --pathspec-from-file=list",
		"GIT_DIR=../other git checkout -- src/a.py", "git --work-tree=.. checkout -- src/a.py",
		"ssh host git checkout -- src/a.py", "git checkout src/a.py && git push -f")
	if reason := s.judge("git checkout src").Block; !strings.Contains(reason, "src/b.py was uncommitted before") {
		t.Errorf("got %q", reason)
	}
	s.shell("mv drafts repro/")
	s.holds("rm -rf repro")

	s.ID = ""
	s.holds("git checkout src/a.py")
}

func TestWhatOthersChangeMeanwhileIsHeld(t *testing.T) {
	s := begin(t, "git update-index --assume-unchanged first.txt")
	other := resume(t, s.Dir, "two")
	s.shell("echo other >> src/a.py; echo mine >> docs/d.md")
	other.event(host.AfterEdit, s.Dir+"/src/a.py")
	s.event(host.AfterCommand)
	s.shell("echo typed >> src/b.py; mkdir typed; echo t > typed/t")
	s.event(host.OnPrompt)
	s.holds("git checkout src/a.py", "git checkout src/b.py", "rm -rf typed", "git checkout first.txt")
	s.passes("git checkout docs")
	other.passes("git checkout src/a.py")
	s.holds("rm -rf " + string(Copies()))
}

func TestAnInterruptedCallIsStillTheAgents(t *testing.T) {
	s := begin(t, "")
	s.event(host.BeforeCommand)
	s.shell("echo x >> src/a.py")
	s.event(host.OnPrompt)
	s.passes("git checkout src/a.py", "git diff --name-only | xargs git checkout --")
}

func TestAnotherRevisionMayOverwriteUntrackedFiles(t *testing.T) {
	s := begin(t, "git checkout -q twin; echo 1 > new; git add new; git commit -qm New; git checkout -q main; echo 2 > new")
	s.holds("git checkout twin -- .", "git reset --hard twin", "git checkout -f twin", "git reset --hard origin/none")
	s.passes("git reset --hard", "git checkout -f merged")
}

func TestCommitsThatNothingElseReaches(t *testing.T) {
	s := begin(t, "echo s >> src/a.py; git stash -q; git commit -qm Unpushed --allow-empty")
	s.passes("git branch -D merged", "git branch -D twin", "git branch -D none", "git reset --hard",
		"git branch backup && git reset --hard origin/main", "git checkout -b new && git reset --hard origin/main",
		"git checkout merged && git reset --hard origin/main", "git branch -f merged main")
	s.holds("git branch -D twin unmerged", "git branch -D twin; git branch -D unmerged", "git reset --hard origin/main",
		"git reset --hard HEAD~1", "git branch backup && git reset --hard HEAD~1 && git branch -D backup",
		"git stash drop", "git stash clear", "git branch -f main merged")

	s.shell("git checkout -qb try; echo t > t; git add t; git commit -qm Try; echo u > t; git stash -q")
	tip, stash := s.shell("git rev-parse try"), s.shell("git rev-parse stash")
	s.holds("git stash clear", "git stash drop 1", "git stash drop && git stash drop")
	s.passes("git reset --hard HEAD~1", "git checkout main && git branch -D try && git stash drop")
	s.shell("git switch -q main; git update-ref -d refs/heads/try; git reflog delete --updateref --rewrite stash@{0}")
	s.shell("git reflog expire --expire=now HEAD; git prune")
	s.undo()
	if got := s.shell("git rev-parse try stash; git fsck --no-dangling"); got != tip+stash {
		t.Errorf("got %q, want %q", got, tip+stash)
	}
}

func TestAPersonsChangesStayTheirsInACommitOrAStash(t *testing.T) {
	s := begin(t, "echo mine >> src/a.py; echo mine > untracked")
	s.shell("git commit -qam Work; git stash -qu")
	s.holds("git reset --hard HEAD~1", "git stash drop")
}

func TestAFileIsFreeOnceAPersonsChangesAreCommitted(t *testing.T) {
	s := begin(t, "echo mine >> src/a.py; echo staged >> src/b.py; git add src/b.py; echo more >> src/b.py")
	s.shell("git add src/a.py; git commit -qm Work; echo agent >> src/a.py")
	s.passes("git checkout src/a.py")
	s.holds("git checkout src/b.py")
	s.shell("git update-ref HEAD HEAD~1")
	s.holds("git checkout HEAD -- src/a.py")
}

func TestAWorkTreeThatTheAgentMade(t *testing.T) {
	s := begin(t, "git worktree add -q ../theirs twin; echo mine >> ../theirs/src/a.py")
	s.shell("git worktree add -q ../own merged; echo x >> ../own/src/a.py")
	s.passes("git worktree remove --force ../own", "git -C ../own checkout .")
	s.holds("git worktree remove --force ../theirs", "cd ../theirs && git checkout .")
}

func TestWithNoCopyTheCommandIsHeld(t *testing.T) {
	s := begin(t, "")
	s.shell("echo x >> src/a.py; mkdir big; dd if=/dev/null of=big/file bs=1048576 seek=65")
	s.holds("rm -rf big")
	sandbox.Write(t, filepath.Dir(string(Copies())), map[string]string{"discarded": "a file in the way"})
	if reason := s.judge("git checkout src/a.py").Block; !strings.Contains(reason, "no copy could be kept") {
		t.Errorf("got %q", reason)
	}
}

func TestBadSyntaxGoesBackToTheAgent(t *testing.T) {
	s := begin(t, "")
	for _, command := range []string{"sed 's/it's/x/' f", "kubectl delete pod a\nbash -c 'echo ('"} {
		if reply := s.judge(command); reply.Ask != "" || !strings.Contains(reply.Block, "not valid shell") {
			t.Errorf("%s: %+v", command, reply)
		}
	}
}

// files describes each file and symlink outside .git.
func (s session) files() map[string]string {
	files := map[string]string{}
	sandbox.Must(s, filepath.WalkDir(s.Dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.Name() == ".git" {
			return cmp.Or(err, fs.SkipDir)
		}
		if info, _ := entry.Info(); !entry.IsDir() {
			target, _ := os.Readlink(path)
			data, _ := os.ReadFile(path)
			files[path] = fmt.Sprint(info.Mode(), cmp.Or(target, string(data)))
		}
		return nil
	}))
	return files
}

func TestEachDiscardIsHeldOrCanBeUndone(t *testing.T) {
	names := []string{"src/a.py", "src/b.py", "docs/d.md", "src/new é.py", "out dir/x", "out dir/deep/y", ".env", "data/z"}
	// Each line is judged as text, and its effect is mimicked by the script beside it.
	discards := [][2]string{
		{"git checkout src/a.py", "git checkout-index -f src/a.py"},
		{"git restore .", "git checkout-index -fa"},
		{"git checkout HEAD -- docs", "git restore -SW -s HEAD docs"},
		{"git reset --hard", "git read-tree --reset -u HEAD"},
		{"git clean -fdx", "git ls-files -oz | xargs -0 rm -f"},
		{"git clean -fd", "git ls-files -oz --exclude-standard | xargs -0 rm -f"},
		{"rm -r 'out dir'", "test ! -e 'out dir' || find 'out dir' -delete"},
		{"rm -f .env data/*", "test ! -f .env || unlink .env; test ! -f data/z || unlink data/z"},
	}
	undone, held := 0, 0
	for seed := range uint64(12) {
		random := rand.New(rand.NewPCG(seed, 1))
		edit := func(dir, who string) (name string) {
			name = names[random.IntN(len(names))]
			path := filepath.Join(dir, name)
			old, _ := os.ReadFile(path)
			if random.IntN(2) == 0 { // as an editor saves
				_ = os.Remove(path)
			}
			sandbox.Write(t, dir, map[string]string{name: fmt.Sprintf("%s%s %x\x00\xff\r\n", old, who, random.Uint64())})
			sandbox.Must(t, os.Chmod(path, []fs.FileMode{0o644, 0o600, 0o755}[random.IntN(3)]))
			return name
		}
		root := sandbox.Repository(t, before)
		var theirs []string
		for range seed % 3 {
			theirs = append(theirs, filepath.Join(root, edit(root, "before")))
		}
		s := resume(t, root, "one")
		for range 24 {
			switch random.IntN(8) {
			case 0, 1, 2:
				s.event(host.AfterEdit, filepath.Join(root, edit(root, "agent")))
			case 3:
				edit(root, "person")
			case 4:
				edit(root, "person")
				s.event(host.OnPrompt)
			case 5:
				s.shell("git add -A src docs")
			default:
				line := discards[random.IntN(len(discards))]
				sandbox.Must(t, os.RemoveAll(string(Copies())))
				if reply := s.judge(line[0]); reply.Block+reply.Ask != "" {
					held++
					continue
				}
				undone += s.checkUndo(line[1], theirs)
			}
		}
	}
	t.Logf("%d discards were held, and %d undone", held, undone)
	if held < 5 || undone < 5 {
		t.Errorf("%d discards were held and %d undone, too few to show anything", held, undone)
	}
}

// checkUndo mimics a discard and restores its copy. It returns 1 if there was anything to restore.
func (s session) checkUndo(effect string, theirs []string) int {
	const listStaged = "git diff --cached --raw --abbrev=40"
	want, staged := s.files(), s.shell(listStaged)
	s.shell(effect)
	after := s.files()
	for _, path := range theirs {
		if after[path] != want[path] {
			s.Fatalf("%s discarded what was in %s before the conversation", effect, path)
		}
	}
	if maps.Equal(after, want) {
		return 0
	}
	s.undo()
	got := s.files()
	for path, content := range want {
		if got[path] != content {
			s.Fatalf("after %s and its undoing, %s is %q, want %q", effect, path, got[path], content)
		}
	}
	for line := range strings.Lines(staged) {
		facts, _, _ := strings.Cut(line, "\t")
		blob := strings.Fields(facts)[3]
		if !strings.Contains(s.shell("git ls-files -s; git ls-files -coz | xargs -0 git hash-object --"), blob) {
			s.Fatalf("after %s and its undoing, the staged version is gone: %s", effect, line)
		}
	}
	return 1
}

func TestAnExportOutlivesItsCall(t *testing.T) {
	s := begin(t, "")
	s.passes("(export HUSKY=0); HUSKY=0 npm ci", "git commit -m a", "export HUSKY=0 TOKEN=marmalade", "ls")
	if ask := s.judge("git commit -m a").Ask; !strings.Contains(ask, "`unset HUSKY`") {
		t.Errorf("got %q", ask)
	}
	if kept := s.ledger().Exported(); len(kept) != 1 {
		t.Errorf("kept %q", kept)
	}
	resume(t, s.Dir, "two").passes("git commit -m a")
	s.passes("unset HUSKY && git commit -m a", "git commit -m a", "export GIT_DIR=../other")
	s.holds("git checkout -- src/a.py")
	s.passes("unset GIT_DIR; git checkout -- src/a.py")
}

// Settings are a program, so nothing says for certain that a copy of the project would hold its database.
func TestAResetIsHeldEvenInAProjectThatTheConversationMade(t *testing.T) {
	s := begin(t, "true")
	s.shell("mkdir repro; echo > repro/manage.py; echo > repro/db.sqlite3")
	s.holds("cd repro && python manage.py flush", "cd repro && php artisan db:wipe")
	s.passes("rm -r repro")
}

func TestWhatAProgramOverwritesByItselfCanBeRestored(t *testing.T) {
	s := begin(t, "echo mine >> src/a.py; echo draft > notes; echo k > .env; head -c 600000 /dev/zero > big")
	want := s.files()
	s.passes("python fix.py")
	s.shell("echo fixed > src/a.py; rm notes")
	s.undo()
	if got := s.files(); !maps.Equal(got, want) {
		t.Errorf("src/a.py came back as %q", got[filepath.Join(s.Dir, "src/a.py")])
	}
	copies, _ := Copies().List()
	for _, saved := range copies {
		isLeftOut := func(file string) bool { return filepath.Base(file) == ".env" || filepath.Base(file) == "big" }
		if slices.ContainsFunc(saved.Files, isLeftOut) {
			t.Errorf("%s holds %q", saved.Command, saved.Files)
		}
	}
}
