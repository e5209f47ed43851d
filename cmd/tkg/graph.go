package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"

	"github.com/urfave/cli/v2"

	"github.com/terraphim/tkg/internal/app"
	"github.com/terraphim/tkg/internal/graph/codemap"
	"github.com/terraphim/tkg/internal/graph/picture"
	"github.com/terraphim/tkg/internal/sys/forge"
	"github.com/terraphim/tkg/internal/sys/safefile"
	"github.com/terraphim/tkg/internal/text/words"
)

const defaultPage = "tkg-graph.html"

func graphCommand() *cli.Command {
	return &cli.Command{
		Name:     "graph",
		Category: groupGraph,
		Usage:    "draw the graph as one self-contained page, or as Mermaid, DOT or JSON",
		Description: `The page goes to ` + defaultPage + `, and the other formats are printed, unless -o says otherwise.

Examples:
  tkg graph
  tkg graph --format dot | dot -Tsvg > graph.svg`,
		Flags: []cli.Flag{
			choiceFlag("format", "html", "write `FORMAT`: html, mermaid, dot or json"),
			outputFlag(),
			sourceFlag(),
			graphRoleFlag(),
			jsonFlag(),
		},
		Before: atMost(0),
		Action: inWorkspace(runGraph),
	}
}

func runGraph(c *cli.Context, w *app.Workspace) error {
	format, err := chosenFormat(c, "html", "mermaid", "dot")
	if err != nil {
		return err
	}
	byExtension := map[string]string{".dot": "dot", ".gv": "dot", ".mmd": "mermaid", ".json": "json"}
	if !c.IsSet("format") && !c.Bool("json") {
		format = cmp.Or(byExtension[filepath.Ext(c.String("output"))], format)
	}
	source, err := sourceOf(c, w, os.Getenv("GITEA_URL"))
	if err != nil {
		return err
	}
	m, err := mapOf(c, w)
	if err != nil {
		return err
	}
	text, err := renderPicture(m, format, source)
	if err != nil {
		return err
	}
	file := c.String("output")
	if file == "" && format == "html" {
		file = defaultPage
	}
	if file == "" || file == "-" {
		printf("%s", text)
		return nil
	}
	// Writing replaces the name, which must not happen to a device such as /dev/stdout.
	if info, err := os.Lstat(file); err == nil && !info.Mode().IsRegular() {
		return fmt.Errorf("%s is %w; name another with -o, or print with -o -", file, safefile.ErrNotRegular)
	}
	if _, err := safefile.Write(file, []byte(text), 0o644); err != nil {
		return err
	}
	remark("wrote %s: %s, %s", file,
		words.Counted(len(m.Concepts), "concept"), words.Counted(len(m.Links), "link"))
	return nil
}

func renderPicture(m *codemap.Map, format string, source forge.Source) (string, error) {
	switch format {
	case "mermaid":
		return picture.Mermaid(m), nil
	case "dot":
		return picture.DOT(m), nil
	case "json":
		data, err := json.MarshalIndent(m, "", "  ")
		return string(data) + "\n", err
	}
	return picture.HTML(m, source)
}

func sourceFlag() cli.Flag {
	return &cli.StringFlag{
		Name: "source-url", Usage: "link files to `URL`/PATH", DefaultText: "from git's remote",
		EnvVars: []string{"TKG_SOURCE_URL"},
	}
}

// sourceOf returns where the project's files are on the web, if that is known. gitea is as for forge.Find.
func sourceOf(c *cli.Context, w *app.Workspace, gitea string) (forge.Source, error) {
	if c.String("source-url") == "" {
		return forge.Find(cmp.Or(w.Project, w.Root()), gitea), nil
	}
	source, err := forge.Parse(c.String("source-url"))
	if err != nil {
		return "", badUsage(c, "--source-url: %w", err)
	}
	return source, nil
}
