package main

import (
	"errors"
	"fmt"
	"os"

	"github.com/urfave/cli/v2"

	"github.com/terraphim/tkg/internal/app"
	"github.com/terraphim/tkg/internal/sys/safefile"
	"github.com/terraphim/tkg/learnings"
)

func learnCaptureCommand() *cli.Command {
	return &cli.Command{
		Name:      "capture",
		Usage:     "record a failed command, with its secrets masked",
		ArgsUsage: "COMMAND",
		Description: `A repeat raises the count of the first capture. A failing test is skipped.

Example:
  tkg learn capture 'make build' --error "No rule to make target 'build'" --exit-code 2`,
		Flags: learnFlags(
			textFlag("error", "the `OUTPUT` of the command; - reads standard input"),
			&cli.IntFlag{Name: "exit-code", Value: 1, Usage: "its exit `STATUS`"},
			textFlag("correction", "the `FIX`, if it is known already"),
			titleFlag(),
			learnAgentFlag("the `NAME` of the agent that ran it"),
			&cli.StringSliceFlag{Name: "ignore",
				Usage: "skip commands that match `GLOB`, in place of the test runners [$TKG_LEARN_IGNORE]"},
		),
		Action: withStore(captureFailure, "COMMAND..."),
	}
}

func titleFlag() cli.Flag {
	return textFlag("title", "a `TITLE` for people, in place of the one that tkg makes")
}

// retitle applies --title, if it is given.
func retitle(c *cli.Context, store *learnings.Store, entry learnings.Entry) error {
	if !c.IsSet("title") {
		return nil
	}
	return store.Retitle(entry, c.String("title"))
}

func captureFailure(c *cli.Context, _ *app.Workspace, store *learnings.Store, command string) error {
	if !c.IsSet("error") {
		return badUsage(c, "missing --error")
	}
	failure := learnings.Failure{
		Command: command, Output: c.String("error"), ExitCode: c.Int("exit-code"), Agent: c.String("agent"),
	}
	if failure.Output == "-" {
		output, err := safefile.ReadAll(os.Stdin, learnings.MaxInput)
		if err != nil {
			return fmt.Errorf("standard input: %w", err)
		}
		failure.Output = string(safefile.Text(output))
	}
	var err error
	failure.Vocabulary, err = learnVocabulary(c)
	if err != nil {
		return err
	}
	capture, err := store.Capture(failure)
	if errors.Is(err, learnings.ErrIgnored) {
		remark("skipped: %v; --ignore or TKG_LEARN_IGNORE sets that list", err)
		return printResult(c, map[string]bool{"skipped": true}, "")
	}
	if err == nil && c.IsSet("correction") {
		capture, _, err = store.AttachFix(capture.ID, c.String("correction"))
	}
	if err == nil {
		err = retitle(c, store, learnings.Entry{Capture: capture})
	}
	if err != nil {
		return err
	}
	text := "captured " + capture.ID
	if capture.Count > 1 {
		text += fmt.Sprintf(" (seen %d times)", capture.Count)
	}
	return printResult(c, entryJSON{Entry: learnings.Entry{Capture: capture}}, text+"\n")
}

func learnCorrectCommand() *cli.Command {
	return &cli.Command{
		Name:      "correct",
		Usage:     "set the fix or the title of a capture or a learning",
		ArgsUsage: "ID",
		Description: `The fix of a capture that has been shared reaches its learning too.

Example:
  tkg learn correct 3f2a9c1e --correction 'make all'`,
		Flags: learnFlags(textFlag("correction", "the `FIX`: a command, or advice"), titleFlag()),
		Action: withStore(func(c *cli.Context, _ *app.Workspace, store *learnings.Store, id string) error {
			if !c.IsSet("correction") && !c.IsSet("title") {
				return badUsage(c, "missing --correction or --title")
			}
			found, err := store.Lookup(id, learnings.KindCapture, learnings.KindLearning)
			switch {
			case err != nil:
			case c.IsSet("correction") && found.Capture != nil:
				found.Capture, found.Learning, err = store.CorrectCapture(found.Capture.ID, c.String("correction"))
			case c.IsSet("correction"):
				found.Learning, err = store.Correct(found.Learning.ID, c.String("correction"))
			case found.Capture != nil:
				found.Learning, _ = store.Find(found.Capture.ID) // it may not have been shared
			}
			if err == nil {
				err = retitle(c, store, found)
			}
			if err != nil {
				return err
			}
			var changed []entryJSON
			if found.Capture != nil {
				changed = append(changed, entryJSON{Entry: learnings.Entry{Capture: found.Capture}})
			}
			if found.Learning != nil {
				changed = append(changed, learningEntry(found.Learning))
			}
			return printChanged(c, "corrected", changed...)
		}, "ID"),
	}
}

func learnCorrectionCommand() *cli.Command {
	add := &cli.Command{
		Name:  "add",
		Usage: "record a correction",
		Description: `Example:
  tkg learn correction add --original npm --corrected pnpm`,
		Flags: learnFlags(
			textFlag("original", "the `TEXT` to stop using"),
			textFlag("corrected", "the `TEXT` to use"),
			choiceFlag("correction-type", learnings.ToolPreference,
				"its `TYPE`: also code-pattern, naming, workflow-step, fact-correction, style-preference"),
			textFlag("context", "the `REASON`"),
			textFlag("session-id", "the `ID` of the conversation"),
		),
		Action: withStore(func(c *cli.Context, _ *app.Workspace, store *learnings.Store, _ string) error {
			if !c.IsSet("original") || !c.IsSet("corrected") {
				return badUsage(c, "want both --original and --corrected")
			}
			correction, err := store.AddCorrection(learnings.Correction{
				Original: c.String("original"), Corrected: c.String("corrected"),
				Type: c.String("correction-type"), Context: c.String("context"), SessionID: c.String("session-id"),
			})
			if err != nil {
				return err
			}
			return printChanged(c, "recorded", entryJSON{Entry: learnings.Entry{Correction: correction}})
		}, ""),
	}
	list := &cli.Command{
		Name:        "list",
		Usage:       "list corrections, the latest first",
		Description: "Example:\n  tkg learn correction list",
		Flags:       learnFlags(recentFlag()),
		Action: withStore(func(c *cli.Context, _ *app.Workspace, store *learnings.Store, _ string) error {
			return browse(c, store, learnings.Filter{Kind: learnings.KindCorrection})
		}, ""),
	}
	return &cli.Command{
		Name:  "correction",
		Usage: `record or list "use X instead of Y"`,
		Description: `A correction changes nothing until a person promotes it with ` + "`tkg learn promote ID`" + `.

Example:
  tkg learn correction add --original npm --corrected pnpm`,
		Subcommands: []*cli.Command{add, list},
		Flags:       add.Flags, // earlier versions of terraphim-agent had no `add`
		Action: func(c *cli.Context) error {
			if c.IsSet("original") {
				return add.Action(c)
			}
			return unknownCommand(c)
		},
	}
}
