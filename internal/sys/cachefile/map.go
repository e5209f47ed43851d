package cachefile

import (
	"os"
	"sync"
	"sync/atomic"

	"github.com/edsrzf/mmap-go"

	"github.com/terraphim/tkg/internal/sys/safefile"
)

const (
	worthMapping = 256 << 10
	// A mapping is never released, since decoded strings point into it, so a process gets only a few.
	mostMappings = 4
)

var mappings atomic.Int32

// opened holds, by path, the large caches that were last read, so that a server checks each only once.
var opened = struct {
	sync.Mutex
	byPath map[string]openCache
}{byPath: map[string]openCache{}}

type openCache struct {
	info   os.FileInfo
	format string
	start  Decoder
}

// Map is Load for a cache that may be large. It maps the file, which is safe because Save replaces
// files and never changes one. What it returns must not be changed.
func Map(path, format string) (*Decoder, bool) {
	info, err := os.Stat(path)
	if err != nil || info.Size() < worthMapping {
		return Load(path, format)
	}
	opened.Lock()
	defer opened.Unlock()
	last := opened.byPath[path]
	if last.format == format && os.SameFile(last.info, info) && last.info.ModTime().Equal(info.ModTime()) {
		return &last.start, true
	}
	d, ok := mapOrLoad(path, format)
	if ok {
		opened.byPath[path] = openCache{info, format, *d}
	}
	return d, ok
}

func mapOrLoad(path, format string) (*Decoder, bool) {
	if mappings.Load() >= mostMappings {
		return Load(path, format)
	}
	file, err := safefile.Open(path)
	if err != nil {
		return nil, false
	}
	defer file.Close()
	data, err := mmap.Map(file, mmap.RDONLY, 0)
	if err != nil {
		return Load(path, format)
	}
	mappings.Add(1)
	return verified(data, format)
}
