package cachefile

import (
	"sync"
	"sync/atomic"

	"github.com/edsrzf/mmap-go"

	"github.com/terraphim/tkg/internal/sys/safefile"
	"github.com/terraphim/tkg/internal/sys/stamp"
)

const (
	worthMapping = 256 << 10
	// A mapping is never released, since decoded strings point into it, so a process gets only a few.
	mostMappings = 4
)

var mappings atomic.Int32

// opened holds, by path, the caches that were last read, so that a server checks each only once.
var opened = struct {
	sync.Mutex
	byPath map[string]openCache
}{byPath: map[string]openCache{}}

type openCache struct {
	stamp  stamp.Stamp
	format string
	start  Decoder
}

// Map is Load for a cache that may be large, or read often. It maps a large file, which is safe because
// Save replaces files and never changes one. What it returns must not be changed.
func Map(path, format string) (*Decoder, bool) {
	info := stamp.Of(path)
	opened.Lock()
	defer opened.Unlock()
	if last := opened.byPath[path]; last.format == format && last.stamp.Same(info.Stamp) {
		return &last.start, true
	}
	d, ok := mapOrLoad(path, format, info)
	if ok {
		opened.byPath[path] = openCache{info.Stamp, format, *d}
	}
	return d, ok
}

func mapOrLoad(path, format string, info stamp.Info) (*Decoder, bool) {
	if info.Size < worthMapping || mappings.Load() >= mostMappings {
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
