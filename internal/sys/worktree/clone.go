package worktree

import (
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/terraphim/tkg/internal/sys/project"
	"github.com/terraphim/tkg/internal/sys/safefile"
)

// Clone is one copy of a repository, as seen from one of its work trees.
type Clone struct {
	// Top is the top of that work tree.
	Top string
	// Common is git's own folder, which all the work trees share.
	Common string
}

// FindClone returns the clone around the absolute path dir, without running git.
func FindClone(dir string) (Clone, bool) {
	top, inGit := Top(dir)
	if !inGit {
		return Clone{}, false
	}
	common := GitDir(top)
	if link := readLine(filepath.Join(common, "commondir")); link != "" {
		common = filepath.Clean(project.UserPath(common, link))
	}
	// A .git file that came in an archive could name any folder.
	return Clone{Top: top, Common: common}, safefile.Exists(filepath.Join(common, "HEAD"))
}

func readLine(path string) string {
	data, _ := safefile.Read(path, 1<<16)
	return strings.TrimSpace(string(data))
}

// Home is tkg's folder in the clone. It outlives any work tree, branch or `git clean`.
func (c Clone) Home() string { return filepath.Join(c.Common, "tkg") }

// Within returns the path of dir from the work tree's top, which is the same in every work tree.
func (c Clone) Within(dir string) string {
	rel, _ := filepath.Rel(c.Top, dir) // both are absolute
	return filepath.ToSlash(rel)
}

// Key names the folder dir of the clone in the user's own records, whatever the work tree and wherever
// the clone is moved. It is empty until Register has been called.
func (c Clone) Key(dir string) string {
	id := readLine(filepath.Join(c.Home(), "id"))
	if id == "" {
		return ""
	}
	return fmt.Sprintf("%x", sha256.Sum256([]byte("clone\x00"+id+"\x00"+c.Within(dir))))
}

// Register gives the clone an id, if it has none. The id is random, so no download can come with
// that of a clone which the user trusts.
func (c Clone) Register() error {
	path := filepath.Join(c.Home(), "id")
	if readLine(path) != "" {
		return nil
	}
	if _, err := safefile.Inside(c.Common, c.Home()); err != nil {
		return err
	}
	unlock, err := safefile.Lock(path+".lock", time.Minute)
	if err != nil {
		return err
	}
	defer unlock()
	if readLine(path) == "" {
		_, err = safefile.Write(path, []byte(rand.Text()+"\n"), 0o644)
	}
	return err
}

// OtherWorktrees returns the top of each of the clone's other work trees.
func (c Clone) OtherWorktrees() []string {
	var others []string
	if filepath.Base(c.Common) == ".git" {
		others = append(others, filepath.Dir(c.Common))
	}
	linked := filepath.Join(c.Common, "worktrees")
	entries, _ := os.ReadDir(linked)
	for _, entry := range entries {
		dir := filepath.Join(linked, entry.Name())
		if dotGit := readLine(filepath.Join(dir, "gitdir")); dotGit != "" {
			others = append(others, filepath.Dir(project.UserPath(dir, dotGit)))
		}
	}
	// A copy of a clone still lists the work trees of the original.
	return slices.DeleteFunc(others, func(top string) bool {
		if sameFile(top, c.Top) {
			return true
		}
		other, found := FindClone(top)
		return !found || other.Top != top || !other.Is(c)
	})
}

// Is reports whether both are the same clone, seen from any work tree.
func (c Clone) Is(other Clone) bool { return sameFile(c.Common, other.Common) }

func sameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}
