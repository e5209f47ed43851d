package guard

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"github.com/terraphim/tkg/internal/sys/safefile"
	"github.com/terraphim/tkg/internal/text/tomlfile"
)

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
	if !safefile.Exists(path) {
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
	file := &ruleFile{}
	if err == nil {
		err = tomlfile.DecodeStrictly(path, text, file)
	}
	if err == nil {
		err = b.check(file.from(path))
	}
	if err != nil {
		b.problems, b.broken = append(b.problems, err), append(b.broken, text)
		return
	}
	relaxes := false
	if paths := file.Paths; !trusted {
		relaxes = len(file.Programs)+len(paths.Temp)+len(paths.Build)+len(paths.Caches)+len(paths.NotDisks) > 0
		file.Programs, file.Paths = nil, pathLists{Precious: paths.Precious, System: paths.System, Roots: paths.Roots}
	}
	var added []Rule
	for i, rule := range file.Rules {
		switch {
		case !trusted && (rule.Decision == Allow || len(rule.Match) == 0 && rule.Decision < b.byID(rule.ID).Decision):
			relaxes = true
		case len(rule.Match) == 0:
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

// filesFor returns the files that may speak of a program or a rule, in rising order of authority.
func (b *rulebook) filesFor(name string) []*ruleFile {
	var files []*ruleFile
	for _, file := range builtInFiles() {
		if mentions(file.text, name) {
			files = append(files, file.parsed())
		}
	}
	return append(files, b.files...)
}

// inForce returns the rule with the decision that the user or the project gave it.
func (b *rulebook) inForce(rule Rule) Rule {
	rule.Decision = cmp.Or(b.decisions[rule.ID], rule.Decision)
	rule.Recoverable = rule.Recoverable && b.decisions[rule.ID] != Block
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
	for _, file := range b.filesFor(id) {
		if at := slices.IndexFunc(file.Rules, func(rule Rule) bool { return rule.ID == id }); at >= 0 {
			return b.inForce(file.Rules[at])
		}
	}
	return Rule{}
}

// paths joins the path lists of all files.
func (b *rulebook) paths() (lists pathLists) {
	defaults := slices.IndexFunc(builtInFiles(), func(f builtInFile) bool { return f.name == "paths.toml" })
	for _, file := range append([]*ruleFile{builtInFiles()[defaults].parsed()}, b.files...) {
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

// finding is what the rules say of one command. Its zero value means that none matched.
type finding struct {
	rule     Rule
	pattern  string
	decision Decision
	detail   string
}

// consult returns the strictest finding. A rule that allows lifts those of its own and earlier files.
func (b *rulebook) consult(files []*ruleFile, m matcher) (strictest finding) {
	if m.asksForHelp() {
		return strictest
	}
	for _, file := range files {
		var exception finding
		for _, written := range file.Rules {
			if written.Source == builtIn && b.lists.block != nil {
				break
			}
			rule := b.inForce(written)
			// Matching may run git, so a rule that could change nothing is not tried.
			isMoot := rule.Decision <= strictest.decision || m.inScript && !rule.InScripts
			if rule.Recoverable && m.spared || isMoot && written.Decision != Allow {
				continue
			}
			m.exact, m.recoverable = written.Decision == Allow, rule.Recoverable
			for _, text := range rule.Match {
				found := m.match(pattern(text))
				decision := min(found.ceiling, rule.Decision)
				if m.exact && found.ceiling != 0 && rule.Decision == Allow {
					exception = finding{rule, text, Allow, found.detail}
				} else if decision > strictest.decision {
					strictest = finding{rule, text, decision, found.detail}
				}
			}
		}
		if exception.decision != 0 {
			strictest = exception
		}
	}
	return strictest
}

// verdict words a finding for whoever sent the command.
func (f finding) verdict() Verdict {
	if f.rule.untrusted {
		return Verdict{
			Decision: f.decision, Rule: f.rule.ID,
			Reason:      "a rule in the project's .terraphim/guard.toml covers this command",
			Alternative: "have the user read the rule; its own wording is shown after `tkg trust`",
		}
	}
	reason := cmp.Or(f.rule.Reason, "a rule in "+f.rule.Source+" covers this command")
	if f.detail != "" {
		reason += ": " + f.detail
	}
	return Verdict{
		Decision: f.decision, Reason: reason, Pattern: f.pattern, Rule: f.rule.ID, Alternative: f.rule.Alternative,
	}
}
