package app

import (
	"os"
	"strings"
	"testing"

	"github.com/terraphim/tkg/internal/host"
	"github.com/terraphim/tkg/internal/testutil/sandbox"
)

const personsWork = `echo mine >> src/b.py; echo mine > todo.txt; ln -s src/b.py link; git add link; git commit -qm Link
echo '*.log' >> .git/info/exclude; echo old > run.log; echo k > .env; echo old > ~/notes.txt`

// kept returns the names of the files in all copies, and empties the store.
func (s session) kept() string {
	copies, _ := Copies().List()
	var names []string
	for _, c := range copies {
		for _, file := range c.Files {
			names = append(names, file[strings.LastIndexByte(file, '/')+1:])
		}
	}
	sandbox.Must(s, os.RemoveAll(string(Copies())))
	return strings.Join(names, " ")
}

// beginWithEmptyStore leaves out the copy that the conversation starts with.
func beginWithEmptyStore(t *testing.T) session {
	t.Helper()
	s := begin(t, personsWork)
	s.kept()
	return s
}

func TestAnEverydayCommandLeavesACopyOfAPersonsWork(t *testing.T) {
	s := beginWithEmptyStore(t)
	s.shell("echo own > own.txt; echo own >> src/a.py")
	for want, commands := range map[string][]string{
		"b.py": {
			"rm src/b.py", "cd src && unlink b.py", "rm src/*.py", "echo > src/b.py", "echo > link", "ls | tee src/b.py",
			"cp own.txt src/b.py", "cp /tmp/b.py src", "cp -t src /tmp/b.py", "cp -r /tmp/src .", "mv own.txt src/b.py",
			"mv src /tmp/a; rm -rf /tmp/a", "ln -sf a.py src/b.py", "install own.txt src/b.py", "rsync -a /tmp/x/ src",
			"dd if=own.txt of=src/b.py", "curl -o src/b.py localhost", "sort -o src/b.py own.txt", "sed -i.bak 1d src/b.py",
			"perl -pi -e s/a/b/ src/b.py", "git show HEAD:src/a.py > src/b.py", "git show HEAD:src/b.py | cat > src/b.py",
			"cd src && git checkout-index -f b.py", "git checkout --ours src/b.py", "git mv src/b.py c.py",
		},
		"todo.txt":      {"rm todo.txt", "rm -rf todo.txt", "sudo rm -f todo.txt own.txt", ": > todo.txt"},
		"b.py todo.txt": {"git diff | git apply -R", "patch -R -p1 < x.diff", `rm "$FILE"`, "git archive HEAD | tar x"},
		".env":          {"mv .env /tmp/env"},
		"notes.txt":     {"rm ~/notes.txt"},
		"": {
			"cat src/b.py", "cp src/b.py /tmp/b", "echo >> todo.txt", "ls | tee -a todo.txt", "rm own.txt src/a.py docs/d.md",
			"ls > run.log", "sed 1d src/b.py", "git show HEAD:src/b.py > /tmp/b.py", "cp own.txt src", "ssh host rm todo.txt",
			`ls > "$DIR/out.txt"`, "mv docs manual",
		},
	} {
		for _, command := range commands {
			s.passes(command)
			if got := s.kept(); got != want {
				t.Errorf("%s: kept %q, want %q", command, got, want)
			}
		}
	}
	s.passes("rm todo.txt")
	sandbox.Must(t, os.Remove(s.Dir+"/todo.txt"))
	s.undo()
	if got := s.shell("cat todo.txt"); !strings.Contains(got, "mine") {
		t.Errorf("the copy brought back %q", got)
	}
}

func TestShowingARevisionOverItsFileIsACheckout(t *testing.T) {
	s := beginWithEmptyStore(t)
	s.holds("git show HEAD:src/b.py > src/b.py", "cd src && git show main:./b.py >b.py", "git show :src/b.py > src/b.py",
		"git -C src cat-file -p HEAD:src/b.py > src/b.py")
	s.shell("echo own >> src/a.py")
	s.passes("git show HEAD:src/a.py > src/a.py", "git show $REV:docs/d.md > docs/d.md", "git show HEAD:new > new")
	if got := s.kept(); got != "a.py" {
		t.Errorf("kept %q", got)
	}
}

func TestTheFirstEditLeavesACopyOfAPersonsWork(t *testing.T) {
	s := beginWithEmptyStore(t)
	edit := func(want string) {
		t.Helper()
		s.event(host.BeforeEdit, s.Dir+"/src/a.py", s.Dir+"/src/b.py")
		if got := s.kept(); got != want {
			t.Errorf("kept %q, want %q", got, want)
		}
		s.shell("echo agent > src/a.py; echo agent > src/b.py")
		s.event(host.AfterEdit)
	}
	edit("b.py")
	edit("")
	s.shell("echo typed >> src/a.py")
	s.event(host.OnPrompt)
	edit("a.py")
}

func TestAPersonsFileThatCannotBeKeptIsAskedAbout(t *testing.T) {
	s := begin(t, "dd if=/dev/null of=film.mov bs=1048576 seek=65")
	if ask := s.judge("rm film.mov").Ask; !strings.Contains(ask, "no copy could be kept") {
		t.Errorf("got %q", ask)
	}
	s.passes("mv film.mov docs")
}
