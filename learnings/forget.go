package learnings

import (
	"path/filepath"
	"slices"

	"github.com/terraphim/tkg/internal/sys/safefile"
)

// A forgotten learning leaves a file that is named by its id and holds only the time. It hides the copies
// on other branches, and tells a wiki to withdraw the page. One that was published leaves it in git too.
const (
	forgottenHere   = ".forgotten"
	forgottenShared = sharedFolder + "/forgotten"
)

func (r *root) forgottenFolders() []place {
	return []place{{r.home, forgottenHere}, {r.checkout, forgottenShared}}
}

func (r *root) hasForgotten(id string) bool {
	isMarked := func(folder place) bool { return safefile.Exists(filepath.Join(folder.path(), id)) }
	return slices.ContainsFunc(r.forgottenFolders(), isMarked)
}
