package words

import "strings"

// commonBytes are the bytes that source code has most of, the commonest first.
const commonBytes = " et\t_rinsa\nocd0lupfm,x()ETSRICAhg;*=-/.bvDPLNOM1kyw>\":FU2{}"

// Index is strings.Index for a long text of source code. It looks for the rarest byte of what is sought,
// where that looks for the first, and so stops several times less often.
func Index(text, sought string) int {
	if len(sought) < 2 {
		return strings.Index(text, sought)
	}
	rarest, rank := 0, uint(0)
	for i := range len(sought) {
		if own := uint(strings.IndexByte(commonBytes, sought[i])); own > rank { // one that is not there ranks last
			rarest, rank = i, own
		}
	}
	for start, stops := 0, 0; start+len(sought) <= len(text); start, stops = start+1, stops+1 {
		skipped := strings.IndexByte(text[start+rarest:], sought[rarest])
		if stops > 4+start/16 { // it is not rare here
			skipped = strings.Index(text[start:], sought)
		}
		if skipped < 0 {
			break
		}
		start += skipped
		if strings.HasPrefix(text[start:], sought) {
			return start
		}
	}
	return -1
}
