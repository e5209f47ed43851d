package words

import "strings"

func rarestByte(sought string) (at int) {
	shares := shares()
	for i := range len(sought) {
		if shares[sought[i]] < shares[sought[at]] {
			at = i
		}
	}
	return at
}

// Index is strings.Index for a long text of source code. It looks for the rarest byte of what is sought,
// where that looks for the first, and so stops several times less often.
func Index(text, sought string) int {
	if sought == "" {
		return 0
	}
	rarest := rarestByte(sought)
	return indexBy(text, len(sought), rarest, sought[rarest], func(found string) bool { return found == sought })
}

// ContainsLower reports whether LowerASCII(text) holds sought, which is not empty, without making that.
func ContainsLower(text, sought string) bool {
	rarest := rarestByte(sought)
	isSame := func(found string) bool {
		for i := range len(found) {
			if b := found[i]; b != sought[i] && (b-'A' >= 26 || b|0x20 != sought[i]) {
				return false
			}
		}
		return true
	}
	has := func(b byte) bool { return indexBy(text, len(sought), rarest, b, isSame) >= 0 }
	return has(sought[rarest]) || sought[rarest]-'a' < 26 && has(sought[rarest]-'a'+'A')
}

// indexBy returns the first stretch of some length that has the byte b at offset, and passes a test.
func indexBy(text string, length, offset int, b byte, passes func(string) bool) int {
	for start := 0; start+length <= len(text); start++ {
		skipped := strings.IndexByte(text[start+offset:len(text)-length+offset+1], b)
		if skipped < 0 {
			break
		}
		start += skipped
		if passes(text[start : start+length]) {
			return start
		}
	}
	return -1
}
