package discard

import (
	"archive/tar"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/terraphim/tkg/internal/sys/safefile"
	"github.com/terraphim/tkg/internal/sys/worktree"
)

// Restored says what Restore did.
type Restored struct {
	Files []string `json:"files"`
	// Refs are the branches that were made, and refs/stash for each stash that was put back.
	Refs []string `json:"refs"`
	// Replaced is the id of a new copy, which holds the files that were in the way. It may be empty.
	Replaced string `json:"replaced,omitempty"`
}

// Restore puts back what a copy holds, or only its files at or under the absolute paths in only.
func (s Store) Restore(id string, only []string) (Restored, error) {
	done := Restored{Files: []string{}, Refs: []string{}}
	path, err := s.find(id)
	if err != nil {
		return done, err
	}
	about, members, err := readCopy(path, true)
	if err != nil {
		return done, err
	}
	members, err = choose(members, only)
	if err != nil {
		return done, err
	}
	done.Replaced, err = s.saveReplaced(about, members)
	if err != nil {
		return done, fmt.Errorf("nothing was restored, since the files in the way cannot be kept: %w", err)
	}
	for _, m := range members {
		err = errors.Join(err, done.put(about, m))
	}
	return done, err
}

func choose(members []member, only []string) (chosen []member, err error) {
	if len(only) == 0 {
		return members, nil
	}
	for _, path := range only {
		path = filepath.Join(safefile.Resolve(filepath.Dir(path)), filepath.Base(path))
		isElsewhere := func(m member) bool { return !safefile.Within(filesPrefix+path, m.Name) }
		found := slices.DeleteFunc(slices.Clone(members), isElsewhere)
		if len(found) == 0 {
			return nil, fmt.Errorf("the copy does not hold %s", path)
		}
		chosen = append(chosen, found...)
	}
	return chosen, nil
}

// saveReplaced keeps the files that restoring would change, so that it can be undone in turn.
func (s Store) saveReplaced(about Copy, members []member) (id string, err error) {
	var replaced contents
	for _, m := range members {
		path, isFile := strings.CutPrefix(m.Name, filesPrefix)
		info, statErr := os.Lstat(path)
		if !isFile || statErr != nil || info.IsDir() {
			continue
		}
		data, err := safefile.Read(path, m.Size)
		if err == nil && info.Mode().IsRegular() && m.Typeflag == tar.TypeReg && bytes.Equal(data, m.data) {
			continue
		}
		if err := replaced.addFile(path, info); err != nil {
			return "", err
		}
	}
	return s.save(&replaced, Copy{Command: "tkg restore " + about.ID, Dir: about.Dir})
}

func (done *Restored) put(about Copy, m member) error {
	if path, isStaged := strings.CutPrefix(m.Name, stagedPrefix); isStaged {
		return stage(path, m.data)
	}
	if path, isFile := strings.CutPrefix(m.Name, filesPrefix); isFile {
		err := putFile(path, m)
		if err == nil && m.Typeflag != tar.TypeDir {
			done.Files = append(done.Files, path)
		}
		return err
	}
	index, err := strconv.Atoi(strings.TrimPrefix(m.Name, commitsPrefix))
	if err != nil || index < 0 || index >= len(about.Commits) {
		return nil //nolint:nilerr // the manifest
	}
	ref, err := putCommits(about.Commits[index], about.ID, m.data)
	if err == nil {
		done.Refs = append(done.Refs, ref)
	}
	return err
}

func putFile(path string, m member) error {
	perm := m.FileInfo().Mode().Perm()
	// A symlink or a file in the way is in the new copy. Writing must not follow it.
	info, err := os.Lstat(path)
	if err == nil && !info.IsDir() && (!info.Mode().IsRegular() || m.Typeflag != tar.TypeReg) {
		if err := os.Remove(path); err != nil {
			return err
		}
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	switch m.Typeflag {
	case tar.TypeDir:
		return os.MkdirAll(path, perm|0o700)
	case tar.TypeSymlink:
		return os.Symlink(m.Linkname, path)
	}
	if safefile.Exists(path) {
		_, err = safefile.Write(path, m.data, perm)
	} else {
		err = os.WriteFile(path, m.data, perm) // the copy stays, so a new file need not wait for the disk
	}
	return cmp.Or(err, os.Chmod(path, perm))
}

func stage(path string, data []byte) error {
	top, prefix, err := worktree.Prefix(path)
	if err != nil {
		return err
	}
	index, err := worktree.ReadIndex(top)
	if err != nil {
		return err
	}
	return index.Stage(map[string][]byte{strings.TrimSuffix(prefix, "/"): data}, nil)
}

// putCommits brings commits back, under their branch's name if that is free. It moves no branch.
func putCommits(c Commits, id string, pack []byte) (ref string, err error) {
	if _, err := worktree.Git(c.Repository, pack, "unpack-objects", "-q"); err != nil {
		return "", err
	}
	if c.Ref == stashRef {
		_, err = worktree.Git(c.Repository, nil, "stash", "store", "-m", "restored from "+id, c.Tip)
		return stashRef, err
	}
	names := []string{fmt.Sprintf("refs/heads/restored-%.8s", c.Tip)}
	if c.Ref != "HEAD" {
		names = []string{c.Ref, names[0]}
	}
	for _, ref = range names {
		now, _ := worktree.Git(c.Repository, nil, "rev-parse", "--quiet", "--verify", ref) // empty if it is free
		if strings.TrimSpace(string(now)) == c.Tip {
			return ref, nil
		}
		_, err = worktree.Git(c.Repository, nil, "update-ref", ref, c.Tip, "")
		if err == nil {
			break
		}
	}
	return ref, err
}
