package words

import "unsafe"

// View reads bytes as a string without copying them. They must not change while it is in use.
func View(data []byte) string { return unsafe.String(unsafe.SliceData(data), len(data)) }
