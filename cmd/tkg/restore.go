package main

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/terraphim/tkg/internal/app"
	"github.com/terraphim/tkg/internal/discard"
	"github.com/terraphim/tkg/internal/sys/project"
	"github.com/terraphim/tkg/internal/text/words"
)

func restoreCommand() *cli.Command {
	return &cli.Command{
		Name:      "restore",
		Category:  groupAgents,
		Usage:     "list the copies of what agents discarded, or put one back",
		ArgsUsage: "[ID [PATH...]]",
		Description: fmt.Sprintf(`An agent may discard its own work, or a named file, without asking.
tkg saves a copy first, since you may have typed there too,
and keeps it for %.0f days, within %d MiB for all copies.
Restoring puts the files that are in the way in a new copy.

Examples:
  tkg restore                      list this project's copies, newest first
  tkg restore 3f9a1c               put back all that the copy holds
  tkg restore 3f9a1c src/app.py    put back one file or folder`, discard.CopyLife.Hours()/24, discard.MaxStoreSize>>20),
		Flags:  []cli.Flag{switchFlag("list the copies of every project, and every file in them", "all"), jsonFlag()},
		Action: inWorkspace(runRestore),
	}
}

func runRestore(c *cli.Context, w *app.Workspace) error {
	if !c.Args().Present() {
		return listCopies(c, w)
	}
	var only []string
	for _, path := range c.Args().Tail() {
		only = append(only, project.UserPath(w.Dir, path))
	}
	restored, err := app.Copies().Restore(c.Args().First(), only)
	var text strings.Builder
	for _, file := range restored.Files {
		fmt.Fprintf(&text, "restored %s\n", shownPath(file))
	}
	for _, ref := range restored.Refs {
		fmt.Fprintf(&text, "restored %s\n", describeRef(ref))
	}
	printErr := printResult(c, restored, text.String())
	if restored.Replaced != "" {
		remark("`tkg restore %s` brings back the files that were replaced", restored.Replaced)
	}
	return cmp.Or(err, printErr)
}

func listCopies(c *cli.Context, w *app.Workspace) error {
	all, faults := app.Copies().List()
	remarkOnFirst("", faults, " damaged copies")
	copies := []discard.Copy{}
	var text strings.Builder
	for _, saved := range all {
		if c.Bool("all") || saved.Concerns(w.Root()) {
			copies = append(copies, saved)
			text.WriteString(describeCopy(saved, c.Bool("all")))
		}
	}
	if len(copies) == 0 && len(all) > 0 {
		remark("no copies for this project; --all lists the %d of others", len(all))
	} else if len(copies) == 0 {
		remark("no copies: no agent has discarded anything lately")
	}
	return printResult(c, copies, text.String())
}

func describeCopy(saved discard.Copy, inFull bool) string {
	var text strings.Builder
	when := saved.Time.Local().Format(time.DateTime)
	fmt.Fprintf(&text, "%s  %s  %s\n", saved.ID, when, words.Shorten(saved.Command, 80))
	for i, file := range saved.Files {
		if i == mostShown && !inFull {
			fmt.Fprintf(&text, "  and %d more, which --all lists\n", len(saved.Files)-i)
			break
		}
		fmt.Fprintf(&text, "  %s\n", shownPath(file))
	}
	for _, commits := range saved.Commits {
		fmt.Fprintf(&text, "  %s at %.8s\n", describeRef(commits.Ref), commits.Tip)
	}
	return text.String()
}

func describeRef(ref string) string {
	if branch, isBranch := strings.CutPrefix(ref, "refs/heads/"); isBranch {
		return "branch " + branch
	}
	return strings.TrimPrefix(ref, "refs/")
}
