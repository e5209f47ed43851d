package main

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// The tests' tkg is this test binary, unless scripts/test-archive has put a released one on PATH.
func TestMain(m *testing.M) {
	if os.Getenv("TKG_TEST_INSTALLED") != "" {
		os.Exit(m.Run())
	}
	testscript.Main(m, map[string]func(){"tkg": main})
}

func TestScripts(t *testing.T) {
	testscript.Run(t, scriptParams(t, "testdata/script"))
}

// scriptParams gives the scripts in dir an empty home, a git identity, $REPO for this repository's
// top, and `exits N PROGRAM ARG...`, which is exec with a required status.
func scriptParams(t *testing.T, dir string) testscript.Params {
	t.Helper()
	repo, err := filepath.Abs("../..")
	if err != nil {
		t.Fatal(err)
	}
	return testscript.Params{
		Dir:                 dir,
		RequireExplicitExec: true,
		Cmds:                map[string]func(*testscript.TestScript, bool, []string){"exits": exits},
		Setup: func(env *testscript.Env) error {
			home := t.TempDir()
			env.Setenv("HOME", home)
			env.Setenv("REPO", repo)
			env.Setenv("GIT_CONFIG_NOSYSTEM", "1")
			gitConfig := "[user]\nname = Test\nemail = test@example.invalid\n[init]\ndefaultBranch = main\n"
			return os.WriteFile(filepath.Join(home, ".gitconfig"), []byte(gitConfig), 0o600)
		},
	}
}

func exits(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) < 2 {
		ts.Fatalf("usage: exits STATUS PROGRAM [ARG...]")
	}
	status := 0
	err := ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		status = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(status) != args[0] {
		ts.Fatalf("exit status %d, want %s", status, args[0])
	}
}
