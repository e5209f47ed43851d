package main

import (
	"bufio"
	"fmt"
	"math"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/term"

	"github.com/terraphim/tkg/internal/text/words"
	"github.com/terraphim/tkg/searchcore"
)

// SGR codes, in ripgrep's colours.
const (
	pathStyle   = "35"
	numberStyle = "32"
	matchStyle  = "1;31"
	nameStyle   = "1"
	faintStyle  = "2"
)

// searchPrinter writes search results. Its writer keeps the first error, which Flush returns.
type searchPrinter struct {
	*bufio.Writer
	terminal, colour bool
	started          bool
}

func newSearchPrinter(when string) (*searchPrinter, error) {
	p := &searchPrinter{Writer: bufio.NewWriterSize(&stdout, 128<<10), terminal: term.IsTerminal(int(os.Stdout.Fd()))}
	switch when {
	case "auto":
		p.colour = p.terminal && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"
	case "always":
		p.colour = true
	case "never":
	default:
		return nil, fmt.Errorf("--color takes auto, always or never, not %q", when)
	}
	return p, nil
}

func (p *searchPrinter) write(parts ...string) {
	for _, part := range parts {
		_, _ = p.WriteString(part)
	}
}

func (p *searchPrinter) styled(style, text string) string {
	if !p.colour {
		return text
	}
	return "\x1b[" + style + "m" + text + "\x1b[0m"
}

// place shows a path, with a line if it has one. On a terminal it is a link (OSC 8) to the file.
func (p *searchPrinter) place(path string, line int) string {
	shown := path
	if strings.ContainsRune(path, '\n') || p.terminal && words.Printable(path) != path {
		shown = strconv.Quote(path)
	}
	shown = p.styled(pathStyle, shown)
	if line > 0 {
		shown += ":" + p.styled(numberStyle, strconv.Itoa(line))
	}
	if !p.colour || !p.terminal {
		return shown
	}
	absolute, _ := filepath.Abs(path)
	return "\x1b]8;;" + (&url.URL{Scheme: "file", Path: absolute}).String() + "\x1b\\" + shown + "\x1b]8;;\x1b\\"
}

// marked writes a line with its matches in colour. Only a pipe that asked for them gets a file's raw bytes.
func (p *searchPrinter) marked(text string, marks [][2]int, raw bool) {
	clean := words.Printable
	if raw && !p.terminal {
		clean = func(text string) string { return text }
	}
	at := 0
	for _, mark := range marks {
		p.write(clean(text[at:mark[0]]), p.styled(matchStyle, clean(text[mark[0]:mark[1]])))
		at = mark[1]
	}
	p.write(clean(text[at:]), "\n")
}

func (p *searchPrinter) sources(chunks []searchcore.Chunk) error {
	for i, chunk := range chunks {
		if !slices.ContainsFunc(chunks[:i], func(c searchcore.Chunk) bool { return c.Source == chunk.Source }) {
			p.write(p.place(chunk.Source, 0), "\n")
		}
	}
	return p.Flush()
}

func (p *searchPrinter) ranked(result *searchcore.Result, everyLine bool) error {
	if len(result.Concepts) > 0 {
		var names []string
		for _, concept := range result.Concepts {
			names = append(names, words.Printable(concept.Name))
		}
		p.write(p.styled(faintStyle, "concepts: "+strings.Join(names, ", ")), "\n")
	}
	for _, word := range result.Words {
		line := fmt.Sprintf("word: %s %.0f%%", word.Text, 100*word.Share)
		if len(word.Also) > 0 {
			line += " (also " + strings.Join(word.Also, ", ") + ")"
		}
		p.write(p.styled(faintStyle, words.Printable(line)), "\n")
	}
	for i, chunk := range result.Chunks {
		if i+len(result.Concepts)+len(result.Words) > 0 {
			p.write("\n")
		}
		p.write(p.place(chunk.Source, chunk.Line))
		if chunk.Cell != nil {
			p.write("  ", chunk.Cell.String())
		}
		if chunk.Definition != "" {
			p.write("  ", p.styled(nameStyle, words.Printable(chunk.Definition)))
		}
		p.write("  ", p.styled(faintStyle, fmt.Sprintf("%.2f", chunk.RelevanceScore)), "\n")
		p.passage(chunk.Lines(!everyLine))
		for _, signal := range chunk.Signals {
			if math.Abs(float64(signal.Points)) < 0.005 { // it would show as 0.00
				continue
			}
			line := fmt.Sprintf("       %+.2f  %s (%.2f)", signal.Points, signal.Name, signal.Value)
			for _, commit := range signal.Commits {
				line += "\n              " + words.OneLine(commit)
			}
			p.write(p.styled(faintStyle, line), "\n")
		}
	}
	return p.Flush()
}

func (p *searchPrinter) passage(lines []searchcore.ShownLine) {
	for _, line := range lines {
		if line.Number == 0 {
			p.write(p.styled(faintStyle, "    ⋮"), "\n")
			continue
		}
		p.write(p.styled(numberStyle, fmt.Sprintf("%5d", line.Number)), "  ")
		p.marked(line.Text, line.Marks, false)
	}
}
