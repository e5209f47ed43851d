package anchors

import (
	"github.com/terraphim/tkg/internal/code/symbols"
	"github.com/terraphim/tkg/internal/sys/cachefile"
	"github.com/terraphim/tkg/kgbuild"
)

// cacheRevision goes up whenever what is cached, or how a rule takes a symbol, changes.
const cacheRevision = "anchors 6 "

// fileClaims is what one set of rules makes of one version of a file. Most are empty, and encode to nothing.
// It holds no line numbers, so most edits leave it as it is.
type fileClaims struct {
	claims []claim
	// undecided holds Go types, for which an `impl` rule depends on interfaces in other files.
	undecided []symbols.Symbol
	generated bool
	// damage is a hash of the words behind the file's syntax errors, or 0 if it has none.
	damage uint64
}

func (v fileClaims) encode() []byte {
	if len(v.claims) == 0 && len(v.undecided) == 0 && v.damage == 0 {
		return nil
	}
	var out cachefile.Encoder
	out.Bool(v.generated)
	out.Uint64(v.damage)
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
	v := fileClaims{generated: in.Bool(), damage: in.Uint64(), claims: make([]claim, in.Count())}
	for i := range v.claims {
		v.claims[i] = claim{name: in.String(), rule: in.Int(), strength: in.Int()}
	}
	v.undecided = symbols.Decode(in)
	return v
}

// encodeRules leaves out the patterns' lines, so its result changes only if a file's claims could.
func encodeRules(list []kgbuild.Rule) []byte {
	var out cachefile.Encoder
	out.Int(len(list))
	for _, rule := range list {
		encodePatterns(&out, rule.Names)
		encodePatterns(&out, rule.Paths)
		out.Strings(rule.Kinds)
		out.Bool(rule.Private)
	}
	return out.Bytes
}

func encodePatterns(out *cachefile.Encoder, patterns []kgbuild.Pattern) {
	out.Int(len(patterns))
	for _, p := range patterns {
		out.String(p.Glob)
		out.Bool(p.Impl)
		out.Bool(p.Exclude)
	}
}

func decodeRules(data []byte) []kgbuild.Rule {
	in := cachefile.NewDecoder(data)
	list := make([]kgbuild.Rule, in.Count())
	for i := range list {
		list[i] = kgbuild.Rule{Names: decodePatterns(in), Paths: decodePatterns(in), Kinds: in.Strings(), Private: in.Bool()}
	}
	return list
}

func decodePatterns(in *cachefile.Decoder) []kgbuild.Pattern {
	patterns := make([]kgbuild.Pattern, in.Count())
	for i := range patterns {
		patterns[i] = kgbuild.Pattern{Glob: in.String(), Impl: in.Bool(), Exclude: in.Bool()}
	}
	return patterns
}
