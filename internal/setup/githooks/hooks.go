package githooks

import (
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/google/renameio/v2"

	"github.com/terraphim/tkg/internal/setup"
)

var hookNames = [...]string{"pre-commit", "post-merge", "post-rewrite"}

// findProgram sets $tkg. The path is in git's config and not in the hook, which may be tracked.
const findProgram = `tkg=$(git config ` + programKey + `) && [ -x "$tkg" ] || tkg=$(command -v tkg)`

// header starts a hook that tkg made, and so may remove.
const header = "#!/bin/sh\n# Made by `tkg install-hook --agent git`; --uninstall undoes it.\n"

// script returns the project's block for a hook. It leaves the hook's variables and input alone.
func (s *Setup) script(hook string) string {
	condition, after, onFailure := "", "", "exit"
	switch hook {
	case "post-merge":
		after, onFailure = " --after merge", "true"
	case "post-rewrite":
		condition, after, onFailure = `[ "$1" != rebase ] || `, " --after rebase", "true"
	}
	return fmt.Sprintf(`%s(
  %s || { echo 'tkg is not installed, so the knowledge graph was not refreshed' >&2; exit 0; }
  exec "$tkg" refresh --staged --all-roles --quiet%s -- '%s' </dev/null
) || %s
`, condition, findProgram, after, strings.ReplaceAll(s.dir(), "'", `'\''`), onFailure)
}

// hookEdits puts the block at the top of a shell script, which then still knows its own name and
// folder. Any other hook is set aside and called from a new script.
func (s *Setup) hookEdits(name string, install bool) ([]step, error) {
	path := filepath.Join(s.hooks, name)
	// `pre-commit install` renames the hook that it finds, and goes on running it.
	if legacy, _ := setup.Read(path + ".legacy"); bytes.Contains(legacy, []byte(blockStart)) {
		edit, err := s.hookEdit(name, path+".legacy", install)
		if install || err != nil {
			return []step{edit}, err
		}
		own, err := s.hookEdit(name, path, false)
		return []step{edit, own}, err
	}
	edit, err := s.hookEdit(name, path, install)
	return []step{edit}, err
}

func (s *Setup) hookEdit(name, path string, install bool) (step, error) {
	info, err := os.Lstat(path)
	exists, isLink := err == nil, err == nil && info.Mode()&fs.ModeSymlink != 0
	var before []byte
	if isLink {
		before = []byte("# a symlink\n")
	} else if before, err = setup.Read(path); err != nil {
		return step{}, err
	}
	if !install {
		return s.removal(name, path, before), nil
	}
	write := func(after []byte) func() error { return func() error { return setup.Write(path, after, 0o755) } }
	switch runs := exists && info.Mode()&0o100 != 0; {
	case !exists:
		after := s.withBlock([]byte(header), len(header), s.script(name))
		return newStep(path, nil, after, write(after)), nil
	case !runs && bytes.HasPrefix(before, []byte(header)):
		after := s.withBlock(before, len(header), s.script(name))
		before = append([]byte("# not executable\n"), before...)
		return newStep(path, before, after, func() error { return replaceHook(path, after) }), nil
	case runs && isShellScript(before):
		offset := bytes.IndexByte(before, '\n') + 1
		if bytes.HasPrefix(before, []byte(header)) {
			offset = len(header)
		}
		after := s.withBlock(before, offset, s.script(name))
		return newStep(path, before, after, write(after)), nil
	}
	aside := asideName(name, isLink)
	if _, err := os.Lstat(filepath.Join(s.hooks, aside)); err == nil {
		return step{}, fmt.Errorf("cannot set %s aside as %s, which exists; remove the one that you no longer need",
			path, aside)
	}
	after := s.withBlock(wrapper(aside), len(header), s.script(name))
	return newStep(path, before, after, func() error {
		if err := copyHook(path, filepath.Join(s.hooks, aside)); err != nil {
			return err
		}
		return replaceHook(path, after)
	}), nil
}

// removal takes the block out, and then the script too if tkg made it and it holds nothing else.
func (s *Setup) removal(name, path string, before []byte) step {
	after := s.withBlock(before, 0, "")
	if string(after) == header {
		after = nil
	}
	for _, isLink := range []bool{false, true} {
		aside := filepath.Join(s.hooks, asideName(name, isLink))
		if _, err := os.Lstat(aside); err == nil && bytes.Equal(after, wrapper(asideName(name, isLink))) {
			after = []byte("# the hook from before tkg's\n")
			return newStep(path, before, after, func() error { return restoreHook(aside, path) })
		}
	}
	return newStep(path, before, after, func() error { return setup.Write(path, after, 0o755) })
}

func isShellScript(text []byte) bool {
	line, _, ended := bytes.Cut(text, []byte("\n"))
	interpreter, named := strings.CutPrefix(string(line), "#!")
	return ended && named && slices.ContainsFunc(strings.Fields(interpreter), func(word string) bool {
		return slices.Contains([]string{"sh", "bash", "dash", "ksh", "zsh"}, filepath.Base(word))
	})
}

// linksAside is the folder for symlinks that are set aside. Hook managers link every hook to one
// program, which tells them apart by the link's name, so that must not change.
const linksAside = "before-tkg"

func asideName(name string, isLink bool) string {
	if isLink {
		return linksAside + "/" + name
	}
	return name + ".before-tkg"
}

func wrapper(aside string) []byte {
	return fmt.Appendf(nil, "%sbefore=$(dirname \"$0\")/%s\n[ ! -x \"$before\" ] || exec \"$before\" \"$@\"\n",
		header, aside)
}

// copyHook gives a hook a second name, so that it is never without one that git runs.
func copyHook(from, to string) error {
	target, err := os.Readlink(from)
	if err != nil {
		return os.Link(from, to)
	}
	if !filepath.IsAbs(target) {
		target = "../" + target
	}
	if err := os.MkdirAll(filepath.Dir(to), 0o755); err != nil {
		return err
	}
	return os.Symlink(target, to)
}

func replaceHook(path string, script []byte) error {
	if err := setup.Write(path, script, 0o755); err != nil {
		return err
	}
	return os.Chmod(path, 0o755) // the hook that was there may have been switched off
}

func restoreHook(aside, path string) error {
	target, err := os.Readlink(aside)
	if err != nil {
		return os.Rename(aside, path)
	}
	if err := renameio.Symlink(strings.TrimPrefix(target, "../"), path); err != nil {
		return err
	}
	err = os.Remove(aside)
	_ = os.Remove(filepath.Dir(aside)) // fails while it holds other hooks
	return err
}
