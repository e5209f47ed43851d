package guard

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/terraphim/tkg/internal/code/lang"
	"github.com/terraphim/tkg/internal/sys/safefile"
	"github.com/terraphim/tkg/internal/sys/worktree"
)

// maxPreciousLooks is how many names in a folder are looked at for data or secrets.
const maxPreciousLooks = 2000

// matching returns what is there of a path or glob.
func matching(glob string) []string {
	if !hasGlob(glob) || safefile.Exists(glob) {
		return []string{glob}
	}
	matches, _ := filepath.Glob(glob) // a malformed glob matches nothing
	return matches
}

// holdsPrecious looks at the names of a path and of what lies in it, nearest first. Being ignored by
// git does not make a database or a key disposable.
func (p *places) holdsPrecious(glob, rel string) bool {
	queue := matching(glob)
	for i := 0; i < min(len(queue), maxPreciousLooks); i++ {
		name := filepath.Base(queue[i])
		if matchesAny(p.lists.Precious, name) {
			return true
		}
		if info, err := os.Lstat(queue[i]); err == nil && info.IsDir() && !matchesAny(p.lists.Build, name) {
			entries, _ := os.ReadDir(queue[i])
			for _, entry := range entries {
				queue = append(queue, filepath.Join(queue[i], entry.Name()))
			}
		}
	}
	return anyComponent(p.lists.Precious, rel)
}

// weighPrecious finds a file that holds secrets or data, by its name or perhaps by its folder's,
// and that git could not bring back.
func (p *places) weighPrecious(whole string, byFolder, remote bool) weight {
	if remote || isUnknown(whole) || len(whole) > maxPath {
		return weight{}
	}
	for _, path := range matching(whole) {
		if info, err := os.Lstat(path); err != nil || !info.Mode().IsRegular() || info.Size() == 0 {
			continue
		}
		p.locate()
		if s := p.spot(path, "/", false); s.temp() == "" && p.isPrecious(s, byFolder) {
			return weight{Ask, display(filepath.Base(path)) + " looks like secrets or data, and git has no copy of it"}
		}
	}
	return weight{}
}

func (p *places) isPrecious(s spot, byFolder bool) bool {
	name := filepath.Base(s.path)
	rel, inProject := name, safefile.Within(s.project, s.path)
	if inProject {
		rel, _ = filepath.Rel(s.project, s.path) // both are absolute
	}
	named := matchesAny(p.lists.Precious, name)
	if anyComponent(p.lists.Build, rel) || strings.Contains(s.path, "/.git/") {
		return false
	}
	if !named && (!byFolder || !anyComponent(p.lists.Precious, rel)) {
		return false
	}
	// A file such as backup.py is source, unless git has been told to ignore it.
	certain := named && lang.LanguageOf(name).Class != lang.Code
	top, inGit := worktree.Top(filepath.Dir(s.path))
	if !inGit {
		return certain
	}
	files, err := p.git.list(top, s.path, true, true)
	return err != nil || len(files.tracked) == 0 && (certain || len(files.untracked) == 0)
}
