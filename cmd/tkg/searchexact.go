package main

import (
	"cmp"
	"fmt"
	"strconv"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/terraphim/tkg/internal/app"
	"github.com/terraphim/tkg/internal/sys/parallel"
	"github.com/terraphim/tkg/searchcore"
)

func searchExactly(c *cli.Context, scope app.Searcher, query string, out *searchPrinter) error {
	parallel.KeepSpareProcessor()
	start := time.Now()
	request := searchcore.GrepRequest{
		Patterns: c.StringSlice("regexp"), Literal: c.Bool("fixed-strings"), WholeWords: c.Bool("word-regexp"),
		IgnoreCase: c.Bool("ignore-case"), SmartCase: c.Bool("smart-case"),
		Before: c.Int("context"), After: c.Int("context"), Limit: c.Int("max-results"), Transient: true,
	}
	if !c.IsSet("regexp") {
		request.Patterns = []string{query}
	}
	if c.IsSet("before-context") {
		request.Before = c.Int("before-context")
	}
	if c.IsSet("after-context") {
		request.After = c.Int("after-context")
	}
	var chunks []searchcore.Chunk
	show := func(file searchcore.FileMatches) error { return out.lines(file, request.Before+request.After > 0) }
	switch {
	case c.Bool("json"):
		show = func(file searchcore.FileMatches) error {
			chunks = append(chunks, file.Chunks(request.Before, request.After)...)
			return nil
		}
	case c.Bool("files-with-matches"):
		request.Detail = searchcore.NameOnly
		show = func(file searchcore.FileMatches) error { return out.pathLine(file.Source, "") }
	case c.Bool("count"):
		request.Detail, show = searchcore.CountOnly, func(file searchcore.FileMatches) error {
			return out.pathLine(file.Source, fmt.Sprintf(":%d", file.Count))
		}
	case !out.colour:
		request.Detail = searchcore.LinesOnly
	}
	stats, err := scope.Grep(c.Context, request, show)
	stats.SearchLatencyMS = time.Since(start).Milliseconds()
	if err == nil && c.Bool("json") {
		printJSON(searchcore.GrepResult(chunks, stats))
	}
	if err := cmp.Or(err, out.Flush()); err != nil {
		return err
	}
	return concludeSearch(c, scope, app.Exact, stats, !stats.SkippedText())
}

func (p *searchPrinter) pathLine(path, suffix string) error {
	_, err := p.WriteString(p.place(path, 0) + suffix + "\n")
	return err
}

// lines prints a file's exact matches as path:line:text, and their context as path-line-text.
func (p *searchPrinter) lines(file searchcore.FileMatches, hasContext bool) error {
	path, previous := p.place(file.Source, 0), -1
	for i := range file.Lines {
		line := &file.Lines[i]
		if hasContext && p.started && line.Number != previous+1 {
			p.write("--\n")
		}
		p.started, previous = true, line.Number
		separator := byte('-')
		if line.Matches {
			separator = ':'
		}
		if p.colour || p.terminal {
			p.write(path, string(separator), p.styled(numberStyle, strconv.Itoa(line.Number)), string(separator))
			p.marked(string(line.Text), line.Marks, true)
			continue
		}
		// A pipe may get millions of lines, so each is put together in the writer's own memory.
		out := append(append(p.AvailableBuffer(), path...), separator)
		out = append(strconv.AppendInt(out, int64(line.Number), 10), separator)
		_, _ = p.Write(append(append(out, line.Text...), '\n'))
	}
	if p.terminal {
		return p.Flush()
	}
	_, err := p.Write(nil)
	return err
}
