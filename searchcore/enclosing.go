package searchcore

import (
	"sync"

	"github.com/zeebo/xxh3"

	"github.com/terraphim/tkg/internal/code/lang"
	"github.com/terraphim/tkg/internal/code/outline"
)

const (
	// lookAhead is how far past a line the definition that it leads up to may start.
	lookAhead = 2048
	// maxRemembered bounds the definitions that a namer keeps, at about 64 bytes each.
	maxRemembered = 1 << 16
)

// namer gives the lines of an exact search their Definition. It remembers the outlines of the files
// it has seen lately, by their content. The zero value is ready, and safe for concurrent use.
type namer struct {
	mu         sync.Mutex
	outlines   map[uint64]partOutline
	remembered int
}

// partOutline is the outline of a file's first bytes.
type partOutline struct {
	definitions []outline.Definition
	bytes       int
}

// name sets the Definition of the matches among lines, which come in order from text.
func (n *namer) name(lines []Line, text string, language lang.Language) {
	shape := n.outline(text, outline.LineEnd(text, min(len(text), lines[len(lines)-1].Offset+lookAhead)), language)
	for i, line := range lines {
		if line.Matches {
			lines[i].Definition = enclosingName(text, &shape, line.Offset)
		}
	}
}

func (n *namer) outline(text string, upTo int, language lang.Language) (shape outline.Outline) {
	key := xxh3.HashString(text) ^ xxh3.HashString(language.Name)
	n.mu.Lock()
	known := n.outlines[key]
	n.mu.Unlock()
	if known.bytes >= upTo {
		return outline.Outline{Definitions: known.definitions}
	}
	shape.Scan(text[:upTo], language)
	n.mu.Lock()
	defer n.mu.Unlock()
	if n.remembered += 1 + cap(shape.Definitions); n.outlines == nil || n.remembered > maxRemembered {
		n.outlines, n.remembered = map[uint64]partOutline{}, 1+cap(shape.Definitions)
	}
	n.outlines[key] = partOutline{shape.Definitions, upTo}
	return shape
}
