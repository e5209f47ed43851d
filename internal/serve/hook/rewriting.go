package hook

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/terraphim/tkg/guard"
	"github.com/terraphim/tkg/internal/sys/project"
	"github.com/terraphim/tkg/internal/text/shell"
	"github.com/terraphim/tkg/internal/trust"
	"github.com/terraphim/tkg/kgbuild"
	"github.com/terraphim/tkg/rewrite"
)

// The modes of rewriting, and what the audit log says was done.
const (
	modeSuggest = "suggest"
	modeApply   = "apply"
	modeOff     = "off"
	// modeRefused is logged for a rewrite that the guard likes less than the original.
	modeRefused = "refused"
)

const maxQuotedCommand = 2000

// rewriteMode returns the user's mode, which is suggest even with an error.
func rewriteMode() (string, error) {
	mode := strings.ToLower(strings.TrimSpace(os.Getenv("TERRAPHIM_REWRITE_MODE")))
	if mode != "" && mode != modeSuggest && mode != modeApply && mode != modeOff {
		return modeSuggest, fmt.Errorf("TERRAPHIM_REWRITE_MODE is %q, and not suggest, apply or off", mode)
	}
	return cmp.Or(mode, modeSuggest), nil
}

// RoleFiles returns the files of the project at root that make up a role's vocabulary. The trust
// must cover them before that role rewrites commands. There are none for the command vocabulary,
// which trust always covers, or for a role that is not the project's.
func RoleFiles(root, role string) []string {
	if rewrite.IsCommandRole(role) {
		return nil
	}
	graph, err := kgbuild.Locate(root, role)
	if err != nil {
		return nil
	}
	files := []string{graph.Abs(graph.Dir), graph.Abs(graph.Thesaurus)}
	roles, _ := project.ReadRoles(root) // Locate has just read them
	if named, found := roles.Named(graph.Role); found && named.KG.Automata.Local != "" {
		files = append(files, named.KG.Automata.Local)
	}
	return files
}

// rewriteOptions lets in as much of the project's vocabulary as the user trusts.
func rewriteOptions(dir string, status trust.Status) rewrite.Options {
	options := rewrite.Options{Dir: dir, Role: os.Getenv("TERRAPHIM_REWRITE_ROLE"), BuiltIn: rewrite.BuiltInByLockfile, NoProject: !status.Steers()}
	if !options.NoProject && !rewrite.IsCommandRole(options.Role) {
		files := RoleFiles(status.Root, options.Role)
		options.NoProject = files == nil || slices.ContainsFunc(files, func(file string) bool { return !status.Covers(file) })
	}
	return options
}

// rewriting is the state of one command on its way through the vocabulary.
type rewriting struct {
	reply
	agent    Agent
	judge    *guard.Guard
	decision guard.Decision
	// line is the command that will run.
	line string
}

// rewriteCommand adds to r, the reply to a command on which the guard gave decision.
func (e event) rewriteCommand(r reply, judge *guard.Guard, decision guard.Decision, status trust.Status) (reply, error) {
	mode, err := rewriteMode()
	if mode == modeOff {
		return r, nil
	}
	w := rewriting{reply: r, agent: e.agent, judge: judge, decision: decision, line: e.command}
	rewriter := rewrite.New(rewriteOptions(e.dir, status))
	if shell.Listed("1 true on yes", strings.ToLower(os.Getenv("TKG_REWRITE_COMMITS"))) {
		// A suggestion would arrive after the commit, so turning this on is enough to apply it.
		err = errors.Join(err, w.try(rewriter.CommitMessage, modeApply, "git-commit"))
	}
	err = errors.Join(err, w.try(rewriter.Shell, mode, "pkg-mgr"))
	return w.reply, err
}

func (w *rewriting) try(change func(string) (rewrite.Result, error), mode, kind string) error {
	result, err := change(w.line)
	if !result.Changed {
		return err
	}
	if w.judge.Judge(result.Result).Decision > w.decision {
		return audit(modeRefused, kind, w.line, result.Result)
	}
	if !w.agent.canRewrite() {
		mode = modeSuggest
	}
	// What cannot be logged is not applied.
	if err = audit(mode, kind, w.line, result.Result); err != nil || mode == modeSuggest {
		w.notes = append(w.notes, "tkg's command vocabulary has a preferred form of this command, which was not changed: "+quoteCommand(result.Result))
		return err
	}
	w.line, w.command = result.Result, result.Result
	w.notes = append(w.notes, "tkg rewrote this command by the user's command vocabulary, to: "+quoteCommand(result.Result))
	return nil
}

func quoteCommand(command string) string {
	if len(command) > maxQuotedCommand {
		command = strings.ToValidUTF8(command[:maxQuotedCommand], "") + "..."
	}
	return string(quoteJSON(command))
}

// CheckRules returns what keeps the guard's rule files or the command vocabulary from working in dir.
func CheckRules(dir string) (problems []Problem) {
	judge, status, _ := event{dir: dir}.openGuard() // doctor reports on trust by itself
	for _, err := range judge.Problems() {
		problems = append(problems, Problem{err.Error(), "correct the file; the built-in rules hold meanwhile"})
	}
	if _, err := rewriteMode(); err != nil {
		problems = append(problems, Problem{err.Error(), "correct the variable; tkg suggests meanwhile"})
	}
	options := rewriteOptions(dir, status)
	if options.NoProject && status.Root != "" && RoleFiles(status.Root, options.Role) != nil {
		return append(problems, Problem{fmt.Sprintf("the graph of role %q is not trusted to rewrite commands", options.Role), "read it, then run `tkg trust --role NAME`"})
	}
	options.NoProject = options.NoProject && !rewrite.IsCommandRole(options.Role) // a person may see faults in files that no agent may
	if _, err := rewrite.New(options).Shell("true"); err != nil {
		problems = append(problems, Problem{err.Error(), "mend that; no command is rewritten meanwhile"})
	}
	return problems
}
