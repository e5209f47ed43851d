package searchcore

import (
	"github.com/terraphim/tkg/internal/filekind"
	"github.com/terraphim/tkg/internal/outline"
)

// NameDefinitions sets the Definition of the chunks that an exact search found in one file, given its content.
func NameDefinitions(chunks []Chunk, data []byte) {
	if len(chunks) == 0 {
		return
	}
	text, starts := asString(data), make([]int, len(chunks))
	at, number := 0, 1
	for i, chunk := range chunks {
		for ; number < chunk.Line && at < len(text); number++ {
			at = outline.LineEnd(text, at)
		}
		starts[i] = at
	}
	// What follows the last line matters only if that line leads up to a definition.
	const lookAhead = 2048
	text = text[:outline.LineEnd(text, min(len(text), at+lookAhead))]
	var shape outline.Outline
	shape.Scan(text, filekind.LanguageOf(chunks[0].Source))
	for i, start := range starts {
		chunks[i].Definition = enclosingName(text, &shape, start)
	}
}
