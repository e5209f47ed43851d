package trust

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/terraphim/tkg/internal/sys/project"
	"github.com/terraphim/tkg/internal/sys/safefile"
	"github.com/terraphim/tkg/internal/sys/worktree"
)

const (
	maxRecordSize = 16 << 20
	maxVersions   = 32
)

// record is the stored form, one JSON file a project.
type record struct {
	version
	// Earlier are what the user trusted in the clone's other work trees, the latest first.
	Earlier []version `json:"earlier,omitempty"`
}

// version is the files that the user trusted in one work tree, which then lay at Root.
type version struct {
	Root string `json:"root"`
	// Tree is git's name for a linked work tree, and is empty for the main one.
	Tree    string            `json:"worktree,omitempty"`
	Own     bool              `json:"own,omitempty"`
	Extra   []string          `json:"extra,omitempty"`
	Digests map[string]string `json:"sha256"`
}

func (v version) state() State {
	if v.Own {
		return Own
	}
	return Trusted
}

func (v version) status(root string, state State) Status {
	return Status{Root: root, State: state, Files: differences(v.Digests, nil), Extra: v.Extra}
}

// location is a project and where its record is.
type location struct {
	// root has no symlinks.
	root, tree string
	clone      worktree.Clone
	inClone    bool
}

func locate(root string) (p location, err error) {
	if !filepath.IsAbs(root) {
		return p, fmt.Errorf("%q is not the absolute path of a project", root)
	}
	p.root, err = filepath.EvalSymlinks(root)
	if err == nil {
		p.clone, p.inClone = worktree.FindClone(p.root)
	}
	if p.inClone && worktree.GitDir(p.clone.Top) != p.clone.Common {
		p.tree = filepath.Base(worktree.GitDir(p.clone.Top))
	}
	return p, err
}

func recordPath(key string) string {
	return filepath.Join(project.UserStateDir(), "trust", key+".json")
}

// clonePath is empty outside git, and until the clone has an id.
func (p location) clonePath() string {
	if !p.inClone {
		return ""
	}
	if key := p.clone.Key(p.root); key != "" {
		return recordPath(key)
	}
	return ""
}

// folderPaths are the records that go by a folder's path: outside git, and from tkg's first release.
func (p location) folderPaths() (paths []string) {
	roots := []string{p.root}
	if p.inClone {
		for _, top := range p.clone.OtherWorktrees() {
			roots = append(roots, filepath.Join(top, p.clone.Within(p.root)))
		}
	}
	for _, root := range roots {
		paths = append(paths, recordPath(fmt.Sprintf("%x", sha256.Sum256([]byte(root)))))
	}
	return paths
}

// read returns what the user has trusted, the latest first. It moves a folder's record to its clone.
func (p location) read() ([]version, error) {
	versions, err := readRecord(p.clonePath())
	if err != nil || len(versions) > 0 {
		return versions, err
	}
	for _, path := range p.folderPaths() {
		ofFolder, err := readRecord(path)
		if err != nil {
			return nil, err
		}
		versions = append(versions, ofFolder...)
	}
	if !p.inClone {
		return versions, nil
	}
	if len(versions) == 0 {
		return readRecord(p.clonePath()) // another process may just have moved it
	}
	for i, v := range versions {
		was, _ := locate(v.Root) // one that is gone counts as the main work tree
		versions[i].Tree = was.tree
	}
	_ = p.write(versions) // where that fails, the old record goes on serving
	return versions, nil
}

func readRecord(path string) ([]version, error) {
	data, err := safefile.Read(path, maxRecordSize)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	var saved record
	if err == nil {
		err = json.Unmarshal(data, &saved)
	}
	if err != nil {
		return nil, fmt.Errorf("the trust record %s is unreadable (%w); `tkg trust` writes it anew", path, err)
	}
	return append([]version{saved.version}, saved.Earlier...), nil
}

// write replaces all of the project's records. With no versions it only removes them.
func (p location) write(versions []version) error {
	if p.inClone && len(versions) > 0 {
		if err := p.clone.Register(); err != nil {
			return err
		}
	}
	paths := p.folderPaths()
	if path := p.clonePath(); path != "" {
		paths = slices.Insert(paths, 0, path)
	}
	if len(versions) > 0 {
		saved := record{versions[0], versions[1:min(len(versions), maxVersions)]}
		data, _ := json.MarshalIndent(saved, "", "  ") // strings always encode
		if _, err := safefile.Write(paths[0], append(data, '\n'), 0o600); err != nil {
			return err
		}
		paths = paths[1:]
	}
	for _, path := range paths {
		if err := os.Remove(path); err != nil && !safefile.IsAbsent(err) {
			return err
		}
	}
	return nil
}

// A keeper says whether an earlier version stays trusted beside a new one.
type keeper func(p location, earlier version) bool

// keepAll is for the user's own edit, which the clone's other work trees and branches do not have yet.
func keepAll(p location, _ version) bool { return p.inClone }

func keepOtherWorktrees(p location, earlier version) bool { return earlier.Tree != p.tree }

func save(root string, own bool, extra []string, keep keeper) (Status, error) {
	p, err := locate(root)
	if err != nil {
		return Status{}, err
	}
	saved := version{Root: p.root, Tree: p.tree, Own: own}
	for _, name := range extra {
		rel, err := relative(p.root, name)
		if err != nil {
			return Status{}, err
		}
		saved.Extra = append(saved.Extra, rel)
	}
	slices.Sort(saved.Extra)
	saved.Extra = slices.Compact(saved.Extra)
	saved.Digests, err = digests(p.root, saved.Extra)
	if err != nil {
		return Status{}, err
	}
	earlier, _ := p.read() // an unreadable record is written anew
	earlier = slices.DeleteFunc(earlier, func(v version) bool { return !keep(p, v) })
	if own && len(saved.Digests) == 0 { // the user has taken back all that they made
		earlier = slices.DeleteFunc(earlier, func(v version) bool { return v.Own && v.Tree == p.tree })
		return Status{Root: p.root, State: Untrusted}, p.write(earlier)
	}
	return saved.status(p.root, saved.state()), p.write(slices.Insert(earlier, 0, saved))
}
