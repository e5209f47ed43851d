package grep

import (
	"bytes"
	"unicode/utf8"
)

// laneCount is how many stretches of a text the DFA reads at once. Each step waits for the load
// before it, so the CPU does four lanes in little more than the time of one.
const laneCount = 4

// lane is some whole lines that the DFA is reading.
type lane struct {
	at, end int
	state   int32
	// found has an offset in each line that matches.
	found []int
}

// run reads the lines of data[from:to], and returns lanes that have their matches in order.
func (d *dfa) run(lanes []lane, data []byte, from, to int) {
	for i := range lanes {
		end := to
		if left := len(lanes) - i; left > 1 {
			end = min(to, lineEnd(data[:to], from+(to-from)/left)+1)
		}
		lanes[i] = lane{at: from, end: end, found: lanes[i].found[:0]}
		from = end
	}
	for len(lanes) == laneCount && d.skipTogether((*[laneCount]lane)(lanes), data) {
		d.settleAll(lanes, data)
	}
	for i := range lanes {
		for l := &lanes[i]; l.at < l.end; {
			d.skipAlone(l, data)
			d.settleAll(lanes, data)
		}
		// Only a last line with no newline leaves a lane in another state than the first.
		if l := &lanes[i]; l.state != 0 && d.step(l.state, '\n') == matched {
			l.found = append(l.found, l.end-1)
		}
	}
}

// readLine tests data[start:end] in one of the lanes, and returns how much of it that took.
func (d *dfa) readLine(lanes *[laneCount]lane, data []byte, start, end int) (read int, isMatch bool) {
	d.run(lanes[:1], data, start, min(len(data), end+1))
	if len(lanes[0].found) > 0 {
		return lanes[0].found[0] - start, true
	}
	return end - start, false
}

// skipTogether follows the table until a lane needs more than that. It reports false once one has ended.
func (d *dfa) skipTogether(lanes *[laneCount]lane, data []byte) bool {
	count := len(data)
	for i := range lanes {
		count = min(count, lanes[i].end-lanes[i].at)
	}
	table, columns := d.table, &d.columns
	text0, text1 := data[lanes[0].at:][:count], data[lanes[1].at:][:count]
	text2, text3 := data[lanes[2].at:][:count], data[lanes[3].at:][:count]
	s0, s1, s2, s3 := lanes[0].state, lanes[1].state, lanes[2].state, lanes[3].state
	i := 0
	for ; i < len(text0) && s0|s1|s2|s3 >= 0; i++ {
		s0 = table[uint32(s0)+uint32(columns[text0[i]])]
		s1 = table[uint32(s1)+uint32(columns[text1[i]])]
		s2 = table[uint32(s2)+uint32(columns[text2[i]])]
		s3 = table[uint32(s3)+uint32(columns[text3[i]])]
	}
	lanes[0].state, lanes[1].state, lanes[2].state, lanes[3].state = s0, s1, s2, s3
	for n := range lanes {
		lanes[n].at += i
	}
	return count > 0
}

func (d *dfa) skipAlone(l *lane, data []byte) {
	table, columns, text, state := d.table, &d.columns, data[l.at:l.end], l.state
	i := 0
	for ; i < len(text) && state >= 0; i++ {
		state = table[uint32(state)+uint32(columns[text[i]])]
	}
	l.at, l.state = l.at+i, state
}

func (d *dfa) settleAll(lanes []lane, data []byte) {
	for i := range lanes {
		if lanes[i].state < 0 {
			d.settle(&lanes[i], data)
		}
	}
	if d.size > maxDFABytes {
		d.forget(lanes...)
	}
}

// settle takes the step that the table could not, and any on the characters beyond ASCII after it.
func (d *dfa) settle(l *lane, data []byte) {
	l.at, l.state = l.at-1, ^l.state
	for {
		r, size := decode(data[l.at:l.end])
		l.state = d.step(l.state, r)
		if l.state == matched {
			l.found = append(l.found, l.at)
			l.at, l.state = min(l.end, lineEnd(data, l.at)+1), 0
			return
		}
		l.at += size
		if l.at == l.end || data[l.at] < utf8.RuneSelf || d.size > maxDFABytes {
			return
		}
	}
}

// lineEnd returns the offset of the first newline from at on, or len(data).
func lineEnd(data []byte, at int) int {
	if n := bytes.IndexByte(data[at:], '\n'); n >= 0 {
		return at + n
	}
	return len(data)
}

// lineStart returns the start of the line that holds at.
func lineStart(data []byte, at int) int { return bytes.LastIndexByte(data[:at], '\n') + 1 }
