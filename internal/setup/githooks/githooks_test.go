package githooks

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/terraphim/tkg/internal/sys/worktree"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newRepo(t *testing.T) string {
	t.Helper()
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	t.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	dir := t.TempDir()
	_, err := worktree.Git(dir, nil, "init")
	must(t, err)
	return dir
}

func TestMergeConcept(t *testing.T) {
	newRepo(t)
	for _, c := range []struct{ why, base, ours, theirs, want string }{
		{"both add and one removes", "synonyms:: a, b\n", "synonyms:: a, b, C\n", "synonyms:: b, D\n", "synonyms:: b, C, D\n"},
		{"the rule changes beside them", "anchors:: A\nsynonyms:: a\n", "anchors:: A\nsynonyms:: a, B\n", "anchors:: C\nsynonyms:: a, C\n", "anchors:: C\nsynonyms:: a, B, C\n"},
		{"both make the line", "anchors:: A\n", "anchors:: A\nsynonyms:: B\n", "anchors:: C\nsynonyms:: C\n", "anchors:: C\nsynonyms:: B, C\n"},
		{"both make the file", "", "# T\n\nsynonyms:: a\n", "# T\n\nsynonyms:: b\n", "# T\n\nsynonyms:: a, b\n"},
		{"they respell an anchor", "synonyms:: HttpA\n", "synonyms:: HttpA, B\n", "synonyms:: HTTPA\n", "synonyms:: B, HTTPA\n"},
		{"a person and tkg add one key", "synonyms:: a\n", "synonyms:: a, ReadTool\n", "synonyms:: a, readtool\n", "synonyms:: a, readtool\n"},
		{"several lines", "synonyms:: a\r\n- synonyms:: b\r\n", "synonyms:: a, c\r\n- synonyms:: b\r\n", "synonyms:: a\r\n- synonyms:: b, D\r\n", "synonyms:: a, c\r\n- synonyms:: b, D\r\n"},
		{"one side adds a line", "synonyms:: a\n", "synonyms:: a, B\n", "synonyms:: a\nsynonyms:: c\n", "synonyms:: a, B, c\n"},
		{"a formatter joined the lines", "anchors:: A synonyms:: a\n", "anchors:: A synonyms:: a,\nB\n", "anchors:: C synonyms:: a, C\n", "anchors:: C\nsynonyms:: a, B, C\n"},
		{"both change the rule", "anchors:: A\nsynonyms:: a\n", "anchors:: B\nsynonyms:: a, B\n", "anchors:: C\nsynonyms:: a, C\n",
			"<<<<<<< ours\nanchors:: B\n=======\nanchors:: C\n>>>>>>> theirs\nsynonyms:: a, B, C\n"},
		{"prose conflicts as both make the line", "x\n", "y\nsynonyms:: a\n", "z\nsynonyms:: b\n", "<<<<<<< ours\ny\n=======\nz\n>>>>>>> theirs\n\nsynonyms:: a, b\n"},
	} {
		dir := t.TempDir()
		base, ours, theirs := filepath.Join(dir, "base"), filepath.Join(dir, "ours"), filepath.Join(dir, "theirs")
		for file, text := range map[string]string{base: c.base, ours: c.ours, theirs: c.theirs} {
			must(t, os.WriteFile(file, []byte(text), 0o600))
		}
		clean, err := Merge(base, ours, theirs, "kg/a.md", MarkerSize)
		must(t, err)
		if got, _ := os.ReadFile(ours); string(got) != c.want || clean == strings.Contains(c.want, "<<<") {
			t.Errorf("%s: got %q, clean %t", c.why, got, clean)
		}
	}
}

func TestCheck(t *testing.T) {
	dir := newRepo(t)
	check := func(installed bool, problem string) {
		t.Helper()
		health, err := Check(dir)
		must(t, err)
		if problems := strings.Join(health.Problems, "\n"); health.Installed != installed || !strings.Contains(problems, problem) || (problems == "") != (problem == "") {
			t.Errorf("got %+v, want installed %t and %q", health, installed, problem)
		}
	}
	program, err := os.Executable()
	must(t, err)
	setup, err := Open(dir)
	must(t, err)
	check(false, "")
	for _, damage := range []func(string) error{os.Remove, func(hook string) error { return os.Chmod(hook, 0o644) }} {
		_, err = setup.Apply(true, false, program)
		must(t, err)
		check(true, "")
		must(t, damage(filepath.Join(dir, ".git/hooks/pre-commit")))
		check(true, "pre-commit")
	}
}

func TestHooksFolderMayNotLeadOutside(t *testing.T) {
	dir := newRepo(t)
	_, err := worktree.Git(dir, nil, "config", "core.hooksPath", ".githooks")
	must(t, err)
	outside := t.TempDir()
	must(t, os.Symlink(outside, filepath.Join(dir, ".githooks")))
	setup, err := Open(dir)
	must(t, err)
	_, err = setup.Apply(true, false, "tkg")
	if written, _ := os.ReadDir(outside); err == nil || len(written) > 0 {
		t.Errorf("wrote %v, error %v", written, err)
	}
}

func TestAnInstallThatWasKilledHeals(t *testing.T) {
	const program = "#!/usr/bin/env python3\n"
	for _, isLink := range []bool{false, true} {
		for _, install := range []bool{true, false} {
			dir := newRepo(t)
			path := filepath.Join(dir, ".git/hooks/pre-commit")
			aside := filepath.Join(dir, ".git/hooks", asideName("pre-commit", isLink))
			must(t, os.WriteFile(path, []byte(program), 0o755))
			if isLink {
				must(t, os.Rename(path, filepath.Join(dir, "hook.py")))
				must(t, os.Symlink("../../hook.py", path))
			}
			must(t, copyHook(path, aside)) // and no further

			setup, err := Open(dir)
			must(t, err)
			_, err = setup.Apply(install, false, "tkg")
			must(t, err)
			if fileHolds(path, blockStart) != install || fileHolds(aside, program) != install {
				t.Errorf("symlink %t, install %t: the hooks are not as a whole run leaves them", isLink, install)
			}
		}
	}
}

func TestExtendsIsAddedAndRemoved(t *testing.T) {
	for before, want := range map[string]string{
		"# ours\npre-commit: {}\n":        "# ours\npre-commit: {}\nextends:\n  - \"f.yml\"\n",
		"extends:\r\n- a.yml\r\nx: 1\r\n": "extends:\r\n- \"f.yml\"\r\n- a.yml\r\nx: 1\r\n",
		"extends: [a.yml]\n":              "extends: [a.yml]\n",
		"{colors: false}\n":               "{colors: false}\n",
	} {
		after := withExtends([]byte(before), "f.yml")
		if string(after) != want || string(withoutExtends(after, "f.yml")) != before {
			t.Errorf("%q became %q, and then %q", before, after, withoutExtends(after, "f.yml"))
		}
	}
}
