package kgreport

import (
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"html"
	"math"
	"strings"
	"unicode"

	"github.com/terraphim/tkg/internal/text/words"
)

var (
	//go:embed page/page.html
	pageHTML string
	//go:embed page/page.js
	pageScript string
	// The layout library is the dist file of the cytoscape version in package.json, licence included.
	//go:embed page/cytoscape/cytoscape.min.js
	pageLibrary string
)

// HTML returns one self-contained page. Its content security policy lets only its own two scripts
// run, and nothing load.
func (p Picture) HTML() (string, error) {
	graph, err := json.Marshal(p) // escapes <, > and &, so the data cannot end its element
	if err != nil {
		return "", err
	}
	return strings.NewReplacer(
		"{{name}}", html.EscapeString(words.OneLine(p.Name)),
		"{{graph}}", string(graph),
		"{{hashes}}", scriptHash(pageLibrary)+" "+scriptHash(pageScript),
		"{{library}}", pageLibrary,
		"{{script}}", pageScript,
	).Replace(pageHTML), nil
}

func scriptHash(script string) string {
	// A browser hashes the script after turning CRLF, which a checkout may have given it, into LF.
	sum := sha256.Sum256([]byte(strings.ReplaceAll(script, "\r\n", "\n")))
	return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
}

// ids names the nodes by number, so that no name from the repository is ever syntax.
func (p Picture) ids() map[string]string {
	ids := make(map[string]string, len(p.Concepts))
	for i, node := range p.Concepts {
		ids[node.Name] = fmt.Sprint("c", i)
	}
	return ids
}

func (n Node) label() string {
	if n.Anchors == 0 {
		return words.OneLine(n.Title)
	}
	return fmt.Sprintf("%s (%d)", words.OneLine(n.Title), n.Anchors)
}

// Mermaid returns a flowchart. Arrows are related concepts, and dotted lines count shared files.
func (p Picture) Mermaid() string {
	var out strings.Builder
	ids := p.ids()
	out.WriteString("flowchart LR\n")
	for _, node := range p.Concepts {
		fmt.Fprintf(&out, "  %s[\"%s\"]\n", ids[node.Name], mermaidText(node.label()))
	}
	for _, link := range p.Links {
		line := "-.-"
		if link.Related {
			line = "-->"
		}
		if link.SharedFiles > 0 {
			line += fmt.Sprintf("|%d|", link.SharedFiles)
		}
		fmt.Fprintf(&out, "  %s %s %s\n", ids[link.From], line, ids[link.To])
	}
	return out.String()
}

// mermaidText writes punctuation as entity codes, since a label may hold HTML and markdown.
func mermaidText(text string) string {
	var out strings.Builder
	for _, r := range text {
		if r > unicode.MaxASCII || unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune(" ()", r) {
			out.WriteRune(r)
		} else {
			fmt.Fprintf(&out, "#%d;", r)
		}
	}
	return out.String()
}

// DOT returns the graph for Graphviz. Arrows are related concepts, and dashed lines count shared files.
func (p Picture) DOT() string {
	var out strings.Builder
	ids, escape := p.ids(), strings.NewReplacer(`\`, `\\`, `"`, `\"`, "&", "&amp;")
	fmt.Fprintf(&out, "digraph \"%s\" {\n  overlap=false;\n  node [shape=ellipse];\n", escape.Replace(words.OneLine(p.Name)))
	for _, node := range p.Concepts {
		fmt.Fprintf(&out, "  %s [label=\"%s\", fontsize=%.0f];\n", ids[node.Name], escape.Replace(node.label()), 12+2*math.Log2(float64(1+node.Anchors)))
	}
	for _, link := range p.Links {
		var attributes []string
		if !link.Related {
			attributes = append(attributes, "dir=none", "style=dashed")
		}
		if link.SharedFiles > 0 {
			attributes = append(attributes, fmt.Sprintf("label=%d", link.SharedFiles))
		}
		fmt.Fprintf(&out, "  %s -> %s [%s];\n", ids[link.From], ids[link.To], strings.Join(attributes, ", "))
	}
	return out.String() + "}\n"
}
