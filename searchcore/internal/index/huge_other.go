//go:build !linux

package index

func makeLarge[T byte | uint64 | spelling](n int) []T { return make([]T, n) }
