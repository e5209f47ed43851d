package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/terraphim/tkg/internal/words"
	"github.com/terraphim/tkg/rewrite"
	"github.com/terraphim/tkg/thesaurus"
)

// maxReplaceText is the most text that replace takes.
const maxReplaceText = 512 << 20

func replaceCommand() *cli.Command {
	return &cli.Command{
		Name:      "replace",
		Category:  groupAgents,
		Usage:     "put the graph's preferred terms in the place of their synonyms",
		ArgsUsage: "[TEXT]",
		Description: `Reads standard input when no text is given, and adds no newline. The vocabulary is the project's
.terraphim/commands, over ~/.config/terraphim/docs/src/kg, over a built-in set for bun and uv.

   tkg replace 'npm install express'
   tkg replace --shell 'cd web && npm i -D vite # not npm ci'
   tkg replace --role default --format wiki < notes.md`,
		Flags: []cli.Flag{
			switchFlag("read the text as shell: change only commands, and only where the meaning stays", "shell"),
			&cli.StringFlag{Name: "role", Usage: "use the graph of the role `NAME`; \"default\" is the project's own", Value: rewrite.CommandRole},
			&cli.StringFlag{Name: "thesaurus", Usage: "use the thesaurus `FILE`", TakesFile: true},
			&cli.StringFlag{Name: "format", Usage: "write replacements as `FORMAT`: plain, markdown, wiki or html", Value: "plain"},
			&cli.StringFlag{Name: "boundary", Usage: "match whole words or anywhere: `word` or none", Value: "word"},
			switchFlag("leave out the built-in set, as TKG_BUILTIN_COMMANDS=off does", "no-builtin"),
			switchFlag("on any error, print the text unchanged and exit 0", "fail-open"),
			jsonFlag(),
		},
		Action:       runReplace,
		OnUsageError: replaceUsageError,
	}
}

func runReplace(c *cli.Context) error {
	text, err := textArgument(c, c.Args().Slice(), maxReplaceText)
	result := rewrite.Unchanged(text)
	if err == nil {
		result, err = replace(c, text)
	}
	if err != nil && !c.Bool("fail-open") {
		return err
	}
	return printReplaced(result, err, c.Bool("json"))
}

// replaceUsageError lets --fail-open cover even a flag that is not known.
func replaceUsageError(c *cli.Context, err error, _ bool) error {
	args := c.Lineage()[1].Args().Tail()
	end := slices.Index(args, "--") // flagsFirst has put the text after it
	if end < 0 {
		end, args = len(args), append(args, "--")
	}
	if err = usageError(c, err, false); !slices.Contains(args[:end], "--fail-open") {
		return err
	}
	text, _ := textArgument(c, args[end+1:], maxReplaceText) // the first error is the one to report
	return printReplaced(rewrite.Unchanged(text), err, slices.Contains(args[:end], "--json"))
}

func replace(c *cli.Context, text string) (rewrite.Result, error) {
	options := rewrite.Options{Role: c.String("role"), Thesaurus: c.String("thesaurus")}
	if c.Bool("no-builtin") {
		options.BuiltIn = rewrite.BuiltInNever
	}
	style := rewrite.TextOptions{Format: rewrite.Format(strings.ToLower(c.String("format")))}
	switch boundary := strings.ToLower(c.String("boundary")); {
	case len(text) > maxReplaceText:
		return rewrite.Unchanged(text), fmt.Errorf("the text is too large: the limit is %d MiB; split it", maxReplaceText>>20)
	case boundary == "none":
		style.Boundary = thesaurus.Anywhere
	case boundary != "word":
		return rewrite.Unchanged(text), fmt.Errorf("no boundary %q; use word or none", boundary)
	}
	if !c.Bool("shell") {
		return rewrite.New(options).Text(text, style)
	}
	if style.Format != rewrite.Plain {
		return rewrite.Unchanged(text), errors.New("--shell writes plain commands; leave out --format")
	}
	return rewrite.New(options).Shell(text)
}

// printReplaced prints the result, and the error that --fail-open let pass if there was one.
func printReplaced(result rewrite.Result, passed error, asJSON bool) error {
	if len(result.Original) > maxReplaceText { // the rest is still unread, and must not be lost
		remark("%v", passed)
		_, err := io.Copy(os.Stdout, io.MultiReader(strings.NewReader(result.Original), os.Stdin))
		return err
	}
	report := struct {
		rewrite.Result
		Error string `json:"error,omitempty"`
	}{Result: result}
	if passed != nil {
		report.Error = passed.Error()
	}
	if asJSON {
		return printJSONLine(report)
	}
	if passed != nil {
		fmt.Fprintln(os.Stderr, "Warning:", words.Printable(report.Error))
	}
	_, err := os.Stdout.WriteString(result.Result)
	return err
}
