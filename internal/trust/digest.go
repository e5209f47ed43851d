package trust

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/terraphim/tkg/internal/sys/project"
	"github.com/terraphim/tkg/internal/sys/safefile"
)

const (
	maxEntries  = 20_000
	maxDepth    = 16
	maxFileSize = 64 << 20
)

// steers reports whether an entry of .terraphim can change a command or the guard's verdict on it:
// the folder commands, and any file or folder whose name starts with guard.
func steers(name string) bool {
	name = strings.ToLower(name) // macOS opens Commands as commands
	return name == "commands" || strings.HasPrefix(name, "guard")
}

// digests hashes every file that trust in the project covers.
func digests(root string, extra []string) (map[string]string, error) {
	entries, err := os.ReadDir(filepath.Join(root, project.DirName))
	if err != nil && !safefile.IsAbsent(err) {
		return nil, err
	}
	covered := slices.Clone(extra)
	for _, entry := range entries {
		if steers(entry.Name()) {
			covered = append(covered, path.Join(project.DirName, entry.Name()))
		}
	}
	h := hasher{root: root, sums: map[string]string{}}
	for _, name := range covered {
		if err := h.follow(name, 0); err != nil {
			return nil, err
		}
	}
	return h.sums, nil
}

type hasher struct {
	root    string
	sums    map[string]string
	entries int
	buf     []byte
}

// follow adds a path that may be or pass through a symlink.
func (h *hasher) follow(name string, depth int) error {
	target, err := safefile.Inside(h.root, filepath.Join(h.root, name))
	if err != nil {
		return err
	}
	info, err := os.Stat(target)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	return h.add(name, info.Mode().Type(), depth)
}

func (h *hasher) add(name string, kind fs.FileMode, depth int) (err error) {
	h.entries++
	if h.entries > maxEntries || depth > maxDepth {
		return fmt.Errorf("%s: trust covers at most %d files, %d folders deep; remove a symlink loop or some files",
			name, maxEntries, maxDepth)
	}
	switch {
	case kind&fs.ModeSymlink != 0:
		return h.follow(name, depth)
	case kind.IsDir():
		entries, err := os.ReadDir(filepath.Join(h.root, name))
		for _, entry := range entries {
			// What file managers and editors leave behind is never loaded, and must not end the trust.
			if err == nil && !isDebris(entry) {
				err = h.add(path.Join(name, entry.Name()), entry.Type(), depth+1)
			}
		}
		return err
	case kind.IsRegular():
		h.buf, err = safefile.ReadInto(h.buf, filepath.Join(h.root, name), maxFileSize)
		sum := sha256.Sum256(h.buf)
		h.sums[strings.ToValidUTF8(name, hex.EncodeToString([]byte(name)))] = hex.EncodeToString(sum[:])
	}
	return err
}

func isDebris(entry fs.DirEntry) bool {
	name := entry.Name()
	debris := name == ".DS_Store" || strings.HasSuffix(name, "~") || strings.HasSuffix(name, ".swp")
	return debris && entry.Type().IsRegular()
}

// differences lists, in order, the names that the two sets do not hold alike.
func differences(a, b map[string]string) []string {
	var names []string
	for name, sum := range a {
		if b[name] != sum {
			names = append(names, name)
		}
	}
	for name := range b {
		if _, known := a[name]; !known {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}
