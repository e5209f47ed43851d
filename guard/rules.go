package guard

import (
	"bytes"
	"embed"
	"strings"
	"sync"

	"github.com/terraphim/tkg/internal/text/tomlfile"
)

// maxRuleFile is the size limit of a rule file.
const maxRuleFile = 256 << 10

const builtIn = "built-in"

// Rule gives a decision for the commands that match one of its patterns. docs/guard.md has the
// pattern language.
type Rule struct {
	ID          string   `toml:"id" json:"id"`
	Decision    Decision `toml:"decision" json:"decision"`
	Match       []string `toml:"match" json:"match,omitempty"`
	Reason      string   `toml:"reason" json:"reason,omitempty"`
	Alternative string   `toml:"alternative" json:"alternative,omitempty"`
	// Recoverable says that all the command destroys is files or commits, so a Reviewer may let it through.
	Recoverable bool `toml:"recoverable" json:"-"`
	// InScripts makes the rule ask about a package's script that holds such a command.
	InScripts bool `toml:"in-scripts" json:"-"`
	// Source is the rule's file, or "built-in".
	Source string `toml:"-" json:"source"`

	// untrusted rules keep their text from agents, whom it could instruct.
	untrusted bool
}

// ruleFile is one TOML file of rules.
type ruleFile struct {
	Rules    []Rule    `toml:"rule"`
	Programs []program `toml:"program"`
	Paths    pathLists `toml:"paths"`
}

// pathLists are globs that sort paths by what their loss would cost.
type pathLists struct {
	Temp     []string `toml:"temp"`
	Build    []string `toml:"build"`
	Precious []string `toml:"precious"`
	Caches   []string `toml:"caches"`
	System   []string `toml:"system"`
	Roots    []string `toml:"roots"`
	NotDisks []string `toml:"not-disks"`
}

//go:embed rules/*.toml
var builtInFS embed.FS

// builtInFile is parsed only when a command names one of its programs, which most never do.
type builtInFile struct {
	name   string
	text   []byte
	parsed func() *ruleFile
}

var builtInFiles = sync.OnceValue(func() (files []builtInFile) {
	entries, _ := builtInFS.ReadDir("rules") // embedded, so it is there
	for _, entry := range entries {
		text, _ := builtInFS.ReadFile("rules/" + entry.Name())
		parsed := sync.OnceValue(func() *ruleFile { return tomlfile.Embedded[ruleFile](string(text)).from(builtIn) })
		files = append(files, builtInFile{entry.Name(), text, parsed})
	}
	return files
})

// mentions reports whether the text of a rule file may hold a pattern for the program.
func mentions(text []byte, program string) bool {
	for from := 1; from < len(text) && program != ""; {
		at := bytes.Index(text[from:], []byte(program))
		if at < 0 {
			break
		}
		before, after := text[from+at-1], from+at+len(program)
		endsWord := after == len(text) || strings.IndexByte(`"'| `, text[after]) >= 0
		if endsWord && strings.IndexByte(`"'|`, before) >= 0 {
			return true
		}
		from = after
	}
	return false
}

// from names the file as the source of its rules.
func (f ruleFile) from(source string) *ruleFile {
	for i := range f.Rules {
		f.Rules[i].Source = source
	}
	return &f
}
