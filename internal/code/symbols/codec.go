package symbols

import (
	"github.com/terraphim/tkg/internal/code/lang"
	"github.com/terraphim/tkg/internal/sys/cachefile"
)

// Bytes returns the file's form in a cache, which Version keys.
func (f File) Bytes() []byte {
	var out cachefile.Encoder
	out.Bool(f.Generated)
	Encode(&out, f.Symbols)
	out.Strings(f.Unparsed)
	out.Int(f.HiddenAt)
	return out.Bytes
}

// FromBytes is the reverse of Bytes.
func FromBytes(data []byte) File {
	in := cachefile.NewDecoder(data)
	return File{Generated: in.Bool(), Symbols: Decode(in), Unparsed: in.Strings(), HiddenAt: in.Int()}
}

// Encode writes symbols for Decode.
func Encode(out *cachefile.Encoder, list []Symbol) {
	out.Int(len(list))
	for _, s := range list {
		out.String(s.Name)
		out.Int(int(s.Kind))
		out.Int(s.Line)
		out.Bool(s.Public)
		out.Bool(s.Test)
		out.Strings(s.Implements)
		out.Strings(s.Methods)
	}
}

// Decode reads what Encode wrote.
func Decode(in *cachefile.Decoder) []Symbol {
	list := make([]Symbol, in.Count())
	for i := range list {
		list[i] = Symbol{in.String(), lang.Kind(in.Int()), in.Int(), in.Bool(), in.Bool(), in.Strings(), in.Strings()}
	}
	return list
}
