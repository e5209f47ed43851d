package guard

import (
	"bytes"
	"cmp"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"sync"

	"github.com/pelletier/go-toml/v2"

	"github.com/terraphim/tkg/internal/safefile"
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

// rulebook holds what the user and the project add to the built-in rules.
type rulebook struct {
	// files are in rising order of authority.
	files []*ruleFile
	// decisions replace those of the rules with these ids.
	decisions map[string]Decision
	// broken holds the text of files that did not parse, and whose rules are therefore unknown.
	broken   [][]byte
	problems []error
	lists    prefixLists
}

func (b *rulebook) addProjectFile(root string, trusted bool) {
	path := ProjectFile(root)
	if !exists(path) {
		return
	}
	if _, err := safefile.Inside(root, path); err != nil {
		b.problems = append(b.problems, err)
		return
	}
	b.addFile(path, "project", trusted)
}

func (b *rulebook) addFile(path, owner string, trusted bool) {
	text, err := safefile.ReadText(path, maxRuleFile)
	if errors.Is(err, fs.ErrNotExist) {
		return
	}
	var file *ruleFile
	if err == nil {
		file, err = parseRuleFile(text, path)
	}
	if err == nil {
		err = b.check(file)
	}
	if err != nil {
		b.problems, b.broken = append(b.problems, err), append(b.broken, text)
		return
	}
	relaxes := !trusted && (len(file.Programs) > 0 || len(file.Paths.Temp)+len(file.Paths.Build)+len(file.Paths.Caches)+len(file.Paths.NotDisks) > 0)
	if !trusted {
		file.Programs, file.Paths = nil, pathLists{Precious: file.Paths.Precious, System: file.Paths.System, Roots: file.Paths.Roots}
	}
	var added []Rule
	for i, rule := range file.Rules {
		switch {
		case !trusted && (rule.Decision == Allow || len(rule.Match) == 0 && rule.Decision < b.byID(rule.ID).Decision):
			relaxes = true
		case len(rule.Match) == 0:
			if b.decisions == nil {
				b.decisions = map[string]Decision{}
			}
			b.decisions[rule.ID] = rule.Decision
		default:
			rule.untrusted = !trusted
			if !trusted || rule.ID == "" {
				rule.ID = fmt.Sprintf("%s-%d", owner, i+1)
			}
			added = append(added, rule)
		}
	}
	file.Rules = added
	b.files = append(b.files, file)
	if relaxes {
		b.problems = append(b.problems, fmt.Errorf("%s: what it relaxes is ignored until you run `tkg trust`", path))
	}
}

func (b *rulebook) check(file *ruleFile) error {
	for i, rule := range file.Rules {
		var err error
		switch {
		case rule.Decision < Allow || rule.Decision > Block:
			err = errors.New(`add decision = "allow", "ask" or "block"`)
		case len(rule.Match) == 0 && b.byID(rule.ID).ID == "":
			err = errors.New("add a match, or the id of a rule that `tkg guard --rules` lists")
		}
		for _, text := range rule.Match {
			err = cmp.Or(err, pattern(text).check())
		}
		if err != nil {
			return fmt.Errorf("%s: rule %d: %w", rule.Source, i+1, err)
		}
	}
	return nil
}

// filesFor returns the files that may speak of the program, in rising order of authority.
func (b *rulebook) filesFor(program string) []*ruleFile {
	var files []*ruleFile
	for _, file := range builtInFiles() {
		if mentions(file.text, program) {
			files = append(files, file.parsed())
		}
	}
	return append(files, b.files...)
}

// inForce returns the rule with the decision that the user or the project gave it.
func (b *rulebook) inForce(rule Rule) Rule {
	rule.Decision = cmp.Or(b.decisions[rule.ID], rule.Decision)
	return rule
}

func (b *rulebook) all() []Rule {
	var rules []Rule
	for _, file := range builtInFiles() {
		rules = append(rules, file.parsed().Rules...)
	}
	if b.lists.block != nil {
		rules = slices.DeleteFunc(rules, func(rule Rule) bool { return len(rule.Match) > 0 })
		for entry := range b.lists.block.Entries() {
			rules = append(rules, blockRule(entry))
		}
	}
	for _, file := range b.files {
		rules = append(rules, file.Rules...)
	}
	for i := range rules {
		rules[i] = b.inForce(rules[i])
	}
	return rules
}

// byID returns the zero Rule when no rule has the id.
func (b *rulebook) byID(id string) Rule {
	var files []*ruleFile
	for _, file := range builtInFiles() {
		if mentions(file.text, id) {
			files = append(files, file.parsed())
		}
	}
	for _, file := range append(files, b.files...) {
		if at := slices.IndexFunc(file.Rules, func(rule Rule) bool { return rule.ID == id }); at >= 0 {
			return b.inForce(file.Rules[at])
		}
	}
	return Rule{}
}

// paths joins the path lists of all files.
func (b *rulebook) paths() pathLists {
	lists := builtIn("paths.toml").Paths
	for _, file := range b.files {
		more := file.Paths
		lists = pathLists{
			slices.Concat(lists.Temp, more.Temp), slices.Concat(lists.Build, more.Build),
			slices.Concat(lists.Precious, more.Precious), slices.Concat(lists.Caches, more.Caches),
			slices.Concat(lists.System, more.System), slices.Concat(lists.Roots, more.Roots),
			slices.Concat(lists.NotDisks, more.NotDisks),
		}
	}
	return lists
}
