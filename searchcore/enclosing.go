package searchcore

import (
	"bytes"
	"sync"

	"github.com/zeebo/xxh3"

	"github.com/terraphim/tkg/internal/filekind"
	"github.com/terraphim/tkg/internal/outline"
)

const (
	// lookAhead is how far past a line the definition that it leads up to may start.
	lookAhead = 2048
	// maxRemembered bounds the definitions that a Namer keeps, at about 64 bytes each.
	maxRemembered = 1 << 16
)

// Namer gives the chunks of an exact search their Definition. It remembers the outlines of the files
// it has seen lately, by their content. The zero value is ready, and safe for concurrent use.
type Namer struct {
	mu         sync.Mutex
	outlines   map[uint64]partOutline
	remembered int
}

// partOutline is the outline of a file's first bytes.
type partOutline struct {
	definitions []outline.Definition
	bytes       int
}

// Name sets the Definition of chunks, which are those of one file in order, given its content.
func (n *Namer) Name(chunks []Chunk, data []byte) {
	if len(chunks) == 0 {
		return
	}
	starts, at, number := make([]int, len(chunks)), 0, 1
	for i, chunk := range chunks {
		at, number = skipLines(data, at, chunk.Line-number), chunk.Line
		starts[i] = at
	}
	text := asString(data)
	shape := n.outline(text, outline.LineEnd(text, min(len(text), at+lookAhead)), filekind.LanguageOf(chunks[0].Source))
	for i, start := range starts {
		chunks[i].Definition = enclosingName(text, &shape, start)
	}
}

func (n *Namer) outline(text string, upTo int, language filekind.Language) (shape outline.Outline) {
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

// skipLines counts by the block, which is far faster than going from line to line.
func skipLines(data []byte, at, lines int) int {
	const block = 1024
	for ; at+block < len(data); at += block {
		inBlock := bytes.Count(data[at:at+block], []byte("\n"))
		if inBlock >= lines {
			break
		}
		lines -= inBlock
	}
	for ; lines > 0 && at < len(data); lines-- {
		at = outline.LineEnd(asString(data), at)
	}
	return at
}
