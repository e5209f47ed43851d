package main

import (
	"github.com/urfave/cli/v2"

	"github.com/terraphim/tkg/internal/app"
	"github.com/terraphim/tkg/internal/text/words"
	"github.com/terraphim/tkg/learnings"
)

func rankFlags(own ...cli.Flag) []cli.Flag {
	limit := &cli.IntFlag{Name: "limit", Aliases: []string{"n"}, Value: learnings.DefaultLimit,
		Usage: "show at most `N`"}
	return learnFlags(append(append(own, limit), learnGraphFlags()...)...)
}

func learnSuggestCommand() *cli.Command {
	return &cli.Command{
		Name:      "suggest",
		Usage:     "rank the learnings that are meant for an agent",
		ArgsUsage: "TEXT",
		Description: `TEXT is a command, an error or a question. Exits 1 when nothing is relevant.
With --agent it leaves out what came with an untrusted clone, and fixes that the guard blocks.

Example:
  tkg learn suggest 'git push rejected' --agent reviewer`,
		Flags:  rankFlags(learnAgentFlag("the `NAME` of the agent that asks")),
		Action: withStore(rankLearnings, "TEXT..."),
	}
}

func learnSimilarCommand() *cli.Command {
	return &cli.Command{
		Name:      "similar",
		Usage:     "rank the learnings of all agents",
		ArgsUsage: "TEXT",
		Description: `Exits 1 when nothing is relevant.

Example:
  tkg learn similar 'permission denied on the docker socket' -n 10`,
		Flags:  rankFlags(),
		Action: withStore(rankLearnings, "TEXT..."),
	}
}

func rankLearnings(c *cli.Context, w *app.Workspace, store *learnings.Store, text string) error {
	if c.Int("limit") < 1 {
		return badUsage(c, "-n must be at least 1")
	}
	collectLessOften()
	vocabulary, err := learnVocabulary(c)
	if err != nil {
		return err
	}
	query := learnings.Query{Text: text, Limit: c.Int("limit"), Vocabulary: vocabulary}
	var ranking learnings.Ranking
	switch agent := c.String("agent"); {
	case agent != "":
		ranking, err = w.Suggest(c.Context, storeScope(c, learnings.Everywhere), agent, query)
	case c.Command.Name == "similar":
		ranking, err = store.Similar(query)
	default:
		ranking, err = store.Suggest("", query)
	}
	if err != nil {
		return err
	}
	remarkFaults(ranking.Faults)
	entries := []entryJSON{}
	for _, match := range ranking.Matches {
		entry := learningEntry(match.Learning)
		entry.score = match.Score
		entries = append(entries, entry)
	}
	err = printEntries(c, entries)
	switch {
	case err != nil || len(entries) > 0:
		return err
	case ranking.Searched == 0:
		remark("there is no shared learning to suggest; `tkg learn share --all` makes them from captures")
	case c.String("agent") != "":
		remark("%s", app.NothingToAdvise(ranking))
	default:
		remark("nothing relevant among %s; `tkg learn query` finds any text, in captures too",
			words.Counted(ranking.Searched, "learning"))
	}
	return errNegative
}
