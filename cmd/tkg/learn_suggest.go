package main

import (
	"errors"

	"github.com/urfave/cli/v2"

	"github.com/terraphim/tkg/learnings"
)

func rankFlags(own ...cli.Flag) []cli.Flag {
	limit := &cli.IntFlag{Name: "limit", Aliases: []string{"n"}, Value: learnings.DefaultLimit, Usage: "show at most `N`"}
	return learnFlags(append(append(own, limit), learnGraphFlags()...)...)
}

func learnSuggestCommand() *cli.Command {
	return &cli.Command{
		Name:      "suggest",
		Usage:     "rank the learnings that are meant for an agent",
		ArgsUsage: "TEXT",
		Description: `TEXT is a command, an error or a question. Exits 1 when nothing is relevant.

Example:
  tkg learn suggest 'git push rejected' --agent reviewer`,
		Flags: rankFlags(learnAgentFlag("the `NAME` of the agent that asks")),
		Action: withStore(func(c *cli.Context, store *learnings.Store, text string) error {
			return rankLearnings(c, text, func(q learnings.Query) (learnings.Ranking, error) { return store.Suggest(c.String("agent"), q) })
		}, "TEXT..."),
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
		Flags: rankFlags(),
		Action: withStore(func(c *cli.Context, store *learnings.Store, text string) error {
			return rankLearnings(c, text, store.Similar)
		}, "TEXT..."),
	}
}

func rankLearnings(c *cli.Context, text string, rank func(learnings.Query) (learnings.Ranking, error)) error {
	if c.Int("limit") < 1 {
		return usageError(c, errors.New("-n must be at least 1"), false)
	}
	vocabulary, err := learnVocabulary(c)
	if err != nil {
		return err
	}
	ranking, err := rank(learnings.Query{Text: text, Limit: c.Int("limit"), Vocabulary: vocabulary})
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
	if err := printEntries(c, entries); err != nil || len(entries) > 0 {
		return err
	}
	if ranking.Searched == 0 {
		remark("there is no shared learning to suggest; `tkg learn share --all` makes them from captures")
	} else {
		remark("nothing relevant among %s; `tkg learn query` finds any text, in captures too", counted(ranking.Searched, "learning"))
	}
	return errNegative
}
