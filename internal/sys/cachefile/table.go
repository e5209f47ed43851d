package cachefile

import (
	"encoding/binary"
	"math"
	"sort"
	"strings"

	"github.com/terraphim/tkg/internal/sys/nocopy"
)

// Numbers is a list that is read where it lies, four bytes to a number. It is stored as a String.
type Numbers string

// NumbersOf packs a list.
func NumbersOf[T int32 | float32](list []T) Numbers {
	packed, _ := binary.Append(nil, binary.LittleEndian, list) // it fails only on types of no fixed size
	return Numbers(nocopy.String(packed))
}

// Len counts the numbers.
func (n Numbers) Len() int { return len(n) / 4 }

// Int returns the i'th of a list of int32.
func (n Numbers) Int(i int) int { return int(binary.LittleEndian.Uint32([]byte(n[4*i : 4*i+4]))) }

// Float returns the i'th of a list of float32.
func (n Numbers) Float(i int) float32 { return math.Float32frombits(uint32(n.Int(i))) }

// Table is a list of texts that is read where it lies, for a reader that wants few of many.
type Table struct {
	ends Numbers
	text string
}

// Table appends a list, to be read by Decoder.Table.
func (e *Encoder) Table(list []string) {
	ends, end := make([]int32, len(list)), 0
	for i, text := range list {
		end += len(text)
		ends[i] = int32(end)
	}
	e.String(string(NumbersOf(ends)))
	e.String(strings.Join(list, ""))
}

// Table reads a list without decoding its texts.
func (d *Decoder) Table() Table { return Table{ends: Numbers(d.String()), text: d.String()} }

// Len counts the texts.
func (t *Table) Len() int { return t.ends.Len() }

// At returns the i'th text.
func (t *Table) At(i int) string {
	if i == 0 {
		return t.text[:t.ends.Int(0)]
	}
	return t.text[t.ends.Int(i-1):t.ends.Int(i)]
}

// Find returns a text's place in a sorted table.
func (t *Table) Find(text string) (int, bool) {
	return sort.Find(t.Len(), func(i int) int { return strings.Compare(text, t.At(i)) })
}
