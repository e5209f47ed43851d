package anchors

import (
	"encoding/binary"
	"path/filepath"
	"slices"

	"github.com/terraphim/tkg/internal/code/symbols"
	"github.com/terraphim/tkg/internal/sys/cachefile"
	"github.com/terraphim/tkg/internal/sys/project"
)

// table is a cache file that maps hashes to bytes. Its payload is a count and then that many keys,
// each with its value, newest first. Saving drops the oldest.
type table struct {
	path, format string
	values       map[uint64][]byte
	keys         []uint64 // as loaded
	added        []uint64
}

func tablePath(root, name string) string { return filepath.Join(project.CacheDir(root), name) }

// loadTable loads one of a project's tables. It is empty if mining, or what dependsOn stands for, has changed.
func loadTable(root, name, dependsOn string) *table {
	t := &table{path: tablePath(root, name), format: cacheRevision + symbols.Version() + dependsOn}
	in, ok := cachefile.Load(t.path, t.format)
	if ok {
		t.keys = make([]uint64, in.Count())
	}
	t.values = make(map[uint64][]byte, len(t.keys))
	for i := range t.keys {
		t.keys[i] = in.Uint64()
		t.values[t.keys[i]] = in.Blob()
	}
	return t
}

// get finds nothing in a nil table.
func (t *table) get(key uint64) (value []byte, found bool) {
	if t != nil {
		value, found = t.values[key]
	}
	return value, found
}

// put ignores a nil table and the key 0, which stands for a version that is not known.
func (t *table) put(key uint64, value []byte) {
	if _, found := t.get(key); t != nil && key != 0 && !found {
		t.values[key], t.added = value, append(t.added, key)
	}
}

// save keeps enough for a project of that many files to switch between branches.
func (t *table) save(files int) {
	if t == nil || len(t.added) == 0 {
		return
	}
	keys := slices.Concat(t.added, t.keys)
	keys = keys[:min(len(keys), 2*files+1000)]
	const bytesPerKey = 8 + binary.MaxVarintLen32
	size := bytesPerKey * (1 + len(keys))
	for _, value := range t.values {
		size += len(value)
	}
	out := cachefile.Encoder{Bytes: make([]byte, 0, size)}
	out.Int(len(keys))
	for _, key := range keys {
		out.Uint64(key)
		out.Blob(t.values[key])
	}
	cachefile.Save(t.path, t.format, &out)
}
