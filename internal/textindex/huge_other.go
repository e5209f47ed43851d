//go:build !linux

package textindex

func makeLarge[T byte | uint64 | spelling](n int) []T { return make([]T, n) }
