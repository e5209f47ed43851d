package symbols

// #include <stdlib.h>
// void ts_set_allocator(void *(*)(size_t), void *(*)(size_t, size_t), void *(*)(void *, size_t), void (*)(void *));
// void *tkgWrittenCalloc(size_t, size_t);
import "C"

import "unsafe"

func init() { C.ts_set_allocator(nil, (*[0]byte)(C.tkgWrittenCalloc), nil, nil) }

// tkgWrittenCalloc is tree-sitter's calloc. The usual one leaves fresh pages untouched, and compiling
// a query reads megabytes of them before writing: each then faults twice, interrupting the other cores.
// A small project is first mined in a quarter less time for it.
//
//export tkgWrittenCalloc
func tkgWrittenCalloc(count, size C.size_t) unsafe.Pointer {
	memory := C.malloc(count * size) // cgo's malloc never returns nil
	clear(unsafe.Slice((*byte)(memory), count*size))
	return memory
}
