package grep

import "golang.org/x/sys/cpu"

const vectorSize = 32

var hasVectors = cpu.X86.HasAVX2

// skipVectors returns the first of count positions that passes the probes, or else how many it has
// ruled out, which leaves less than a vector. The probes must not reach past the data's end.
//
//go:noescape
func skipVectors(p *probes, data *byte, count int) int
