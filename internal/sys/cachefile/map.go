package cachefile

import (
	"os"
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

// Map is Load for a cache that may be large while its reader is short-lived. It maps the file, which
// is safe because Save replaces files and never changes one.
func Map(path, format string) (*Decoder, bool) {
	info, err := os.Stat(path)
	if err != nil || info.Size() < worthMapping || mappings.Load() >= mostMappings {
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
