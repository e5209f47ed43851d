package main

import (
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/terraphim/tkg/internal/app"
	"github.com/terraphim/tkg/internal/code/symbols"
)

func refsCommand() *cli.Command {
	return &cli.Command{
		Name:      "refs",
		Category:  groupSearch,
		Usage:     "list who defines, calls, implements, imports and uses a name",
		ArgsUsage: "NAME [PATH...]",
		Description: `Parses the files that hold NAME, so comments and strings never count. Tests come last.
It goes by name: Type.method narrows the list where the syntax can tell whose method is meant.
Exits 0 with a reference, 1 with none, 2 on an error.

Examples:
  tkg refs PaymentProvider
  tkg refs Cart.Total --kind call
  tkg refs charge payments --json`,
		Flags: []cli.Flag{
			&cli.StringSliceFlag{Name: "kind", Aliases: []string{"k"},
				Usage: "list only this `KIND`: definition, implements, call, import or use"},
			&cli.StringSliceFlag{Name: "glob", Aliases: []string{"g"}, KeepSpace: true,
				Usage: "read files that match `GLOB`; a leading ! excludes"},
			&cli.StringSliceFlag{Name: "type", Aliases: []string{"t"},
				Usage: "read files in `LANG`, such as rust or py"},
			switchFlag("print only the files' paths", "files-with-matches", "l"),
			choiceFlag("color", "auto", "use colour: `WHEN` is auto, always or never"),
			jsonFlag(),
		},
		Action: inWorkspace(runRefs),
	}
}

func runRefs(c *cli.Context, w *app.Workspace) error {
	if !c.Args().Present() {
		return badUsage(c, "no name to look for")
	}
	out, err := newSearchPrinter(c.String("color"))
	if err != nil {
		return err
	}
	scope, err := scopeOf(c, w, c.Args().Tail())
	if err != nil {
		return err
	}
	var kinds []symbols.Role
	for _, list := range c.StringSlice("kind") {
		for kind := range strings.SplitSeq(list, ",") {
			kinds = append(kinds, symbols.Role(kind))
		}
	}
	refs, err := scope.Refs(c.Context, c.Args().First(), kinds...)
	if err != nil {
		return err
	}
	switch {
	case c.Bool("json"):
		printJSON(append([]app.Ref{}, refs.Found...))
	case c.Bool("files-with-matches"):
		out.filesOf(refs.Found)
	default:
		out.refs(refs)
	}
	if err := out.Flush(); err != nil {
		return err
	}
	for _, text := range refs.Remarks {
		remark("%s", text)
	}
	return negativeIf(len(refs.Found) == 0)
}

// refs prints each reference as path:line: kind in Definition: text.
func (p *searchPrinter) refs(refs *app.Refs) {
	for _, ref := range refs.Found {
		text := strings.Replace(ref.Text, refs.Name, p.styled(matchStyle, refs.Name), 1)
		p.write(p.place(ref.File, ref.Line), ": ", p.styled(nameStyle, ref.Label()), ": ", text, "\n")
	}
}

func (p *searchPrinter) filesOf(refs []app.Ref) {
	var files []string
	for _, ref := range refs {
		if !slices.Contains(files, ref.File) {
			files = append(files, ref.File)
			p.write(p.place(ref.File, 0), "\n")
		}
	}
}
