package words

import "github.com/terraphim/tkg/internal/sys/nocopy"

// View is nocopy.String.
func View(data []byte) string { return nocopy.String(data) }
