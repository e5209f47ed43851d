package resident

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/terraphim/tkg/internal/sys/project"
	"github.com/terraphim/tkg/kgbuild"
	"github.com/terraphim/tkg/thesaurus"
)

// graphCache keeps a project's vocabulary until an event touches its files, which spares each query
// a stat of every concept. It has a queue of its own, since git may ignore the graph's folder.
type graphCache struct {
	queue *eventQueue
	// key is what was last asked for, and graphDir that graph's folder from the top of the file system.
	key      graphKey
	graphDir string
	rootInfo os.FileInfo
	// followed says that events tell of every input, so that vocabulary and err hold until one comes.
	followed   bool
	vocabulary *thesaurus.Thesaurus
	err        error
	changes    int
}

type graphKey struct{ root, role string }

func newGraphCache() *graphCache {
	queue, _ := newEventQueue("/") // with none, nothing is kept
	return &graphCache{queue: queue}
}

func (g *graphCache) close() {
	if g.queue != nil {
		g.queue.close()
	}
}

// get is kgbuild.Vocabulary for a selection whose Dir is absolute and has no symlinks.
func (g *graphCache) get(selection kgbuild.Selection) (*thesaurus.Thesaurus, error) {
	root, inProject := project.Find(selection.Dir)
	if g.queue == nil || !inProject || selection.Thesaurus != "" || selection.RoleConfig != "" {
		return kgbuild.Vocabulary(selection)
	}
	g.collect()
	rootInfo, _ := os.Stat(root) // no event tells that a folder above was replaced
	if key := (graphKey{root, selection.Role}); key != g.key || !os.SameFile(rootInfo, g.rootInfo) {
		g.key, g.rootInfo, g.followed = key, rootInfo, g.follow(key)
	} else if g.followed {
		return g.vocabulary, g.err
	}
	g.vocabulary, g.err = kgbuild.Vocabulary(selection)
	return g.vocabulary, g.err
}

// collect forgets the vocabulary if one of its inputs has changed.
func (g *graphCache) collect() {
	if g.queue == nil {
		return
	}
	settings, stale := path.Join(fromTop(g.key.root), project.DirName), false
	g.queue.drain(func(e event) {
		stale = stale || e.kind == overflowed || related(e.path, settings) || related(e.path, g.graphDir)
	})
	if stale {
		g.key = graphKey{}
		g.changes++
	}
}

// related reports whether one of two paths is, or holds, the other.
func related(a, b string) bool {
	return strings.HasPrefix(a+"/", b+"/") || strings.HasPrefix(b+"/", a+"/")
}

func fromTop(absolute string) string { return path.Clean(strings.TrimPrefix(absolute, "/")) }

// follow watches what a vocabulary is made from, and reports whether events will tell of all of it.
func (g *graphCache) follow(key graphKey) bool {
	g.queue.unwatch(func(string) bool { return true })
	settings := filepath.Join(key.root, project.DirName)
	if !g.watch(key.root) || !g.watchFolder(settings, false) {
		return false
	}
	graph, err := kgbuild.Locate(key.root, key.role)
	if err != nil {
		return false
	}
	folder := graph.Abs(graph.Dir)
	g.graphDir = fromTop(folder)
	for above := filepath.Dir(folder); len(above) > len(key.root); above = filepath.Dir(above) {
		if !g.watch(above) {
			return false
		}
	}
	return g.watchFolder(folder, true)
}

func (g *graphCache) watch(dir string) bool {
	added, _ := g.queue.watch(fromTop(dir))
	return added
}

// watchFolder fails on a symlink, whose target could change unseen.
func (g *graphCache) watchFolder(dir string, deep bool) bool {
	if !g.watch(dir) {
		return false
	}
	entries, err := os.ReadDir(dir)
	for _, entry := range entries {
		if entry.Type()&fs.ModeSymlink != 0 || deep && entry.IsDir() && !g.watchFolder(filepath.Join(dir, entry.Name()), true) {
			return false
		}
	}
	return err == nil
}
