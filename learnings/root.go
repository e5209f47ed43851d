package learnings

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/terraphim/tkg/internal/sys/safefile"
	"github.com/terraphim/tkg/internal/sys/worktree"
)

// root is one store folder. Names within it are slash-separated.
//
// In git, a project's store is two roots. Its home lies in git's own folder, and has the full text of
// all that was recorded on this machine. Its checkout is .terraphim/learnings in one work tree, and has
// the published learnings and whatever Terraphim left. Any other root is both at once.
type root struct {
	dir string
	// project is the top of the project or repository whose own store this is.
	project string
	// clone is set for a home and its checkout.
	clone          *worktree.Clone
	home, checkout *root
	global         bool
	// crossesRepositories marks a store to which any repository could once add: see Store.confinedTo.
	crossesRepositories bool
}

func newRoot(dir, project string) *root {
	r := &root{dir: dir, project: project}
	r.home, r.checkout = r, r
	return r
}

// folders returns the home, and the checkout if that is another folder.
func (r *root) folders() []*root { return unite(nil, r.home, r.checkout) }

// sharedFolder holds the learnings that git sees.
const sharedFolder = "shared"

const lockFile = ".lock"

// ignoreRules never change, and ignore their own file, so they cause no diff and no conflict.
const ignoreRules = `# Written by tkg, and yours to edit. git sees only shared/, where a learning moves on reaching L2.
/.gitignore*
/..gitignore*
/.lock
/learning-*.md
/correction-*.md
/*/*.md
!/shared/*.md
.*.md?*
/shared/uses/*/.*
`

var errSymlink = errors.New("is a symlink, which tkg does not follow here; replace it with its target")

func (r *root) path(name string) string { return filepath.Join(r.dir, filepath.FromSlash(name)) }

func (r *root) fault(name string, err error) Fault {
	if fault, ok := errors.AsType[Fault](err); ok {
		return fault
	}
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathError.Err
	}
	return Fault{Path: r.path(name), Problem: err.Error()}
}

func (r *root) exists() bool { return safefile.Exists(r.home.dir) || safefile.Exists(r.checkout.dir) }

func (r *root) inGit() bool {
	_, inGit := worktree.Top(r.dir)
	return inGit
}

// read follows no symlink, since one in a clone could name any file of the user's.
func (r *root) read(name string) ([]byte, error) {
	path := r.path(name)
	if info, err := os.Lstat(path); err == nil && info.Mode()&fs.ModeSymlink != 0 {
		return nil, errSymlink
	}
	return safefile.Read(path, MaxFileSize)
}

func (r *root) write(name string, data []byte) error {
	path := r.path(name)
	if _, err := safefile.Inside(r.dir, filepath.Dir(path)); err != nil {
		return err
	}
	mode := fs.FileMode(0o644)
	if r.global || r != r.checkout {
		mode = 0o600
	}
	_, err := safefile.Write(path, data, mode)
	return err
}

// lock creates the home if need be, and excludes other writers. Readers take no lock, as every
// write is a rename.
func (r *root) lock(wait time.Duration) (unlock func(), err error) {
	if r.clone != nil {
		err = r.clone.Register()
	}
	if err == nil && (r.clone == nil || safefile.Exists(r.checkout.dir)) {
		err = r.checkout.hideFromGit()
	}
	if err != nil {
		return nil, err
	}
	path, err := safefile.Inside(r.home.dir, r.home.path(lockFile))
	if err != nil {
		return nil, err
	}
	return safefile.Lock(path, wait)
}

// hideFromGit writes the ignore rules if there are none. L2 and L3 learnings that Terraphim left in
// agents' folders stay in git's sight.
func (r *root) hideFromGit() error {
	if _, err := os.Lstat(r.path(".gitignore")); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	rules := ignoreRules
	if r.inGit() {
		for _, d := range newRoot(r.dir, r.project).byKey().Documents {
			level, _ := trustOf(&d)
			if level >= L2 && !isShared(d.Name) && checkID(strings.Replace(d.Name, "/", "_", 1)) == nil {
				rules += "!/" + d.Name + "\n"
			}
		}
	}
	return r.write(".gitignore", []byte(rules))
}

func (r *root) names(folder string) ([]string, error) { return safefile.Names(r.path(folder)) }
