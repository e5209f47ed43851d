package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"

	"github.com/urfave/cli/v2"

	"github.com/terraphim/tkg/internal/app"
	"github.com/terraphim/tkg/internal/graph/kgreport"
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
	graph, err := w.Graph()
	if err != nil {
		return err
	}
	picture, err := kgreport.Draw(graph)
	if err != nil {
		return err
	}
	text, err := renderPicture(picture, format)
	if err != nil {
		return err
	}
	if len(picture.Concepts) == 0 {
		remark("%s holds no concept; `tkg init` proposes some", graph.Dir)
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
		words.Counted(len(picture.Concepts), "concept"), words.Counted(len(picture.Links), "link"))
	return nil
}

func renderPicture(picture kgreport.Picture, format string) (string, error) {
	switch format {
	case "mermaid":
		return picture.Mermaid(), nil
	case "dot":
		return picture.DOT(), nil
	case "json":
		data, err := json.MarshalIndent(picture, "", "  ")
		return string(data) + "\n", err
	}
	return picture.HTML()
}
