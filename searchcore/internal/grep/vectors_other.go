//go:build !amd64 && !arm64

package grep

// Without vectors, the DFA is faster than the filter.
const (
	hasVectors = false
	vectorSize = 1
)

func skipVectors(*probes, *byte, int) int { return 0 }
