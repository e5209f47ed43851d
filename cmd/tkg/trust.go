package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/urfave/cli/v2"

	"github.com/terraphim/tkg/internal/serve/hook"
	"github.com/terraphim/tkg/internal/sys/project"
	"github.com/terraphim/tkg/internal/text/words"
	"github.com/terraphim/tkg/internal/trust"
)

func trustCommand() *cli.Command {
	return &cli.Command{
		Name:      "trust",
		Category:  groupSetup,
		Usage:     "let this project's vocabulary, guard rules and learnings reach agents",
		ArgsUsage: "[DIR]",
		Description: `Read .terraphim/commands, .terraphim/guard.toml and ` + "`tkg learn list`" + ` first: they came with the clone.
Any change to the vocabulary or the rules ends the trust. --status exits 1 unless the project is trusted.

Examples:
  tkg trust
  tkg trust --status --json`,
		Flags: []cli.Flag{
			switchFlag("say whether the project is trusted, and what has changed since", "status"),
			switchFlag("end the trust", "revoke"),
			&cli.StringFlag{Name: "role", Usage: "also let the graph of the project's role `NAME` rewrite commands", EnvVars: []string{"TERRAPHIM_REWRITE_ROLE"}},
			jsonFlag(),
		},
		Action: runTrust,
	}
}

func runTrust(c *cli.Context) error {
	if c.NArg() > 1 || c.Bool("status") && c.Bool("revoke") {
		return usageError(c, errors.New("give at most one folder, and one of --status and --revoke"), false)
	}
	dir, err := filepath.Abs(cmp.Or(c.Args().First(), "."))
	if err == nil {
		_, err = os.Stat(dir) // a mistyped name must not trust the project above it
	}
	if err != nil {
		return err
	}
	root, found := project.Find(dir)
	if !found {
		return fmt.Errorf("no %s folder in or above %s, so there is nothing to trust; `tkg init` makes one", project.DirName, dir)
	}
	status := trust.Status{Root: root, State: trust.Untrusted}
	switch {
	case c.Bool("revoke"):
		err = trust.Revoke(root)
	case c.Bool("status"):
		status, err = trust.Check(root)
	default:
		status, err = trust.Grant(root, hook.RoleFiles(root, c.String("role"))...)
	}
	if err == nil {
		err = printTrust(c, status)
	}
	if err == nil && c.Bool("status") && status.State != trust.Trusted {
		return errNegative
	}
	return err
}

func printTrust(c *cli.Context, status trust.Status) error {
	if c.Bool("json") {
		return printJSON(status)
	}
	fmt.Println(status.State, words.Printable(status.Root))
	files := status.Files
	if status.State == trust.Changed {
		files = status.Changes
		defer remark("these files are not as they were trusted; read them, then run `tkg trust`")
	}
	for _, file := range files {
		fmt.Println(" ", words.Printable(file))
	}
	return nil
}
