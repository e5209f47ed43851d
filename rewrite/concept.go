package rewrite

import (
	"slices"
	"strings"

	"github.com/terraphim/tkg/internal/text/shell"
	"github.com/terraphim/tkg/internal/text/words"
	"github.com/terraphim/tkg/kgbuild"
)

// The directives of a command concept. Each shell-args:: starts a form, and the lines after it
// belong to that form.
const (
	directiveLockfiles = "lockfiles"
	directiveSynonyms  = "shell-synonyms"
	directiveArgs      = "shell-args"
	directiveFor       = "shell-for"
	directiveFlags     = "shell-flags"
	directiveIf        = "shell-if"
	directiveUnless    = "shell-unless"
	directiveAs        = "shell-as"
)

// concept is a concept file as the shell rewriter sees it.
type concept struct {
	// title is the command that replaces a synonym.
	title     string
	synonyms  []string
	lockfiles []string
	// unless holds globs on the names of variables that the new tool would ignore.
	unless []string
	// forms are tried in turn. With none, the concept inherits.
	forms []form
	// promoted marks a concept that came from a correction, and that nobody wrote.
	promoted bool
}

func itemTexts(items []kgbuild.Item) (texts []string) {
	for _, item := range items {
		texts = append(texts, words.OneLine(item.Text))
	}
	return texts
}

func readConcept(file *kgbuild.Concept) (concept, error) {
	c := concept{
		title:     file.Display(),
		synonyms:  itemTexts(slices.Concat(file.Synonyms, file.List(directiveSynonyms))),
		lockfiles: itemTexts(file.List(directiveLockfiles)),
		promoted:  isPreference(file),
	}
	for _, directive := range file.Directives {
		problem, remedy := c.take(directive, itemTexts(directive.Items()))
		if problem != "" {
			return c, &kgbuild.Fault{Path: file.Path, Line: directive.Line, Problem: problem, Remedy: remedy}
		}
	}
	return c, nil
}

// take adds one directive to the concept, or says what is wrong with it.
func (c *concept) take(directive kgbuild.Directive, items []string) (problem, remedy string) {
	switch name := directive.Name; {
	case !strings.HasPrefix(name, "shell-"), name == directiveSynonyms:
		return "", ""
	case name == directiveArgs:
		c.forms = append(c.forms, form{args: items})
		if len(items) == 0 || slices.ContainsFunc(items, func(args string) bool { return !validArgs(args) }) {
			return "shell-args:: is not understood",
				"write none, never, or subcommands and then NAME, NAME..., WORD, WORD..., PLAIN, -- and REST"
		}
		return "", ""
	case name == directiveUnless && len(c.forms) == 0:
		c.unless = append(c.unless, items...)
		return "", ""
	case len(c.forms) == 0:
		return name + ":: belongs to no form", "put a shell-args:: line before it"
	}
	switch f := &c.forms[len(c.forms)-1]; directive.Name {
	case directiveFor:
		f.synonyms = append(f.synonyms, items...)
	case directiveIf:
		f.files = append(f.files, items...)
	case directiveUnless:
		f.unless = append(f.unless, items...)
	case directiveFlags:
		f.flags = append(f.flags, items...)
		if slices.ContainsFunc(items, func(flag string) bool { return !validFlag(flag) }) {
			return "shell-flags:: is not understood", "write each flag as -x, -x VALUE, -x => -y or -x =>"
		}
	case directiveAs:
		f.as = directive.Value
		if commandWords(f.as) == nil {
			return "shell-as:: is not one plain command", "leave out pipes, redirections and variables"
		}
	default:
		return directive.Name + ":: is not a directive",
			"use shell-args, shell-for, shell-flags, shell-if, shell-unless, shell-as or shell-synonyms"
	}
	return "", ""
}

// commandWords returns the words of text as they are spelled, or nil unless text is a program and
// its arguments and nothing more. A concept's title can therefore never add a second command.
func commandWords(text string) (spelled []string) {
	commands, _ := shell.Split(text)
	if len(commands) != 1 || len(commands[0].Stmt.Redirs) > 0 {
		return nil
	}
	all := commands[0].Words
	if all[0].Start > 0 || all[len(all)-1].End < len(text) || strings.HasSuffix(text, `\`) {
		return nil
	}
	for _, word := range all {
		if word.Expands {
			return nil
		}
		spelled = append(spelled, text[word.Start:word.End])
	}
	return spelled
}
