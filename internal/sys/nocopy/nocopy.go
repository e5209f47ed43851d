// Package nocopy holds tkg's one use of package unsafe.
package nocopy

import "unsafe"

// String reads bytes as a string without copying them. They must not change while it is in use.
func String(data []byte) string { return unsafe.String(unsafe.SliceData(data), len(data)) }
