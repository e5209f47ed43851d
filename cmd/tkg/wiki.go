package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/terraphim/tkg/internal/app"
	"github.com/terraphim/tkg/internal/text/words"
	"github.com/terraphim/tkg/learnings"
	"github.com/terraphim/tkg/wikisync"
)

const wikiExample = `

Example:
  export GITEA_URL=https://git.example.com GITEA_TOKEN=...
  tkg wiki `

func wikiCommand() *cli.Command {
	return &cli.Command{
		Name:     "wiki",
		Category: groupLearnings,
		Usage:    "share L2 and L3 learnings, and a glossary, through a Gitea wiki",
		Description: "The token comes from GITEA_TOKEN alone. There is no default server." +
			wikiExample + "sync --repo acme/shop",
		Subcommands: []*cli.Command{
			{
				Name:  "sync",
				Usage: "publish L2 and L3 learnings, and withdraw demoted and rejected ones, in one commit",
				Description: "Exits 1 if a page needs a person, such as one that was edited on the wiki. " +
					"The rest still syncs." + wikiExample + "sync --repo acme/shop --glossary",
				Flags:  wikiFlags(append(publishFlags(), switchFlag("only show the plan", "dry-run"))...),
				Action: withWiki(wikiSync),
			},
			{
				Name:  "pull",
				Usage: "bring the wiki's learnings into the store, and people's edits into it and the graph",
				Description: "Where both sides have changed, both are kept. A public wiki needs no token." +
					wikiExample + "pull --repo acme/shop",
				Flags:  wikiFlags(graphRoleFlag(), switchFlag("take only edits to this project's pages", "edits")),
				Action: withWiki(wikiPull),
			},
			{
				Name:  "status",
				Usage: "show what sync and pull would do",
				Description: "Exits 1 if a page needs a person. A public wiki needs no token." +
					wikiExample + "status --repo acme/shop",
				Flags:  wikiFlags(publishFlags()...),
				Action: withWiki(wikiStatus),
			},
		},
	}
}

func wikiFlags(own ...cli.Flag) []cli.Flag {
	return slices.Concat([]cli.Flag{
		&cli.StringFlag{Name: "repo", Usage: "use the wiki of `OWNER/NAME`", EnvVars: []string{"TKG_WIKI_REPO"}},
		&cli.StringFlag{Name: "url", Usage: "the Gitea server's `URL`", EnvVars: []string{"GITEA_URL"}},
		&cli.DurationFlag{Name: "timeout", Usage: "give each request this `DURATION`", Value: wikisync.DefaultTimeout},
	}, learnFlags(own...))
}

func publishFlags() []cli.Flag {
	return append(learnGraphFlags(), switchFlag("also publish a page for each concept", "glossary"), sourceFlag())
}

func withWiki(action func(*cli.Context, *app.Workspace, wikisync.Wiki, *learnings.Store) error) cli.ActionFunc {
	return inWorkspace(func(c *cli.Context, w *app.Workspace) error {
		wiki := wikisync.Wiki{
			URL: c.String("url"), Repo: c.String("repo"),
			Token: os.Getenv("GITEA_TOKEN"), Timeout: c.Duration("timeout"),
		}
		switch {
		case c.Args().Present():
			return badUsage(c, "unexpected argument; name the repository with --repo")
		case wiki.URL == "":
			return badUsage(c, "no server; set GITEA_URL or give --url")
		case wiki.Repo == "":
			return badUsage(c, "no repository; give --repo OWNER/NAME")
		case wiki.Timeout <= 0:
			return badUsage(c, "--timeout must be above zero")
		case wiki.Token == "" && c.Command.Name == "sync":
			return badUsage(c, "no token; set GITEA_TOKEN to one with the scope write:repository")
		}
		store, err := w.Store(func(options *learnings.Options) { options.Scope = storeScope(c, learnings.ProjectOnly) })
		if errors.Is(err, learnings.ErrNoProject) {
			return fmt.Errorf("%w, or give --global for your own store", err)
		} else if err != nil {
			return err
		}
		return action(c, w, wiki, store)
	})
}

func syncOptions(c *cli.Context, w *app.Workspace, wiki wikisync.Wiki) (options wikisync.SyncOptions, err error) {
	options.DryRun = c.Bool("dry-run")
	options.Vocabulary, err = learnVocabulary(c)
	if err != nil || !c.Bool("glossary") {
		return options, err
	}
	if c.IsSet("thesaurus") {
		return options, badUsage(c, "--glossary publishes the project's graph, so it takes --role and not --thesaurus")
	}
	source, err := sourceOf(c, w, wiki.URL)
	if err != nil {
		return options, err
	}
	if source == "" {
		remark("git's remote does not say where the code can be browsed, so it is taken to be in %s; "+
			"--source-url names another place", wiki.Repo)
	}
	progress, finish := miningProgress()
	defer finish()
	options.Glossary, err = w.Glossary(c.Context, source, app.MapOptions{Resident: askWatcher, Progress: progress})
	return options, err
}

func wikiSync(c *cli.Context, w *app.Workspace, wiki wikisync.Wiki, store *learnings.Store) error {
	options, err := syncOptions(c, w, wiki)
	if err != nil {
		return err
	}
	local, faults := store.Outgoing()
	remarkFaults(faults)
	report, err := wiki.Sync(c.Context, local, options)
	if err != nil {
		return err
	}
	hasPublished := slices.ContainsFunc(local, (*learnings.Learning).Published)
	if !hasPublished && len(report.Changes) == 0 && options.Glossary == nil {
		remark("%s holds no L2 or L3 learning; `tkg learn promote ID --to l2` makes one", store.Dir())
	}
	report.Unreadable = faults
	heading := "Published to"
	if c.Bool("dry-run") {
		heading = "Would publish to"
	}
	return cmp.Or(printResult(c, report, wikiReportText(heading, report)), adviseOnWiki(report))
}

func wikiPull(c *cli.Context, w *app.Workspace, wiki wikisync.Wiki, store *learnings.Store) error {
	report, err := w.PullWiki(c.Context, wiki, store, c.Bool("edits"))
	if err != nil {
		return err
	}
	remarkFaults(report.Unreadable)
	if len(report.Changes)+report.Unchanged == 0 && !c.Bool("edits") {
		remark("the wiki holds no learning yet; `tkg wiki sync` publishes them")
	}
	if n := report.Count(wikisync.Merge); n > 0 {
		remark("%s had changed on both sides, and both are kept; see `tkg learn show ID`", words.Counted(n, "learning"))
	}
	return cmp.Or(printResult(c, report, wikiReportText("Pulled from", report)), adviseOnWiki(report))
}

func wikiStatus(c *cli.Context, w *app.Workspace, wiki wikisync.Wiki, store *learnings.Store) error {
	options, err := syncOptions(c, w, wiki)
	if err != nil {
		return err
	}
	local, faults := store.Outgoing()
	remarkFaults(faults)
	status, err := wiki.StatusWith(c.Context, local, options)
	if err != nil {
		return err
	}
	text := wikiReportText("Would publish to", status.Sync) + "\n" + wikiReportText("Would pull from", status.Pull)
	return cmp.Or(printResult(c, status, text), adviseOnWiki(status.Sync))
}

func wikiReportText(heading string, report *wikisync.Report) string {
	var out strings.Builder
	for _, change := range report.Changes {
		subject := cmp.Or(change.ID, change.Page)
		if change.Concept != "" {
			subject = "concept"
		}
		line := fmt.Sprintf("%-9s %s  %.80s", change.Action, subject, words.OneLine(change.Title))
		out.WriteString(strings.TrimSpace(line) + "\n")
	}
	fmt.Fprintf(&out, "%s %s: %d new, %d updated, %d withdrawn, %d unchanged", heading, report.URL,
		report.Count(wikisync.Create), report.Count(wikisync.Update)+report.Count(wikisync.Merge),
		report.Count(wikisync.Withdraw), report.Unchanged)
	created, withdrawn := report.CountConcepts(wikisync.Create), report.CountConcepts(wikisync.Withdraw)
	updated := report.CountConcepts(wikisync.Update) + report.CountConcepts(wikisync.Merge)
	if created+updated+withdrawn > 0 {
		fmt.Fprintf(&out, "; concepts: %d new, %d updated, %d withdrawn", created, updated, withdrawn)
	}
	if report.Commit != "" {
		fmt.Fprintf(&out, " (commit %.10s)", report.Commit)
	}
	return out.String() + "\n"
}

// adviseOnWiki says what to do about each kind of page that was left as it is.
func adviseOnWiki(report *wikisync.Report) error {
	for _, advice := range []struct {
		action wikisync.Action
		text   string
	}{
		{wikisync.Behind, "the wiki has a newer version; `tkg wiki pull` brings it in"},
		{wikisync.Edited, "a person changed the page; run `tkg wiki pull` to take that in, and sync again"},
		{wikisync.Foreign, "the page is not as tkg wrote it; rename or delete it on the wiki, and sync again"},
		{wikisync.TooLarge, fmt.Sprintf("a learning may have %d MiB and its page %d; shorten it",
			learnings.MaxFileSize>>20, wikisync.MaxPageSize>>20)},
	} {
		if slices.ContainsFunc(report.Changes, func(c wikisync.Change) bool { return c.Action == advice.action }) {
			remark("%s: %s", advice.action, advice.text)
		}
	}
	return negativeIf(report.NeedsPerson())
}
