package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/terraphim/tkg/internal/text/shell"
	"github.com/terraphim/tkg/internal/text/words"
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
			choiceFlag("role", rewrite.CommandRole,
				"use the graph of the role `NAME`; \"default\" is the project's own"),
			fileFlag("thesaurus", "use the thesaurus `FILE`"),
			choiceFlag("format", "plain", "write replacements as `FORMAT`: plain, markdown, wiki or html"),
			choiceFlag("boundary", "word", "match whole words or anywhere: `word` or none"),
			switchFlag("leave out the built-in set, as TKG_BUILTIN_COMMANDS=off does", "no-builtin"),
			switchFlag("on any error, print the text unchanged and exit 0", "fail-open"),
			jsonFlag(),
		},
		Action:       runReplace,
		OnUsageError: replaceUsageError,
	}
}

func runReplace(c *cli.Context) error {
	limit := maxReplaceText
	if c.Bool("shell") {
		limit = shell.MaxSize
	}
	text, err := textArgument(c, c.Args().Slice(), int64(limit))
	if len(text) > limit {
		err = fmt.Errorf("the text is too large: the limit is %d MiB; split it", limit>>20)
	}
	var result rewrite.Result
	if err == nil {
		result, err = replace(c, text)
	}
	switch {
	case err != nil && c.Bool("fail-open"):
		return failOpen(text, c.NArg() == 0 && len(text) > limit, err, c.Bool("json"))
	case err != nil:
		return err
	case c.Bool("json"):
		printJSONLine(result)
		return nil
	}
	_, err = os.Stdout.WriteString(result.Result) // printf would copy a text that may be huge
	return err
}

// replaceUsageError lets --fail-open cover even a flag that is not known.
func replaceUsageError(c *cli.Context, err error, _ bool) error {
	args := c.Lineage()[1].Args().Tail()
	end := slices.Index(args, "--") // flagsFirst has put the text after it
	if end < 0 {
		end, args = len(args), append(args, "--")
	}
	err = badUsage(c, "%w", err)
	if !slices.Contains(args[:end], "--fail-open") {
		return err
	}
	text, _ := textArgument(c, args[end+1:], maxReplaceText) // the first error is the one to report
	return failOpen(text, len(text) > maxReplaceText, err, slices.Contains(args[:end], "--json"))
}

func replace(c *cli.Context, text string) (rewrite.Result, error) {
	options := rewrite.Options{Role: c.String("role"), Thesaurus: c.String("thesaurus")}
	options.BuiltIn = rewrite.BuiltInAlways.Given(os.Getenv("TKG_BUILTIN_COMMANDS"))
	if c.Bool("no-builtin") {
		options.BuiltIn = rewrite.BuiltInNever
	}
	style := rewrite.TextOptions{Format: rewrite.Format(strings.ToLower(c.String("format")))}
	switch boundary := strings.ToLower(c.String("boundary")); {
	case boundary == "none":
		style.Boundary = thesaurus.Anywhere
	case boundary != "word":
		return rewrite.Result{}, fmt.Errorf("no boundary %q; use word or none", boundary)
	}
	if !c.Bool("shell") {
		return rewrite.New(options).Text(text, style)
	}
	if style.Format != rewrite.Plain {
		return rewrite.Result{}, errors.New("--shell writes plain commands; leave out --format")
	}
	return rewrite.New(options).Shell(text)
}

// failOpen prints the text unchanged, with the error that was let pass. If the text was cut at its
// limit, the rest is still on standard input.
func failOpen(text string, cut bool, passed error, asJSON bool) error {
	whole := io.Reader(strings.NewReader(text))
	if cut {
		whole = io.MultiReader(whole, os.Stdin)
	}
	if !asJSON {
		fmt.Fprintln(os.Stderr, "Warning:", words.Printable(passed.Error()))
		_, err := io.Copy(os.Stdout, whole)
		return err
	}
	var all strings.Builder
	if _, err := io.Copy(&all, whole); err != nil {
		return err
	}
	printJSONLine(struct {
		rewrite.Result
		Error string `json:"error"`
	}{rewrite.Unchanged(all.String()), passed.Error()})
	return nil
}
