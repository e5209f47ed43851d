package searchcore

import (
	"encoding/binary"
	"math/rand/v2"
	"path/filepath"
	"strconv"

	"github.com/zeebo/xxh3"

	"github.com/terraphim/tkg/internal/sys/stamp"
)

// Version returns a text that stands for the files under the absolute path dir, as of the last refresh,
// for callers that cache what they make of them. It is empty if the engine does not see them all.
func (e *Engine) Version(dir string) string {
	inside, err := filepath.Rel(e.tree.Root, dir)
	if err != nil || !filepath.IsLocal(inside) || !e.tree.covers(filepath.ToSlash(inside)) {
		return ""
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.version == "" {
		e.version = strconv.FormatUint(e.hashFiles(), 16)
	}
	return e.version
}

func (e *Engine) hashFiles() uint64 {
	hashes := make([]byte, 0, 8*len(e.index.Files))
	for _, file := range e.index.Files {
		if file.Stamp == stamp.Unsure {
			return rand.Uint64()
		}
		hashes = binary.LittleEndian.AppendUint64(hashes, xxh3.HashStringSeed(file.Path, uint64(file.Stamp)))
	}
	return xxh3.Hash(hashes)
}
