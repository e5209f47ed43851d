package worktree

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/terraphim/tkg/internal/testutil/sandbox"
)

const withHistory = `
rm first.txt; mkdir src; seq 50 > src/old.c; echo 1 > top.c; git add .; git commit -qm 'Add totals' -m '# They round down.'
git commit -q --allow-empty -m Nothing
git checkout -qb side; echo 2 > top.c; git commit -qam Aside; git checkout -q -
git mv src/old.c 'src/new name.c'; echo 51 >> 'src/new name.c'; git commit -qam Rename
`

func logOf(t *testing.T, dir string) (text string, read int64) {
	t.Helper()
	commits, err := Log(t.Context(), dir, func(done, _ int64) { read = done })
	sandbox.Must(t, err)
	for _, commit := range commits {
		text += fmt.Sprintf("%s %q; ", strings.TrimSpace(commit.Subject+" "+commit.Body), commit.Paths)
	}
	return text, read
}

func TestLogFollowsRenamesAndReadsEachCommitOnce(t *testing.T) {
	top := sandbox.Repository(t, withHistory)
	const first = `Rename ["src/new name.c"]; Add totals # They round down. ["src/new name.c" "top.c"]; `
	for _, step := range []struct {
		script, dir, want string
		read              int64
	}{
		{"true", ".", first, 3},
		{"git pack-refs --all", "src", `Rename ["new name.c"]; Add totals # They round down. ["new name.c"]; `, 0},
		{"git checkout -q side", ".", `Aside ["top.c"]; Add totals # They round down. ["src/old.c" "top.c"]; `, 1},
		{"git checkout -q -; git checkout -q --detach", ".", first, 0},
		{"git worktree add -q linked", "linked", first, 3},
		{"git checkout -q --orphan unborn", ".", "", 0},
	} {
		sandbox.Shell(t, top, step.script)
		if got, read := logOf(t, filepath.Join(top, step.dir)); got != step.want || read != step.read {
			t.Errorf("after %s: read %d commits, and got %s", step.script, read, got)
		}
	}
}

func TestLogOfAnIncompleteCloneFetchesNothing(t *testing.T) {
	origin := sandbox.Repository(t, withHistory+"git config uploadpack.allowFilter true")
	for option, want := range map[string]string{
		"--depth=2":          `Rename ["src/new name.c"]; `,
		"--filter=blob:none": `Rename ["src/new name.c" "src/old.c"]; Add totals # They round down. ["src/old.c" "top.c"]; `,
		"--filter=tree:0":    "",
	} {
		clone := t.TempDir()
		before := sandbox.Shell(t, clone, "git clone -q "+option+" file://"+origin+" .; git count-objects -v")
		if got, _ := logOf(t, clone); got != want {
			t.Errorf("%s: got %s", option, got)
		}
		if after := sandbox.Shell(t, clone, "git count-objects -v"); after != before {
			t.Errorf("%s: objects were fetched", option)
		}
	}
}
