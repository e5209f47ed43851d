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
	"github.com/terraphim/tkg/internal/sys/safefile"
)

const (
	madeByTkg = "# Made by `tkg install-hook --agent git`; --uninstall undoes it.\n"
	// header starts a hook that tkg made, and so may remove.
	header = "#!/bin/sh\n" + madeByTkg
)

// hookEdits puts the block at the top of a shell script, which then still knows its own name and
// folder. Any other hook is set aside and called from a new script.
func (s *Setup) hookEdits(h hook, install bool) ([]step, error) {
	path := filepath.Join(s.hooks, h.name)
	// `pre-commit install` renames the hook that it finds, and goes on running it.
	if legacy, _ := setup.Read(path + ".legacy"); bytes.Contains(legacy, []byte(blockStart)) {
		edit, err := s.hookEdit(h, path+".legacy", install)
		if install || err != nil {
			return []step{edit}, err
		}
		own, err := s.hookEdit(h, path, false)
		return []step{edit, own}, err
	}
	edit, err := s.hookEdit(h, path, install)
	return []step{edit}, err
}

func (s *Setup) hookEdit(h hook, path string, install bool) (step, error) {
	info, err := os.Lstat(path)
	exists, isLink := err == nil, err == nil && info.Mode()&fs.ModeSymlink != 0
	var before []byte
	if isLink {
		before = []byte("# a symlink\n")
	} else if before, err = setup.Read(path); err != nil {
		return step{}, err
	}
	if !install {
		return s.removal(h.name, path, before), nil
	}
	write := func(after []byte) func() error { return func() error { return setup.Write(path, after, 0o755) } }
	switch runs := exists && info.Mode()&0o100 != 0; {
	case !exists:
		after := s.withBlock([]byte(header), len(header), s.script(h))
		return newStep(path, nil, after, write(after)), nil
	case !runs && bytes.HasPrefix(before, []byte(header)):
		after := s.withBlock(before, len(header), s.script(h))
		before = append([]byte("# not executable\n"), before...)
		return newStep(path, before, after, func() error { return replaceHook(path, after) }), nil
	case runs && isShellScript(before):
		offset := bytes.IndexByte(before, '\n') + 1
		if bytes.HasPrefix(before, []byte(header)) {
			offset = len(header)
		}
		after := s.withBlock(before, offset, s.script(h))
		return newStep(path, before, after, write(after)), nil
	}
	aside := asideName(h.name, isLink)
	isCopied := isCopyOf(path, filepath.Join(s.hooks, aside)) // by a run that was killed
	if !isCopied && safefile.Exists(filepath.Join(s.hooks, aside)) {
		return step{}, fmt.Errorf("cannot set %s aside as %s, which exists; remove the one that you no longer need",
			path, aside)
	}
	after := s.withBlock(wrapper(aside), len(header), s.script(h))
	return newStep(path, before, after, func() error {
		if !isCopied {
			if err := copyHook(path, filepath.Join(s.hooks, aside)); err != nil {
				return err
			}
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
		if isCopyOf(path, aside) { // left by a run that was killed
			return newStep(aside, []byte("# a second name of "+name+"\n"), nil, func() error { return os.Remove(aside) })
		}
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
	target, isLink := targetFromAside(from)
	if !isLink {
		return os.Link(from, to)
	}
	if err := os.MkdirAll(filepath.Dir(to), 0o755); err != nil {
		return err
	}
	return os.Symlink(target, to)
}

// targetFromAside returns what a symlink's copy in linksAside must point to.
func targetFromAside(link string) (target string, isLink bool) {
	target, err := os.Readlink(link)
	if !filepath.IsAbs(target) {
		target = "../" + target
	}
	return target, err == nil
}

// isCopyOf reports whether aside is what copyHook makes of the hook.
func isCopyOf(hook, aside string) bool {
	if want, isLink := targetFromAside(hook); isLink {
		target, _ := os.Readlink(aside)
		return target == want
	}
	original, hookErr := os.Lstat(hook)
	copied, asideErr := os.Lstat(aside)
	return hookErr == nil && asideErr == nil && os.SameFile(original, copied)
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
