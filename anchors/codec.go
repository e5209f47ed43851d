package anchors

import (
	"github.com/terraphim/tkg/internal/code/lang"
	"github.com/terraphim/tkg/internal/code/symbols"
	"github.com/terraphim/tkg/internal/sys/cachefile"
)

// cacheRevision goes up whenever what is cached, or how a rule takes a symbol, changes.
const cacheRevision = "anchors 2 "

func encodeFile(m symbols.File) []byte {
	var out cachefile.Encoder
	out.Int(bit(m.Generated))
	encodeSymbols(&out, m.Symbols)
	out.Strings(m.Unparsed)
	return out.Bytes
}

func decodeFile(data []byte) symbols.File {
	in := cachefile.NewDecoder(data)
	return symbols.File{Generated: in.Int() == 1, Symbols: decodeSymbols(in), Unparsed: in.Strings()}
}

func encodeSymbols(out *cachefile.Encoder, list []symbols.Symbol) {
	out.Int(len(list))
	for _, s := range list {
		out.String(s.Name)
		out.Int(s.Line)
		out.Int(int(s.Kind)<<2 | bit(s.Public)<<1 | bit(s.Test))
		if s.Kind.IsType() {
			out.Strings(s.Implements)
			out.Strings(s.Methods)
		}
	}
}

func decodeSymbols(in *cachefile.Decoder) []symbols.Symbol {
	list := make([]symbols.Symbol, in.Count())
	for i := range list {
		s := &list[i]
		s.Name, s.Line = in.String(), in.Int()
		flags := in.Int()
		s.Kind, s.Public, s.Test = lang.Kind(flags>>2), flags&2 != 0, flags&1 != 0
		if s.Kind.IsType() {
			s.Implements, s.Methods = in.Strings(), in.Strings()
		}
	}
	return list
}

// fileClaims is what one set of rules makes of one version of a file. Most are empty, and encode to nothing.
type fileClaims struct {
	claims []claim
	// undecided holds Go types, for which an `impl` rule depends on interfaces in other files.
	undecided []symbols.Symbol
	generated bool
	// damaged says that the file has a syntax error.
	damaged bool
}

func (v fileClaims) encode() []byte {
	if len(v.claims) == 0 && len(v.undecided) == 0 && !v.damaged {
		return nil
	}
	var out cachefile.Encoder
	out.Int(bit(v.generated)<<1 | bit(v.damaged))
	out.Int(len(v.claims))
	for _, c := range v.claims {
		out.String(c.name)
		out.Int(c.rule)
		out.Int(c.strength)
	}
	encodeSymbols(&out, v.undecided)
	return out.Bytes
}

func decodeClaims(data []byte) fileClaims {
	in := cachefile.NewDecoder(data)
	flags := in.Int()
	v := fileClaims{generated: flags&2 != 0, damaged: flags&1 != 0, claims: make([]claim, in.Count())}
	for i := range v.claims {
		v.claims[i] = claim{name: in.String(), rule: in.Int(), strength: in.Int()}
	}
	v.undecided = decodeSymbols(in)
	return v
}

func bit(set bool) int {
	if set {
		return 1
	}
	return 0
}
