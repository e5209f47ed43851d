package searchcore

import (
	"fmt"
	"strings"

	"github.com/terraphim/tkg/searchcore/internal/notebook"
)

// Cell says where in a notebook a chunk's best line lies. Its numbers start at 1.
type Cell struct {
	Number int `json:"number"`
	// Line is 0 in the cell's output.
	Line int `json:"line,omitempty"`
}

func (c Cell) String() string {
	if c.Line == 0 {
		return fmt.Sprintf("output of cell %d", c.Number)
	}
	return fmt.Sprintf("cell %d, line %d", c.Number, c.Line)
}

// placeIn turns the numbers of a notebook's script into those of its file. Only the lines that follow
// one another in both are kept, so a chunk stays within its cell. book may be nil.
func (c *Chunk) placeIn(book *notebook.Notebook) {
	if book == nil || c.LineEnd > len(book.Lines) {
		return
	}
	best := book.Lines[c.Line-1]
	shift := best.FileLine - c.Line
	follows := func(line int) bool {
		place := book.Lines[line-1]
		return place.Cell == best.Cell && place.FileLine == line+shift
	}
	first, last := c.Line, c.Line
	for first > c.LineStart && follows(first-1) {
		first--
	}
	for last < c.LineEnd && follows(last+1) {
		last++
	}
	c.keepLines(first, last)
	c.LineStart, c.Line, c.LineEnd = first+shift, c.Line+shift, last+shift
	c.Cell = &Cell{Number: best.Cell, Line: best.CellLine}
	if best.CellLine == 0 {
		c.Definition = ""
	}
}

func (c *Chunk) keepLines(first, last int) {
	lines := strings.SplitAfter(c.Content, "\n")
	cut := len(strings.Join(lines[:first-c.LineStart], ""))
	c.Content = strings.TrimSuffix(strings.Join(lines[first-c.LineStart:last-c.LineStart+1], ""), "\n")
	var kept [][2]int
	for _, mark := range c.Highlights {
		if mark[0] >= cut && mark[1] <= cut+len(c.Content) {
			kept = append(kept, [2]int{mark[0] - cut, mark[1] - cut})
		}
	}
	c.Highlights = kept
}
