package codemap

import (
	"slices"

	"github.com/terraphim/tkg/internal/sys/cachefile"
)

// note is every mention of one name, in one way, in one file. In a doc, the name is a concept's.
type note struct {
	// qualifier is what stands before the name's dot, and in is the definition around it.
	name, qualifier, in string
	kind                noteKind
	// line is that of the first of count mentions.
	line, count int
}

type noteKind int

const (
	mentioned noteKind = iota
	called
	imported
	inHeading
)

// notebook gathers notes, and counts those that differ only in their line.
type notebook struct {
	notes []note
	at    map[note]int
}

func (b *notebook) add(n note, line int) {
	if b.at == nil {
		b.at = map[note]int{}
	}
	i, seen := b.at[n]
	if !seen {
		i = len(b.notes)
		b.at[n] = i
		n.line = line
		b.notes = append(b.notes, n)
	}
	b.notes[i].count++
}

// packedNotes are one file's notes as the cache has them, or empty. A large project has hundreds of thousands,
// which are unpacked only while their file is joined.
type packedNotes []byte

func (b *notebook) pack() packedNotes {
	if len(b.notes) == 0 {
		return nil
	}
	var out cachefile.Encoder
	codec{out: &out}.notes(&b.notes)
	return slices.Clone(out.Bytes) // without the spare room
}

// unpack returns the notes, in buffer's memory if that is large enough.
func (p packedNotes) unpack(buffer []note) []note {
	codec{in: cachefile.NewDecoder(p)}.notes(&buffer)
	return buffer
}
