package main

import (
	"cmp"
	"fmt"
	"os"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/terraphim/tkg/internal/app"
	"github.com/terraphim/tkg/internal/sys/project"
	"github.com/terraphim/tkg/internal/trust"
)

func trustCommand() *cli.Command {
	return &cli.Command{
		Name:      "trust",
		Category:  groupSetup,
		Usage:     "let this project's vocabulary, guard rules and learnings reach agents",
		ArgsUsage: "[DIR]",
		Description: `Read .terraphim/commands, .terraphim/guard.toml and ` + "`tkg learn list`" + ` first: they came with
the clone. Any change to the vocabulary or the rules ends the trust. --status exits 1 unless it is trusted.

Examples:
  tkg trust
  tkg trust --status --json`,
		Flags: []cli.Flag{
			switchFlag("say whether the project is trusted, and what has changed since", "status"),
			switchFlag("end the trust", "revoke"),
			&cli.StringFlag{Name: "role", EnvVars: []string{"TERRAPHIM_REWRITE_ROLE"},
				Usage: "also let the graph of the project's role `NAME` rewrite commands"},
			jsonFlag(),
		},
		Action: runTrust,
	}
}

func runTrust(c *cli.Context) error {
	if c.NArg() > 1 || c.Bool("status") && c.Bool("revoke") {
		return badUsage(c, "give at most one folder, and one of --status and --revoke")
	}
	w, err := app.Open(c.Args().First(), c.String("role"))
	if err == nil {
		_, err = os.Stat(w.Dir) // a mistyped name must not trust the project above it
	}
	if err != nil {
		return err
	}
	act := w.GrantTrust
	switch {
	case w.Project == "" && w.Repository == "":
		return fmt.Errorf("no %s folder in or above %s, so there is nothing to trust; `tkg init` makes one",
			project.DirName, w.Dir)
	case c.Bool("revoke"):
		act = w.RevokeTrust
	case c.Bool("status"):
		act = w.Trust
	}
	status, err := act()
	if err != nil {
		return err
	}
	files := status.Files
	if status.State == trust.Changed {
		files = status.Changes
		defer remark("these files are not as they were trusted; read them, then run `tkg trust`")
	}
	heading := fmt.Sprint(status.State, " ", status.Root)
	err = printResult(c, status, strings.Join(append([]string{heading}, files...), "\n  ")+"\n")
	return cmp.Or(err, negativeIf(c.Bool("status") && status.State != trust.Trusted))
}
