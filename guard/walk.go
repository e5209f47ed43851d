package guard

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"time"

	"mvdan.cc/sh/v3/syntax"

	"github.com/terraphim/tkg/internal/text/shell"
)

// Past these limits the guard stops following a command, and asks.
const (
	maxSteps    = 50_000   // statements, counted each time round a loop
	maxDepth    = 32       // wrappers, shells and function calls inside each other
	maxExpanded = 32 << 20 // bytes of all words after expansion
	// maxTime covers what the counts cannot, such as a slow disk. An agent that gives up waiting
	// for the guard runs the command.
	maxTime = 2 * time.Second
)

// walker follows one command line through every branch, and keeps the strictest finding.
type walker struct {
	rules   *rulebook
	places  *places
	agent   Agent
	verdict Verdict
	explain bool
	stages  []Stage
	staged  map[Stage]bool

	steps, expanded, deepest int
	deadline                 time.Time
	functions                map[string]*function
	// deferred judges, when the script ends, what it has set up to run at some later time.
	deferred []func(*state)
	// written holds what the command line itself has put in files, by absolute path.
	written map[string]string
	// inScript names the package's script that is being judged, and scriptsSeen has each one so far.
	inScript    string
	scriptsSeen map[string]bool
}

// scope is what a statement inherits from those around it.
type scope struct {
	source string
	// stdin is empty when it is a terminal, or a file that the guard does not read.
	stdin string
	// stdout is the file that the statement writes over, if any.
	stdout string
	depth  int
	// remote is true on another machine or in a container, where no path can be looked up.
	remote bool
	// forked is true in a pipeline or the background, within the innermost function.
	forked bool
	// captured is true when the output goes to a pipe, a file or a substitution.
	captured bool
	// guessed is true where the guard only supposes that words are a command, and so at most asks.
	guessed bool
	// foreign is true in a shell whose syntax is only partly that of bash.
	foreign bool
}

type function struct {
	body            *syntax.Stmt
	source          string
	called, running bool
}

func newWalker(g *Guard, agent Agent, explain bool) *walker {
	return &walker{
		rules: &g.rules, verdict: Verdict{Decision: Allow},
		agent: agent, explain: explain, deadline: time.Now().Add(maxTime),
		places: &places{
			guard: g, made: map[string]bool{}, filled: map[string]bool{}, switches: map[string]switched{},
			git: gitView{},
		},
		staged: map[Stage]bool{}, functions: map[string]*function{}, written: map[string]string{},
		scriptsSeen: map[string]bool{},
	}
}

// report records what was found of the command with these words.
func (w *walker) report(words []string, found finding) {
	if w.inScript != "" {
		if !found.rule.InScripts {
			return
		}
		found.decision = min(found.decision, Ask)
		found.detail = "the script " + display(w.inScript) + " runs `" + display(strings.Join(words, " ")) + "`"
	}
	verdict := found.verdict()
	if found.decision > w.verdict.Decision {
		w.verdict = verdict
	}
	if !w.explain {
		return
	}
	stage := Stage{
		Stage: display(strings.Join(words, " ")), Matched: found.decision != 0, MatchedTerm: verdict.Pattern,
		Outcome: max(found.decision, Allow), Rule: verdict.Rule, Detail: found.detail,
	}
	if !w.staged[stage] {
		w.staged[stage], w.stages = true, append(w.stages, stage)
	}
}

// maxShown is how much of a command or path a message quotes.
const maxShown = 200

func display(text string) string {
	if len(text) > maxShown {
		text = strings.ToValidUTF8(text[:maxShown], "") + unknown
	}
	return replaceUnknown(strings.NewReplacer(wordBreak, " ", pipeFile, "<", "\n", " ").Replace(text), "…")
}

// raise reports one of the rules in shell.toml, which no pattern can express.
func (w *walker) raise(id string, words []string, detail string) {
	rule := w.rules.byID(id)
	w.report(words, finding{rule: rule, decision: rule.Decision, detail: detail})
}

func (w *walker) late() bool { return time.Until(w.deadline) < 0 }

// step counts one statement or command toward the limits.
func (w *walker) step(sc scope) {
	w.steps++
	w.deepest = max(w.deepest, sc.depth)
}

// exhausted reports whether a limit has been passed.
func (w *walker) exhausted(sc scope) bool {
	return w.steps > maxSteps || w.expanded > maxExpanded || sc.depth > maxDepth || w.late()
}

// script judges source as the whole life of a shell.
func (w *walker) script(source string, sc scope, st *state) outcome {
	outer := w.deferred
	w.deferred = nil
	result := w.evaluate(source, sc, st)
	for i := 0; i < len(w.deferred); i++ { // the list may grow
		w.deferred[i](cmp.Or(result.either(), st))
	}
	w.deferred = outer
	return result
}

// evaluate judges source as eval would run it.
func (w *walker) evaluate(source string, sc scope, st *state) outcome {
	sc.source, sc.depth = source, sc.depth+1
	w.expanded += len(source)
	if len(source) <= shell.MaxSize && w.exhausted(scope{}) {
		return ran(st, unknown)
	}
	stmts, err := shell.Parse(source)
	result := w.sequence(stmts, sc, st)
	if errors.Is(err, shell.ErrTooLong) {
		w.raise("too-complex", []string{source}, err.Error())
	} else if err != nil {
		w.raiseUnparsable(source, err, sc)
	}
	return result
}

func (w *walker) raiseUnparsable(source string, err error, sc scope) {
	rule := w.rules.byID("unparsable")
	if rule.Decision == Ask && !sc.guessed && !sc.foreign {
		rule.Decision = cmp.Or(w.agent.Unparsable, Ask)
	}
	w.report([]string{source}, finding{rule: rule, decision: rule.Decision, detail: display(err.Error())})
}

func (w *walker) sequence(stmts []*syntax.Stmt, sc scope, st *state) outcome {
	result, ended := outcome{ok: st}, false
	for _, stmt := range stmts {
		next := result.ok
		if !st.errexit || next == nil {
			next = result.either()
		}
		// What follows an exit is judged too, in case the guard has misread the flow.
		ended, st = ended || next == nil, cmp.Or(next, st)
		output := result.output
		result = w.statement(stmt, sc, st)
		result.output = concat(output, result.output)
	}
	if ended {
		return outcome{output: result.output}
	}
	return result
}

func (w *walker) statement(stmt *syntax.Stmt, sc scope, st *state) outcome {
	w.step(sc)
	if w.exhausted(sc) {
		return ran(st, unknown)
	}
	sc.forked = sc.forked || stmt.Background
	saved := w.redirect(stmt.Redirs, &sc, st)
	result := w.command(stmt.Cmd, sc, st)
	for _, to := range saved {
		w.save(to, result.output)
		result.output = ""
	}
	switch {
	case stmt.Background:
		return ran(st, result.output)
	case stmt.Negated && st.errexit: // set -e lets it fail
		return ran(result.either(), result.output)
	case stmt.Negated:
		return outcome{result.failed, result.ok, result.output}
	}
	return result
}

func (w *walker) command(command syntax.Command, sc scope, st *state) outcome {
	switch command := command.(type) {
	case nil:
		return ran(st, "")
	case *syntax.CallExpr:
		return w.variants(sc, st, func(e *expander) outcome { return w.call(command, e) })
	case *syntax.DeclClause:
		return w.variants(sc, st, func(e *expander) outcome { return ran(e.declare(command), "") })
	case *syntax.BinaryCmd:
		return w.pair(command, sc, st)
	case *syntax.Block:
		return w.sequence(command.Stmts, sc, st)
	case *syntax.Subshell:
		return ran(st, w.sequence(command.Stmts, sc, st).output)
	case *syntax.IfClause:
		return w.conditional(command, sc, st)
	case *syntax.CaseClause:
		w.nested(command.Word, sc, st)
		var result outcome
		for _, item := range command.Items {
			for _, word := range item.Patterns {
				w.nested(word, sc, st)
			}
			result = result.or(w.sequence(item.Stmts, sc, st))
		}
		return result.or(outcome{ok: st})
	case *syntax.WhileClause:
		return w.loop(st, func(st *state) outcome {
			return w.sequence(command.Do, sc, cmp.Or(w.sequence(command.Cond, sc, st).either(), st))
		})
	case *syntax.ForClause:
		return w.forLoop(command, sc, st)
	case *syntax.FuncDecl:
		w.define(command, sc)
		return ran(st, "")
	}
	return ran(st, w.nested(command, sc, st))
}

// nested judges the statements and substitutions inside a node that has no effect of its own.
func (w *walker) nested(node syntax.Node, sc scope, st *state) (output string) {
	syntax.Walk(node, func(node syntax.Node) bool {
		stmt, ok := node.(*syntax.Stmt)
		if ok {
			output = concat(output, w.statement(stmt, sc, st).output)
		}
		return !ok
	})
	return output
}

func (w *walker) pair(pair *syntax.BinaryCmd, sc scope, st *state) outcome {
	if shell.IsPipe(pair) {
		sc.forked = true
		source := sc
		source.captured = true
		sc.stdin = cmp.Or(w.statement(pair.X, source, st).output, "\n")
		return ran(st, w.statement(pair.Y, sc, st).output)
	}
	first := w.statement(pair.X, sc, st)
	if pair.Op == syntax.AndStmt {
		second := w.statement(pair.Y, sc, cmp.Or(first.ok, st))
		if first.failed != nil && first.failed.errexit {
			second.ok = join(second.ok, first.failed) // set -e lets a failure before && pass
		}
		return outcome{second.ok, join(first.failed, second.failed), concat(first.output, second.output)}
	}
	second := w.statement(pair.Y, sc, cmp.Or(first.failed, st))
	if first.failed == nil {
		return first
	}
	return outcome{ok: first.ok, output: first.output}.or(second)
}

func (w *walker) conditional(clause *syntax.IfClause, sc scope, st *state) outcome {
	if clause == nil {
		return outcome{ok: st}
	}
	test := w.sequence(clause.Cond, sc, st)
	then := w.sequence(clause.Then, sc, cmp.Or(test.ok, st))
	if len(clause.Cond) == 0 {
		return then
	}
	return then.or(w.conditional(clause.Else, sc, cmp.Or(test.failed, st)))
}

// loop judges a body, and once more if its first round changed what the next would do.
func (w *walker) loop(st *state, body func(*state) outcome) outcome {
	first := body(st)
	after := join(st, first.either())
	if after != st {
		after = join(after, body(after).either())
	}
	return ran(after, first.output)
}

func (w *walker) forLoop(clause *syntax.ForClause, sc scope, st *state) outcome {
	iter, ok := clause.Loop.(*syntax.WordIter)
	if !ok || iter.Name == nil {
		w.nested(clause.Loop, sc, st)
		return w.loop(st, func(st *state) outcome { return w.sequence(clause.Do, sc, st) })
	}
	return w.variants(sc, st, func(e *expander) outcome {
		items := e.fields(iter.Items)
		if !iter.InPos.IsValid() && len(iter.Items) == 0 {
			items = strings.Split(e.lookUp("@"), wordBreak)
		}
		if len(items) == 0 {
			items = []string{unknown}
		}
		result := ran(st, "")
		for _, item := range items {
			if w.exhausted(sc) {
				break
			}
			round := w.sequence(clause.Do, sc, result.ok.set(iter.Name.Value, notEmpty(item), false))
			result = ran(join(result.ok, round.either()), concat(result.output, round.output))
		}
		return result
	})
}

func (w *walker) define(decl *syntax.FuncDecl, sc scope) {
	f := &function{body: decl.Body, source: sc.source}
	for _, name := range append(slices.Clip(decl.Names), decl.Name) {
		if name != nil {
			w.functions[name.Value] = f
		}
	}
	// An agent's shell may outlive the command, and call the function later.
	w.deferred = append(w.deferred, func(st *state) {
		if !f.called {
			w.callFunction(f, []string{"", unknown}, sc, st)
		}
	})
}

func (w *walker) callFunction(f *function, words []string, sc scope, st *state) outcome {
	if f.running {
		if sc.forked {
			w.raise("fork-bomb", words, "")
		}
		return ran(st, unknown)
	}
	f.called, f.running = true, true
	sc.source, sc.depth, sc.forked = f.source, sc.depth+1, false
	result := w.statement(f.body, sc, st.set("@", strings.Join(words[1:], wordBreak), false))
	f.running = false
	after := result.either()
	if after == nil {
		return result
	}
	return ran(after.put(st.get("@")), result.output)
}
