package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"go.yaml.in/yaml/v3"

	"github.com/terraphim/tkg/internal/testutil/testneed"
)

// TestPreCommitFramework has the real pre-commit fetch this repository's hooks, and build tkg for one of them.
func TestPreCommitFramework(t *testing.T) {
	testneed.Program(t, "install it, or install micromamba and run `make test`", "pre-commit")
	params := scriptParams(t, "testdata/precommit")
	setup := params.Setup
	params.Setup = func(env *testscript.Env) error {
		// The user's Go caches spare the build a download and twelve grammars.
		for _, name := range []string{"GOCACHE", "GOMODCACHE", "GOPROXY", "GOFLAGS", "GOTOOLCHAIN"} {
			value, err := exec.Command("go", "env", name).Output()
			if err != nil {
				return err
			}
			env.Setenv(name, strings.TrimSpace(string(value)))
		}
		return setup(env)
	}
	testscript.Run(t, params)
}

// TestHookManagers has the real husky, lefthook and Prettier work beside tkg's hooks.
func TestHookManagers(t *testing.T) {
	programs := filepath.Dir(testneed.NodeProgram(t, "../..", "husky"))
	params := scriptParams(t, "testdata/managers")
	setup := params.Setup
	params.Setup = func(env *testscript.Env) error {
		env.Setenv("PATH", env.Getenv("PATH")+string(filepath.ListSeparator)+programs)
		return setup(env)
	}
	testscript.Run(t, params)
}

// TestAction runs the script of action.yml's last step, as $WORK/action.sh.
func TestAction(t *testing.T) {
	testneed.Program(t, "install bash", "bash")
	text, err := os.ReadFile("../../action.yml")
	if err != nil {
		t.Fatal(err)
	}
	var action struct {
		Runs struct{ Steps []struct{ Run string } }
	}
	if err := yaml.Unmarshal(text, &action); err != nil {
		t.Fatal(err)
	}
	params := scriptParams(t, "testdata/action")
	setup := params.Setup
	params.Setup = func(env *testscript.Env) error {
		script := "set -eo pipefail\n" + action.Runs.Steps[len(action.Runs.Steps)-1].Run
		if err := os.WriteFile(filepath.Join(env.WorkDir, "action.sh"), []byte(script), 0o600); err != nil {
			return err
		}
		return setup(env)
	}
	testscript.Run(t, params)
}
