package cachefile

import (
	"encoding/binary"

	"github.com/terraphim/tkg/internal/sys/nocopy"
)

// Encoder appends values for a Decoder to read in the same order. Its zero value is ready.
// It stands in for encoding/gob, whose reflection and copying cost more than a whole warm run.
type Encoder struct{ Bytes []byte }

// Int appends a number that is not negative.
func (e *Encoder) Int(n int) { e.Bytes = binary.AppendUvarint(e.Bytes, uint64(n)) }

// Bool appends a flag.
func (e *Encoder) Bool(set bool) {
	if set {
		e.Int(1)
	} else {
		e.Int(0)
	}
}

// Uint64 appends a hash or stamp.
func (e *Encoder) Uint64(n uint64) { e.Bytes = binary.LittleEndian.AppendUint64(e.Bytes, n) }

// String appends s with its length.
func (e *Encoder) String(s string) {
	e.Int(len(s))
	e.Bytes = append(e.Bytes, s...)
}

// Blob is String for bytes.
func (e *Encoder) Blob(data []byte) { e.String(nocopy.String(data)) }

// Strings appends list with its length.
func (e *Encoder) Strings(list []string) {
	e.Int(len(list))
	for _, s := range list {
		e.String(s)
	}
}

// Decoder reads what an Encoder wrote. Past the end of its data it returns zero values.
type Decoder struct {
	data   []byte
	failed bool
}

// NewDecoder reads data, which must not change afterwards: decoded strings share its memory.
func NewDecoder(data []byte) *Decoder { return &Decoder{data: data} }

// OK reports whether every value asked for so far was there.
func (d *Decoder) OK() bool { return !d.failed }

// Int reads what Encoder.Int wrote.
func (d *Decoder) Int() int {
	n, size := binary.Uvarint(d.data)
	if size <= 0 || int(n) < 0 {
		d.failed = true
		return 0
	}
	d.data = d.data[size:]
	return int(n)
}

// Bool reads what Encoder.Bool wrote.
func (d *Decoder) Bool() bool { return d.Int() == 1 }

// Count reads an Int that counts the items or bytes that follow, and so cannot exceed what is left.
func (d *Decoder) Count() int {
	n := d.Int()
	if n > len(d.data) {
		d.failed = true
		return 0
	}
	return n
}

// Uint64 reads what Encoder.Uint64 wrote.
func (d *Decoder) Uint64() uint64 {
	if len(d.data) < 8 {
		d.failed = true
		return 0
	}
	n := binary.LittleEndian.Uint64(d.data)
	d.data = d.data[8:]
	return n
}

// Blob reads what Encoder.String wrote, as bytes that the caller must not change.
func (d *Decoder) Blob() []byte {
	n := d.Count()
	blob := d.data[:n:n]
	d.data = d.data[n:]
	return blob
}

// String reads what Encoder.String wrote, without copying it.
func (d *Decoder) String() string { return nocopy.String(d.Blob()) }

// Strings reads what Encoder.Strings wrote.
func (d *Decoder) Strings() []string {
	list := make([]string, d.Count())
	for i := range list {
		list[i] = d.String()
	}
	return list
}
