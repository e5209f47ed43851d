package grep

import "bytes"

// Line is a matching line or one of its context.
type Line struct {
	Number     int
	Text       []byte // the file's own bytes, without the newline
	Matches    bool
	Marks      [][2]int
	Definition string
	Offset     int // of its start in the file
}

// Count counts the matching lines, up to most.
func (m *Matcher) Count(data []byte, most int) (count int) {
	for range m.matches(data) {
		count++
		if count == most {
			break
		}
	}
	return count
}

// Wanted says which lines to give.
type Wanted struct {
	// Most bounds the matching lines, and Before and After are numbers of context lines.
	Most, Before, After int
	Marks               bool
}

// AppendLines appends the matching lines with their context, and returns how many match. Their
// texts are parts of data.
func (m *Matcher) AppendLines(lines []Line, data []byte, wanted Wanted) (_ []Line, count int) {
	shownTo, number := 0, 1
	show := func(end int, isMatch bool) {
		line := Line{Number: number, Text: data[shownTo:end], Matches: isMatch, Offset: shownTo}
		if isMatch && wanted.Marks {
			line.Marks = m.marks(line.Text)
		}
		lines, shownTo, number = append(lines, line), end+1, number+1
	}
	showAfter := func(upTo int) {
		for i := 0; i < wanted.After && shownTo < upTo && count > 0; i++ {
			show(lineEnd(data, shownTo), false)
		}
	}
	for at, end := range m.matches(data) {
		start := lineStart(data, at)
		showAfter(start)
		if count == wanted.Most {
			return lines, count
		}
		first := start
		for i := 0; i < wanted.Before && first > shownTo; i++ {
			first = lineStart(data, first-1)
		}
		number, shownTo = number+bytes.Count(data[shownTo:first], []byte("\n")), first
		for shownTo < start {
			show(lineEnd(data, shownTo), false)
		}
		show(end, true)
		count++
	}
	showAfter(len(data))
	return lines, count
}
