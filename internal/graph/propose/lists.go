package propose

type set[T comparable] map[T]bool

func setOf[T comparable](items []T) set[T] {
	s := make(set[T], len(items))
	for _, item := range items {
		s[item] = true
	}
	return s
}

func (s set[T]) has(item T) bool { return s[item] }

// withOnce appends an item unless it is the last already.
func withOnce[T comparable](list []T, item T) []T {
	if len(list) > 0 && list[len(list)-1] == item {
		return list
	}
	return append(list, item)
}

func count[T any](items []T, is func(T) bool) int {
	total := 0
	for _, item := range items {
		if is(item) {
			total++
		}
	}
	return total
}
