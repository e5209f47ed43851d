package picture

import (
	"fmt"
	"math"
	"strings"
	"unicode"

	"github.com/terraphim/tkg/internal/graph/codemap"
	"github.com/terraphim/tkg/internal/text/words"
)

// Mermaid returns a flowchart. A solid arrow counts uses, and a dotted one is a link that is only stated.
func Mermaid(m *codemap.Map) string {
	var out strings.Builder
	ids := idsOf(m)
	out.WriteString("flowchart LR\n")
	for _, concept := range m.Concepts {
		fmt.Fprintf(&out, "  %s[\"%s\"]\n", ids[concept.Name], mermaidText(label(concept)))
	}
	for _, link := range m.Links {
		arrow := "-.->"
		if link.Uses > 0 {
			arrow = fmt.Sprintf("-->|%d|", link.Uses)
		}
		fmt.Fprintf(&out, "  %s %s %s\n", ids[link.From], arrow, ids[link.To])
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

// DOT returns the graph for Graphviz, with arrows as in Mermaid.
func DOT(m *codemap.Map) string {
	var out strings.Builder
	ids := idsOf(m)
	escape := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "&", "&amp;").Replace
	fmt.Fprintf(&out, "digraph \"%s\" {\n  overlap=false;\n  node [shape=ellipse];\n", escape(words.OneLine(m.Name)))
	for _, concept := range m.Concepts {
		size := 12 + 2*math.Log2(float64(1+concept.Anchors))
		fmt.Fprintf(&out, "  %s [label=\"%s\", fontsize=%.0f];\n", ids[concept.Name], escape(label(concept)), size)
	}
	for _, link := range m.Links {
		style := "style=dashed"
		if link.Uses > 0 {
			style = fmt.Sprintf("label=%d", link.Uses)
		}
		fmt.Fprintf(&out, "  %s -> %s [%s];\n", ids[link.From], ids[link.To], style)
	}
	return out.String() + "}\n"
}

// idsOf names the concepts by number, so that no name from the repository is ever syntax.
func idsOf(m *codemap.Map) map[string]string {
	ids := make(map[string]string, len(m.Concepts))
	for i, concept := range m.Concepts {
		ids[concept.Name] = fmt.Sprint("c", i)
	}
	return ids
}

func label(concept *codemap.Concept) string {
	if concept.Anchors == 0 {
		return words.OneLine(concept.Title)
	}
	return fmt.Sprintf("%s (%d)", words.OneLine(concept.Title), concept.Anchors)
}
