package index

import (
	"unsafe"

	"golang.org/x/sys/unix"
)

// makeLarge is make for megabytes that will be filled soon. Asking for huge pages spares a fault for
// every 4 KiB, and most of the TLB misses of a hash table.
func makeLarge[T byte | uint64 | spelling](n int) []T {
	list := make([]T, n)
	if size := n * int(unsafe.Sizeof(list[0])); size >= 2<<20 {
		_ = unix.Madvise(unsafe.Slice((*byte)(unsafe.Pointer(&list[0])), size), unix.MADV_HUGEPAGE)
	}
	return list
}
