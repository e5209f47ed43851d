package grep

import (
	"bytes"

	"github.com/terraphim/tkg/internal/code/outline"
	"github.com/terraphim/tkg/internal/sys/nocopy"
)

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
	for from := 0; count < most; count++ {
		_, end, found := m.nextLine(data, from)
		if !found {
			break
		}
		from = end + 1
	}
	return count
}

// Lines returns up to most matching lines with their context, and how many of them match.
func (m *Matcher) Lines(data []byte, most, before, after int, withMarks bool) (lines []Line, count int) {
	text := nocopy.String(data)
	shownTo, number := 0, 1
	show := func(isMatch bool) {
		end := outline.LineEnd(text, shownTo)
		raw := bytes.TrimSuffix(data[shownTo:end], []byte("\n"))
		line := Line{Number: number, Text: bytes.Clone(raw), Matches: isMatch, Offset: shownTo}
		if isMatch && withMarks {
			line.Marks = m.marks(raw)
		}
		lines, shownTo, number = append(lines, line), end, number+1
	}
	showAfter := func(upTo int) {
		for i := 0; i < after && shownTo < upTo && len(lines) > 0; i++ {
			show(false)
		}
	}
	for ; count < most; count++ {
		start, _, found := m.nextLine(data, shownTo)
		if !found {
			break
		}
		showAfter(start)
		first := start
		for i := 0; i < before && first > shownTo; i++ {
			first = outline.LineStart(text, first-1)
		}
		number, shownTo = number+bytes.Count(data[shownTo:first], []byte("\n")), first
		for shownTo < start {
			show(false)
		}
		show(true)
	}
	showAfter(len(data))
	return lines, count
}
