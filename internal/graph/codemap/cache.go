package codemap

import (
	"fmt"
	"path/filepath"

	"github.com/zeebo/xxh3"

	"github.com/terraphim/tkg/internal/code/symbols"
	"github.com/terraphim/tkg/internal/sys/cachefile"
	"github.com/terraphim/tkg/internal/sys/project"
)

// cacheRevision goes up whenever what is cached, or how a map follows from it, changes.
const cacheRevision = "codemap 6 "

// cache is two files for each graph: the finished map, which is all that is read while nothing changes,
// and the facts that it came from.
type cache struct {
	path, format string
	graph        uint64
}

func cacheOf(source Source) cache {
	name := fmt.Sprintf("map-%016x", xxh3.HashString(source.id))
	return cache{filepath.Join(project.CacheDir(source.root), name), cacheRevision + symbols.Version(), source.version}
}

// loadMap returns this graph's last map, and the fingerprint of the files then. That is 0 if there is none.
func (c cache) loadMap() (*Map, uint64) {
	in, found := cachefile.Load(c.path, c.format)
	if !found || in.Uint64() != c.graph {
		return nil, 0
	}
	fingerprint := in.Uint64()
	m := &Map{}
	codec{in: in}.wholeMap(m)
	return m, fingerprint
}

// loadFacts returns the last facts, which may be of another version of the graph, or none.
func (c cache) loadFacts() (f facts) {
	if in, found := cachefile.Map(c.path+"-facts", c.format); found {
		codec{in: in}.facts(&f)
	}
	return f
}

func (c cache) saveMap(m *Map, fingerprint uint64) {
	var out cachefile.Encoder
	out.Uint64(c.graph)
	out.Uint64(fingerprint)
	codec{out: &out}.wholeMap(m)
	cachefile.Save(c.path, c.format, &out)
}

func (c cache) saveFacts(f facts) {
	const bytesPerItem = 128
	size := (len(f.readings) + len(f.definitions)) * bytesPerItem
	for _, r := range f.readings {
		size += len(r.notes) + len(r.contribution)
	}
	out := cachefile.Encoder{Bytes: make([]byte, 0, size)}
	codec{out: &out}.facts(&f)
	cachefile.Save(c.path+"-facts", c.format, &out)
}
