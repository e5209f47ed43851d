package guard

import (
	"bytes"
	"embed"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/pelletier/go-toml/v2"
)

// maxRuleFile is the size limit of a rule file.
const maxRuleFile = 256 << 10

// Rule gives a decision for the commands that match one of its patterns. docs/guard.md has the
// pattern language.
type Rule struct {
	ID          string   `toml:"id" json:"id"`
	Decision    Decision `toml:"decision" json:"decision"`
	Match       []string `toml:"match" json:"match,omitempty"`
	Reason      string   `toml:"reason" json:"reason,omitempty"`
	Alternative string   `toml:"alternative" json:"alternative,omitempty"`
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

var builtIns struct {
	once  sync.Once
	files []builtInFile
}

func builtInFiles() []builtInFile {
	builtIns.once.Do(func() {
		entries, _ := builtInFS.ReadDir("rules") // embedded, so it is there
		for _, entry := range entries {
			text, _ := builtInFS.ReadFile("rules/" + entry.Name())
			builtIns.files = append(builtIns.files, builtInFile{entry.Name(), text, sync.OnceValue(func() *ruleFile {
				file, err := parseRuleFile(text, "built-in")
				if err != nil {
					panic(err) // a test parses every built-in file
				}
				return file
			})})
		}
	})
	return builtIns.files
}

func builtIn(name string) *ruleFile {
	files := builtInFiles()
	return files[slices.IndexFunc(files, func(f builtInFile) bool { return f.name == name })].parsed()
}

// mentions reports whether the text of a rule file may hold a pattern for the program.
func mentions(text []byte, program string) bool {
	for from := 1; from < len(text) && program != ""; {
		at := bytes.Index(text[from:], []byte(program))
		if at < 0 {
			break
		}
		before, after := text[from+at-1], from+at+len(program)
		if strings.IndexByte(`"'|`, before) >= 0 && (after == len(text) || strings.IndexByte(`"'| `, text[after]) >= 0) {
			return true
		}
		from = after
	}
	return false
}

func parseRuleFile(text []byte, source string) (*ruleFile, error) {
	var file ruleFile
	if err := toml.NewDecoder(bytes.NewReader(text)).DisallowUnknownFields().Decode(&file); err != nil {
		if strict, ok := errors.AsType[*toml.StrictMissingError](err); ok {
			line, _ := strict.Errors[0].Position()
			return nil, fmt.Errorf("%s:%d: unknown key %q; see docs/guard.md for the keys", source, line, strings.Join(strict.Errors[0].Key(), "."))
		}
		if fault, ok := errors.AsType[*toml.DecodeError](err); ok {
			line, _ := fault.Position()
			source = fmt.Sprintf("%s:%d", source, line)
		}
		return nil, fmt.Errorf("%s: %w", source, err)
	}
	for i := range file.Rules {
		file.Rules[i].Source = source
	}
	return &file, nil
}
