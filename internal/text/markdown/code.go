// Package markdown writes markdown's code spans and fences so that no text can break out of them, and
// follows the fences of a text that is read line by line.
package markdown

import "strings"

// Block returns text in a fence, with no line break after it. info names the language, if any.
func Block(info, text string) string {
	fence := strings.Repeat("`", max(3, longestTicks(text)+1))
	return fence + info + "\n" + text + "\n" + fence
}

// Span returns one line of text as inline code.
func Span(text string) string {
	ticks := strings.Repeat("`", longestTicks(text)+1)
	if len(ticks) > 1 || strings.HasSuffix(text, `\`) {
		text = " " + text + " "
	}
	return ticks + text + ticks
}

func longestTicks(text string) (longest int) {
	for run := range strings.FieldsFuncSeq(text, func(r rune) bool { return r != '`' }) {
		longest = max(longest, len(run))
	}
	return longest
}

// Fence returns the run of backticks or tildes with which line, after any indent is taken off, opens
// a code block. It is "" for any other line.
func Fence(line string) string {
	if !strings.HasPrefix(line, "```") && !strings.HasPrefix(line, "~~~") {
		return ""
	}
	info := strings.TrimLeft(line, line[:1])
	if line[0] == '`' && strings.Contains(info, "`") {
		return ""
	}
	return line[:len(line)-len(info)]
}

// Blocks follows the code blocks of a text. The zero value is at its start.
type Blocks struct{ fence string }

// Next takes the next line, without its indent, and reports whether it belongs to a block, as the fences do.
func (b *Blocks) Next(line string) bool {
	line = strings.TrimRight(line, " \t\r\n")
	if !b.Open() {
		b.fence = Fence(line)
		return b.Open()
	}
	if line == Fence(line) && strings.HasPrefix(line, b.fence) {
		b.fence = ""
	}
	return true
}

// Open reports whether the lines so far end inside a block.
func (b *Blocks) Open() bool { return b.fence != "" }
