package words

import (
	"strings"
	"sync"
	"unicode/utf8"
)

// byteShares are rough shares of source code, for choosing what to look for first.
var byteShares = [...]struct {
	bytes string
	share float64
}{
	{" ", 0.15}, {"e", 0.055}, {"t\t_", 0.04}, {"rinsa\n", 0.03}, {"ocd0l", 0.022}, {"upfm,", 0.015},
	{"x()ETSRICA", 0.01}, {"hg;*=-/.bvDPLNOM1", 0.007}, {"kyw>\":FU2{}", 0.004}, {"qzjQZJ@$%^~`?!|\\", 0.0006},
}

var shares = sync.OnceValue(func() *[256]float64 {
	var shares [256]float64
	for b := range shares {
		shares[b] = guessShare(byte(b))
	}
	return &shares
})

// ByteShare guesses what part of source code is one byte.
func ByteShare(b byte) float64 { return shares()[b] }

func guessShare(b byte) float64 {
	for _, group := range byteShares {
		if strings.IndexByte(group.bytes, b) >= 0 {
			return group.share
		}
	}
	switch {
	case b >= 0xC0:
		return 0.0003 // a script has few first bytes
	case b >= utf8.RuneSelf:
		return 0.0001
	}
	return 0.0015
}
