package guard

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"

	"github.com/terraphim/tkg/internal/text/shell"
)

// maxVariants is how many combinations of its variables' values a command is judged with.
const maxVariants = 64

// expander expands words as the shell would, with one choice of value for each variable. Globs
// stay as they are, for the path checks to weigh.
type expander struct {
	w     *walker
	sc    scope
	st    *state
	picks []pick
}

type pick struct {
	name         string
	index, count int
}

// variants runs judge for each combination of the values that the variables it reads may have.
func (w *walker) variants(sc scope, st *state, judge func(*expander) outcome) (result outcome) {
	e := &expander{w: w, sc: sc}
	for {
		e.st = st
		result = result.or(judge(e))
		for len(e.picks) > 0 && e.picks[len(e.picks)-1].index+1 == e.picks[len(e.picks)-1].count {
			e.picks = e.picks[:len(e.picks)-1]
		}
		if len(e.picks) == 0 || w.exhausted(sc) {
			return result
		}
		w.step(sc)
		e.picks[len(e.picks)-1].index++
	}
}

func (e *expander) lookUp(name string) string {
	values := e.st.get(name).values
	if len(values) == 1 {
		return values[0]
	}
	combinations := len(values)
	for _, p := range e.picks {
		if p.name == name {
			return values[p.index]
		}
		combinations *= p.count
	}
	if combinations > maxVariants {
		return unknown
	}
	e.picks = append(e.picks, pick{name: name, count: len(values)})
	return values[0]
}

// fields expands the words of a command.
func (e *expander) fields(words []*syntax.Word) (fields []string) {
	for _, word := range words {
		split := *word // SplitBraces changes its argument
		if !syntax.SplitBraces(&split) {
			fields = e.appendFields(fields, word)
			continue
		}
		for word, err := range expand.BracesSeq(nil, &split) {
			if err != nil || e.w.expanded > maxExpanded {
				fields = append(fields, anyList)
				break
			}
			fields = e.appendFields(fields, word)
		}
	}
	return fields
}

// wordCost is what a word counts toward maxExpanded beyond its length.
const wordCost = 32

func (e *expander) appendFields(fields []string, word *syntax.Word) []string {
	var field strings.Builder
	started := false
	end := func() {
		if started {
			fields = append(fields, field.String())
			e.w.expanded += wordCost
		}
		field.Reset()
		started = false
	}
	e.pieces(word, shell.Bare, func(text string, quoted, expanded bool) {
		breaks := wordBreak
		if expanded && !quoted {
			breaks += " \t\n"
		}
		for at := strings.IndexAny(text, breaks); at >= 0; at = strings.IndexAny(text, breaks) {
			field.WriteString(text[:at])
			started = started || at > 0
			end()
			text = strings.TrimLeft(text[at:], breaks)
		}
		field.WriteString(text)
		started = started || quoted || text != ""
	})
	end()
	return fields
}

// text expands a word that is not split, such as the value of an assignment.
func (e *expander) text(word *syntax.Word, quoting shell.Quoting) string {
	if word == nil {
		return ""
	}
	var text strings.Builder
	e.pieces(word, quoting, func(piece string, _, _ bool) { text.WriteString(piece) })
	return text.String()
}

func (e *expander) pieces(word *syntax.Word, quoting shell.Quoting, visit func(text string, quoted, expanded bool)) {
	first := true
	shell.Pieces(word.Parts, quoting, func(text string, expansion syntax.WordPart, quoted bool) {
		if _, isPipe := expansion.(*syntax.ProcSubst); expansion != nil {
			text, quoted = e.expansion(expansion), quoted || isPipe
		} else if first && !quoted {
			text = e.tilde(text)
		}
		first = false
		e.w.expanded += len(text)
		if e.w.expanded > maxExpanded {
			text = unknown
		}
		visit(text, quoted, expansion != nil)
	})
}

func (e *expander) tilde(text string) string {
	if !strings.HasPrefix(text, "~") {
		return text
	}
	user, _, _ := strings.Cut(text[1:], "/")
	rest := text[1+len(user):]
	switch user {
	case "":
		return strings.ReplaceAll(e.lookUp("HOME"), unknown, remoteHome) + rest
	case "+":
		return e.lookUp("PWD") + rest
	case "-":
		return e.lookUp("OLDPWD") + rest
	}
	return "/home/" + user + rest
}

func (e *expander) expansion(part syntax.WordPart) string {
	captured := e.sc
	captured.captured = true
	switch part := part.(type) {
	case *syntax.ParamExp:
		return e.parameter(part)
	case *syntax.CmdSubst:
		return strings.TrimRight(e.w.sequence(part.Stmts, captured, e.st).output, "\n")
	case *syntax.ProcSubst:
		return pipeFile + e.w.sequence(part.Stmts, captured, e.st).output
	case *syntax.ExtGlob:
		return "*"
	}
	e.w.nested(part, e.sc, e.st)
	return somewhere
}

func (e *expander) parameter(p *syntax.ParamExp) string {
	whole, _ := p.Index.(*syntax.Word)
	allElements := whole != nil && oneOf(whole.Lit(), "@", "*")
	transforms := p.Excl || p.Length || p.Slice != nil || p.Repl != nil || p.Flags != nil || len(p.Modifiers) > 0
	if p.Param == nil || transforms || p.Index != nil && !allElements {
		e.w.nested(p, e.sc, e.st)
		return unknown
	}
	value := e.named(p.Param.Value)
	if p.Exp == nil {
		if e.st.nounset && e.st.find(p.Param.Value) < 0 {
			return notEmpty(value)
		}
		return value
	}
	operand := e.text(p.Exp.Word, shell.Bare)
	switch p.Exp.Op {
	case syntax.ErrorUnset, syntax.ErrorUnsetOrNull:
		return cmp.Or(notEmpty(value), somewhere)
	case syntax.DefaultUnset, syntax.DefaultUnsetOrNull, syntax.AssignUnset, syntax.AssignUnsetOrNull:
		// A variable that the command does not set is most likely unset.
		if value == "" || value == unknown {
			return operand
		}
		return value
	case syntax.RemSmallSuffix, syntax.RemLargeSuffix:
		if !hasGlob(operand) {
			return strings.TrimSuffix(value, operand)
		}
	}
	return unknown
}

func (e *expander) named(name string) string {
	switch name {
	case "$", "RANDOM", "PPID", "BASHPID", "UID":
		return "12345"
	case "0", "USER", "LOGNAME":
		return somewhere
	case "*":
		name = "@"
	}
	position, err := strconv.Atoi(name)
	if err != nil {
		return e.lookUp(name)
	}
	parameters := strings.Split(e.lookUp("@"), wordBreak)
	if position < 1 || position > len(parameters) {
		return unknown
	}
	return parameters[position-1]
}

// assign returns the state after an assignment.
func (e *expander) assign(assign *syntax.Assign, export bool) *state {
	if assign.Index != nil {
		e.w.nested(assign.Index, e.sc, e.st)
	}
	value := e.text(assign.Value, shell.Bare)
	if assign.Array != nil {
		var elements []*syntax.Word
		for _, element := range assign.Array.Elems {
			if element.Value != nil {
				elements = append(elements, element.Value)
			}
		}
		value = strings.Join(e.fields(elements), wordBreak)
	}
	switch {
	case assign.Name == nil:
		return e.st
	case assign.Naked:
		v := e.st.get(assign.Name.Value)
		v.exported = v.exported || export
		return e.st.put(v)
	case assign.Index != nil:
		value = unknown
	case assign.Append && assign.Array != nil:
		value = e.lookUp(assign.Name.Value) + wordBreak + value
	case assign.Append:
		value = e.lookUp(assign.Name.Value) + value
	}
	e.w.expanded += len(value)
	if assign.Name.Value == "PWD" { // assigning it changes no folder
		return e.st
	}
	return e.st.set(assign.Name.Value, value, export)
}

func (e *expander) declare(decl *syntax.DeclClause) *state {
	export := decl.Variant.Value == "export" || slices.ContainsFunc(decl.Args, func(arg *syntax.Assign) bool {
		return arg.Name == nil && arg.Value != nil && arg.Value.Lit() == "-x"
	})
	for _, assign := range decl.Args {
		e.st = e.assign(assign, export)
	}
	return e.st
}
