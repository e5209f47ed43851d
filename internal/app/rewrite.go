package app

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/terraphim/tkg/guard"
	"github.com/terraphim/tkg/internal/text/jsonfile"
	"github.com/terraphim/tkg/internal/text/words"
	"github.com/terraphim/tkg/internal/trust"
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
func (w *Workspace) rewriteMode() (string, error) {
	mode := cmp.Or(w.env.rewriteMode, modeSuggest)
	if mode != modeSuggest && mode != modeApply && mode != modeOff {
		return modeSuggest, fmt.Errorf("TERRAPHIM_REWRITE_MODE is %q, and not suggest, apply or off", mode)
	}
	return mode, nil
}

// rewriteOptions lets in as much of the project's vocabulary as the user trusts.
func (w *Workspace) rewriteOptions() rewrite.Options {
	status, _ := w.Trust() // any doubt is a no
	role, trusted := w.env.rewriteRole, status.Steers()
	if trusted && !rewrite.IsCommandRole(role) {
		files := roleFiles(status.Root, role)
		trusted = files != nil && !slices.ContainsFunc(files, func(file string) bool { return !status.Covers(file) })
	}
	return rewrite.Options{Dir: w.Dir, Role: role, BuiltIn: w.env.builtIn, NoProject: !trusted,
		NoClone: status.State == trust.Changed}
}

// rewrite puts the command through the vocabulary. decision is the guard's on the original.
func (c Conversation) rewrite(command string, decision guard.Decision, reply *Reply) error {
	mode, err := c.rewriteMode()
	if mode == modeOff {
		return nil
	}
	try := func(change func(string) (rewrite.Result, error), mode, kind string) error {
		line := cmp.Or(reply.Command, command)
		result, err := change(line)
		switch {
		case !result.Changed:
			return err
		case c.Guard().Judge(result.Result).Decision > decision:
			return audit(modeRefused, kind, line, result.Result)
		case !c.Host.CanRewrite:
			mode = modeSuggest
		}
		note := "tkg's command vocabulary has a preferred form of this command, which was not changed: "
		err = audit(mode, kind, line, result.Result)
		if err == nil && mode == modeApply { // what cannot be logged is not applied
			note, reply.Command = "tkg rewrote this command by the user's command vocabulary, to: ", result.Result
		}
		reply.Notes = append(reply.Notes, note+jsonfile.Quote(words.Shorten(result.Result, maxQuotedCommand)))
		return err
	}
	rewriter := rewrite.New(c.rewriteOptions())
	if c.env.rewriteCommits {
		// A suggestion would arrive after the commit, so turning this on is enough to apply it.
		err = errors.Join(err, try(rewriter.CommitMessage, modeApply, "git-commit"))
	}
	return errors.Join(err, try(rewriter.Shell, mode, "pkg-mgr"))
}

// CheckRules returns what keeps the guard's rule files or the command vocabulary from working.
func (w *Workspace) CheckRules() (problems []Problem) {
	for _, err := range w.Guard().Problems() {
		problems = append(problems, Problem{err.Error(), "correct the file; the built-in rules hold meanwhile"})
	}
	if _, err := w.rewriteMode(); err != nil {
		problems = append(problems, Problem{err.Error(), "correct the variable; tkg suggests meanwhile"})
	}
	options := w.rewriteOptions()
	if options.NoProject && w.Project != "" && roleFiles(w.Project, options.Role) != nil {
		what := fmt.Sprintf("the graph of role %q is not trusted to rewrite commands", options.Role)
		return append(problems, Problem{what, "read it, then run `tkg trust --role NAME`"})
	}
	// A person may see faults in files that no agent may.
	options.NoProject = options.NoProject && !rewrite.IsCommandRole(options.Role)
	if _, err := rewrite.New(options).Shell("true"); err != nil {
		problems = append(problems, Problem{err.Error(), "mend that; no command is rewritten meanwhile"})
	}
	return problems
}
