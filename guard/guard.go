// Package guard judges a shell command before it runs: allow, ask or block. It parses the command
// and follows its variables, folders and wrappers, so that it judges what would run and never text
// that only mentions it. What is dangerous is data, in rules/*.toml and the user's own rule files.
//
// The guard catches accidents. It is no sandbox: it does not read the programs that a command starts.
package guard

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/terraphim/tkg/internal/sys/project"
	"github.com/terraphim/tkg/thesaurus"
)

// Decision says whether a command may run. A greater one is stricter.
type Decision uint8

// The decisions. The zero value is none of them.
const (
	Allow Decision = iota + 1
	Ask
	Block
)

var decisionNames = [...]string{Allow: "allow", Ask: "ask", Block: "block"}

// String returns "allow", "ask" or "block".
func (d Decision) String() string { return decisionNames[d] }

// MarshalText spells the decision as String does.
func (d Decision) MarshalText() ([]byte, error) { return []byte(d.String()), nil }

// UnmarshalText reads what MarshalText wrote.
func (d *Decision) UnmarshalText(text []byte) error {
	at := slices.Index(decisionNames[:], string(text))
	if at < int(Allow) {
		return fmt.Errorf("decision %q is not allow, ask or block", text)
	}
	*d = Decision(at)
	return nil
}

// Verdict is the judgement of a command line: that of the first of its strictest commands.
// When it is allowed, nothing names a rule.
type Verdict struct {
	Decision Decision `json:"decision"`
	Reason   string   `json:"reason,omitempty"`
	Command  string   `json:"command"`
	// Pattern is the pattern that matched, and Rule the id of its rule.
	Pattern string `json:"pattern,omitempty"`
	Rule    string `json:"rule,omitempty"`
	// Alternative is a safer way to do the job.
	Alternative string `json:"alternative,omitempty"`
	// Stages is set by Explain.
	Stages []Stage `json:"stages,omitempty"`
	// Exported is what Agent.Exported will be once the line has run.
	Exported []string `json:"-"`
}

// Stage is the judgement of one command that the line would run.
type Stage struct {
	// Stage is the command after expansion. "…" stands for what cannot be known before it runs.
	Stage       string   `json:"stage"`
	Matched     bool     `json:"matched"`
	MatchedTerm string   `json:"matched_term,omitempty"`
	Outcome     Decision `json:"outcome"`
	Rule        string   `json:"rule,omitempty"`
	// Detail says what was found out about the command's paths.
	Detail string `json:"detail,omitempty"`
}

// Options say where commands would run and which rules hold there.
type Options struct {
	// Dir is the folder that commands start in. Empty means the working directory.
	Dir string
	// Trusted lets the project's rule file relax rules and give reasons in its own words.
	// Without it, the file can only make the guard stricter.
	Trusted bool
	// Blocklist, unless nil, replaces the built-in rules that match commands. As in Terraphim,
	// a key is the words that start a command, and its URL is the reason for blocking it.
	Blocklist *thesaurus.Thesaurus
	// Allowlist has for keys the words that start a command which no rule may stop.
	Allowlist *thesaurus.Thesaurus
	// Getenv gives HOME and TMPDIR as the commands would see them. Nil means os.Getenv.
	Getenv func(name string) string
}

// Guard judges commands for one folder. It is safe for concurrent use.
type Guard struct {
	dir, home, temp string
	rules           rulebook
}

// New reads the user's and the project's rule files. It cannot fail: the built-in rules hold
// whatever state those files are in, and Problems says what was wrong with them.
func New(options Options) *Guard {
	dir, err := filepath.Abs(options.Dir)
	if err != nil {
		dir = somewhere
	}
	getenv := options.Getenv
	if getenv == nil {
		getenv = os.Getenv
	}
	g := &Guard{dir: dir, home: getenv("HOME"), temp: getenv("TMPDIR")}
	g.rules = rulebook{decisions: map[string]Decision{}, lists: prefixLists{options.Blocklist, options.Allowlist}}
	if root, found := project.Find(dir); found {
		g.rules.addProjectFile(root, options.Trusted)
	}
	g.rules.addFile(UserFile(), "user", true)
	return g
}

const fileName = "guard.toml"

// UserFile is the path of the user's own rules.
func UserFile() string { return filepath.Join(project.UserConfigDir(), fileName) }

// ProjectFile is the path of the rules of the project at root.
func ProjectFile(root string) string { return filepath.Join(root, project.DirName, fileName) }

// Problems lists the faults in the rule files, each with its file and remedy.
func (g *Guard) Problems() []error { return g.rules.problems }

// Rules lists every rule in force, the built-in ones first.
func (g *Guard) Rules() []Rule { return g.rules.all() }

// Judge decides on a command line. It reads the file system, and runs git only to learn whether
// a path that would be destroyed is tracked. It never runs the command.
func (g *Guard) Judge(command string) Verdict { return g.judge(command, Agent{}, false) }

// Explain is Judge, with a stage for each command that the line would run.
func (g *Guard) Explain(command string) Verdict { return g.judge(command, Agent{}, true) }

func (g *Guard) judge(command string, agent Agent, explain bool) Verdict {
	w := newWalker(g, agent, explain)
	start := startingState(g.dir, g.home, g.temp).withAssignments(agent.Exported)
	end := w.script(command, scope{}, start)
	if w.exhausted(scope{depth: w.deepest}) {
		w.raise("too-complex", []string{unknown}, "")
	}
	w.verdict.Command, w.verdict.Stages = command, w.stages
	w.verdict.Exported = g.rules.exportsIn(cmp.Or(end.ok, end.failed, start))
	w.verdict.nameExports(agent.Exported)
	return w.verdict
}
