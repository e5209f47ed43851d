package githooks

import (
	"bytes"
	"path/filepath"

	"github.com/terraphim/tkg/internal/setup"
	"github.com/terraphim/tkg/internal/sys/safefile"
)

// husky 9 points core.hooksPath at a folder named _, writes it anew on each `npm install`, and has its
// hooks run the scripts of the same names in the folder above.

// huskyDir returns the folder of husky's scripts, or "". active says that git already runs them.
func (s *Setup) huskyDir() (dir string, active bool) {
	parent := filepath.Dir(s.hooks)
	isHuskys := filepath.Base(parent) == ".husky" || safefile.Exists(filepath.Join(s.hooks, "h"))
	if filepath.Base(s.hooks) == "_" && isHuskys {
		return parent, true
	}
	if dir := filepath.Join(s.top, ".husky"); dir != s.hooks && safefile.Exists(dir) {
		return dir, false
	}
	return "", false
}

// huskyEdit puts the block at the top of one of husky's scripts, which need no #! line and no mode.
func (s *Setup) huskyEdit(dir string, h hook, install bool) (step, error) {
	path := filepath.Join(dir, h.name)
	before, err := s.readTracked(path)
	if err != nil {
		return step{}, err
	}
	offset, body := 0, ""
	if bytes.HasPrefix(before, []byte("#!")) {
		offset = bytes.IndexByte(before, '\n') + 1
	}
	if install {
		body = s.script(h)
	}
	return fileStep(path, before, s.withBlock(before, offset, body)), nil
}

// readTracked reads a file that the repository provides, and so could have made a symlink to anywhere.
func (s *Setup) readTracked(path string) ([]byte, error) {
	if _, err := safefile.Inside(s.top, path); err != nil {
		return nil, err
	}
	return setup.Read(path)
}
