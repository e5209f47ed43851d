package main

import (
	"cmp"
	"errors"
	"runtime"
	"runtime/debug"
	"slices"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/terraphim/tkg/internal/app"
	"github.com/terraphim/tkg/internal/code/lang"
	"github.com/terraphim/tkg/searchcore"
)

func searchCommand() *cli.Command {
	return &cli.Command{
		Name:      "search",
		Category:  groupSearch,
		Usage:     "find code by words, by identifier, by a whole issue, or exactly",
		ArgsUsage: "QUERY [PATH...]",
		Description: `Ranks files by the query, the project's graph and its history, and shows the best passage of each.
QUERY may be a whole issue or stack trace, and - reads it from standard input.
Exits 0 with a result, 1 with none, 2 on an error. Put -- before a query that starts with a dash.

Examples:
  tkg search "how sessions are saved"
  tkg search SessionStore src --explain
  tkg search - --definitions < issue.md
  tkg search -F 'm[0]' -t go
  tkg search -e 'fn \w+_retry' -C 2
  tkg search --files sesstore
  tkg search "why are writes retried" --answer
  tkg search SessionStore --zoekt http://localhost:6070`,
		Flags: slices.Concat([]cli.Flag{
			&cli.IntFlag{Name: "max-results", Aliases: []string{"n"},
				Usage: "show at most `N` results", DefaultText: "10; all with -F and -e"},
			&cli.IntFlag{Name: "context", Aliases: []string{"C"}, Usage: "add `N` lines on each side"},
			&cli.IntFlag{Name: "after-context", Aliases: []string{"A"}, Usage: "add `N` lines after"},
			&cli.IntFlag{Name: "before-context", Aliases: []string{"B"}, Usage: "add `N` lines before"},
			switchFlag("list every line that holds QUERY as plain text", "fixed-strings", "F"),
			&cli.StringSliceFlag{Name: "regexp", Aliases: []string{"e"}, KeepSpace: true,
				Usage: "list every line that matches `REGEX`, in place of QUERY"},
			switchFlag("with -F or -e, ignore case", "ignore-case", "i"),
			switchFlag("with -F or -e, ignore case unless the pattern has a capital", "smart-case", "S"),
			switchFlag("with -F or -e, match whole words", "word-regexp", "w"),
			switchFlag("with -F or -e, count each file's matching lines", "count", "c"),
			switchFlag("print only the files' paths", "files-with-matches", "l"),
			switchFlag("match QUERY loosely against file names", "files"),
			switchFlag("rank functions, methods and types, several to a file", "definitions"),
			switchFlag("show the signals and concepts behind each score", "explain"),
			switchFlag("never ask a model, which is the default", "search-only", "no-rlm"),
			choiceFlag("color", "auto", "use colour: `WHEN` is auto, always or never"),
			&cli.StringFlag{Name: "kg-path", Hidden: true,
				Usage: "accepted for terraphim-grep's sake; tkg writes no suggested concepts"},
			jsonFlag(),
		}, scopeFlags(), remoteFlags()),
		Action: inWorkspace(runSearch),
	}
}

// postponeCollection puts off the first garbage collection until the heap has 32 MB, which a warm
// search seldom needs. The two that it would have had by then take a tenth of its time.
func postponeCollection() {
	usual := debug.SetGCPercent(800)
	runtime.AddCleanup(new(*byte), func(percent int) { debug.SetGCPercent(percent) }, usual)
}

func runSearch(c *cli.Context, w *app.Workspace) error {
	postponeCollection()
	query, paths := c.Args().First(), c.Args().Tail()
	exact := c.Bool("fixed-strings") || c.IsSet("regexp")
	switch {
	case exact && c.Bool("files"):
		return errors.New("--files cannot be combined with -F or -e")
	case c.Bool("definitions") && (exact || c.Bool("files")):
		return errors.New("--definitions ranks, so it cannot be combined with -F, -e or --files")
	case c.IsSet("regexp"):
		paths = c.Args().Slice()
	case !c.Args().Present() && !c.Bool("files"):
		return badUsage(c, "nothing to search for")
	case !exact && (c.Bool("count") || c.Bool("word-regexp")):
		return errors.New("-c and -w apply to exact searches; add -F, or give the pattern with -e")
	}
	if err := checkRemoteFlags(c, !exact && !c.Bool("files")); err != nil {
		return err
	}
	out, err := newSearchPrinter(c.String("color"))
	if err != nil {
		return err
	}
	scope, err := searcherOf(c, w, paths)
	if err != nil {
		return err
	}
	switch {
	case exact:
		return searchExactly(c, scope, query, out)
	case c.Bool("files"):
		return searchFileNames(c, scope, query, out)
	}
	return searchRanked(c, scope, query, out)
}

// queryOf returns the query that an argument gives, or that standard input holds if it is a dash.
func queryOf(c *cli.Context, argument string) (string, error) {
	if argument != "-" {
		return argument, nil
	}
	piped, err := textArgument(c, nil, searchcore.MaxQueryBytes)
	if len(piped) > searchcore.MaxQueryBytes {
		return "", errors.New("the query is over 1 MiB; give the part of it that describes the problem")
	}
	text, _ := lang.Decode([]byte(piped))
	return string(text), err
}

func searchRanked(c *cli.Context, scope app.Searcher, query string, out *searchPrinter) error {
	query, err := queryOf(c, query)
	if err != nil {
		return err
	}
	start := time.Now()
	request := searchcore.Request{
		Query: query, Limit: c.Int("max-results"), Explain: c.Bool("explain"), Definitions: c.Bool("definitions"),
	}
	update, finish := historyProgress()
	request.Progress = update
	request.Context = cmp.Or(max(c.Int("after-context"), c.Int("before-context")), c.Int("context"))
	result, err := scope.Search(c.Context, request)
	finish()
	if err != nil {
		return err
	}
	result.Stats.SearchLatencyMS = time.Since(start).Milliseconds()
	remarkOnNoGraph(c, scope.NoGraph())
	if corrected := app.Corrected(result.Corrections); corrected != "" && !c.Bool("json") {
		remark("%s", corrected)
	}
	switch { // a person can read the hits while the model is at work
	case c.Bool("json"):
	case c.Bool("files-with-matches"):
		err = out.sources(result.Chunks)
	default:
		err = out.ranked(result, request.Context > 0)
	}
	if err == nil && wantsAnswer(c) {
		err = addAnswer(c, result, query, scope)
	}
	if c.Bool("json") {
		printJSON(result)
	} else if result.Answer != nil {
		err = out.answer(result)
	}
	if err != nil || result.Answer != nil && len(result.Chunks) == 0 {
		return err
	}
	return concludeSearch(c, scope, app.Ranked, result.Stats, result.Confidence > 0)
}

func searchFileNames(c *cli.Context, scope app.Searcher, query string, out *searchPrinter) error {
	limit := c.Int("max-results")
	if limit == 0 && query != "" {
		limit = searchcore.DefaultLimit
	}
	matches, stats, err := scope.FindFiles(c.Context, searchcore.Request{Query: query, Limit: limit})
	if err != nil {
		return err
	}
	if c.Bool("json") {
		printJSON(matches)
	} else {
		for _, match := range matches {
			out.write(out.place(match.Path, 0), "\n")
		}
		_ = out.Flush() // stdout keeps a failure
	}
	return concludeSearch(c, scope, app.FileNames, stats, true)
}

// concludeSearch says what the results do not: that there are none and why, or that some are missing.
func concludeSearch(c *cli.Context, scope app.Searcher, mode app.Mode, stats searchcore.Stats, isSure bool) error {
	if stats.Partial != "" {
		remark("partial results: %s", stats.Partial)
	}
	switch {
	case stats.ChunksReturned == 0:
		remark("%s", app.WhyEmpty(scope, mode, stats, app.OptionNames{
			Filters: "the paths, -H, -g and -t", IgnoreCase: "-i", Exact: "-F", Ranked: "a search without -F or -e",
		}))
	case c.Bool("json"):
		return nil
	case app.IsCut(mode, stats) && mode == app.Ranked:
		remark("results cut at %d; -n shows more, and -F lists every exact match", stats.ChunksReturned)
	case app.IsCut(mode, stats):
		remark("results cut at %d; -n shows more", stats.ChunksReturned)
	case stats.MoreExact:
		remark("more lines hold the query as typed; -F lists every exact match")
	}
	if passedOver := app.PassedOver(stats, isSure); passedOver != "" {
		remark("%s", passedOver)
	}
	return negativeIf(stats.ChunksReturned == 0)
}
