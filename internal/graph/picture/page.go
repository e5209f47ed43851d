// Package picture draws a map of concepts: as a page for a browser, or for Mermaid or Graphviz.
package picture

import (
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"encoding/json"
	"html"
	"strings"

	"github.com/terraphim/tkg/internal/graph/codemap"
	"github.com/terraphim/tkg/internal/sys/forge"
	"github.com/terraphim/tkg/internal/text/words"
)

//go:embed page
var pageFiles embed.FS

// HTML returns one self-contained page, whose files link to source if that is set. Its content security
// policy lets only its own script run, and nothing load.
func HTML(m *codemap.Map, source forge.Source) (string, error) {
	graph, err := json.Marshal(struct { // escapes <, > and &, so the data cannot end its element
		*codemap.Map
		Source forge.Source `json:"source"`
	}{m, source})
	if err != nil {
		return "", err
	}
	script := bundle("graph.js", "layout.js", "map.js", "details.js", "page.js")
	hash := sha256.Sum256([]byte(script))
	return strings.NewReplacer(
		"{{name}}", html.EscapeString(words.OneLine(m.Name)),
		"{{graph}}", string(graph),
		"{{style}}", pageFile("page.css"),
		"{{hash}}", "'sha256-"+base64.StdEncoding.EncodeToString(hash[:])+"'",
		"{{script}}", script,
	).Replace(pageFile("page.html")), nil
}

// bundle joins modules into one, since a page opened from disk can import none. Each must follow those that
// it imports, and their top-level names must differ.
func bundle(modules ...string) string {
	var script strings.Builder
	for _, module := range modules {
		for line := range strings.Lines(pageFile(module)) {
			if !strings.HasPrefix(line, "import ") {
				script.WriteString(line)
			}
		}
	}
	return script.String()
}

func pageFile(name string) string {
	data, _ := pageFiles.ReadFile("page/" + name) // it is in the binary
	// A browser hashes a script after turning CRLF, which a checkout may have given it, into LF.
	return strings.ReplaceAll(string(data), "\r\n", "\n")
}
