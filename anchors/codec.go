package anchors

import (
	"github.com/terraphim/tkg/internal/code/symbols"
	"github.com/terraphim/tkg/internal/sys/cachefile"
)

// cacheRevision goes up whenever what is cached, or how a rule takes a symbol, changes.
const cacheRevision = "anchors 5 "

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
	out.Bool(v.generated)
	out.Bool(v.damaged)
	out.Int(len(v.claims))
	for _, c := range v.claims {
		out.String(c.name)
		out.Int(c.rule)
		out.Int(c.strength)
	}
	symbols.Encode(&out, v.undecided)
	return out.Bytes
}

func decodeClaims(data []byte) fileClaims {
	in := cachefile.NewDecoder(data)
	v := fileClaims{generated: in.Bool(), damaged: in.Bool(), claims: make([]claim, in.Count())}
	for i := range v.claims {
		v.claims[i] = claim{name: in.String(), rule: in.Int(), strength: in.Int()}
	}
	v.undecided = symbols.Decode(in)
	return v
}
