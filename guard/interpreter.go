package guard

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/terraphim/tkg/internal/text/shell"
)

// runInterpreter judges what Python, Node and their kin are given: a module or a script by its name,
// and code on the command line or in the input by the SQL that it executes.
func (w *walker) runInterpreter(in *invocation, words []string, at site) {
	if module := in.options.Named("-m"); len(module) > 0 && strings.HasPrefix(in.program, "py") {
		w.runByName(append([]string{module[0].Value}, words[module[0].At+2:]...), at)
		return
	}
	code := in.values(in.grammar.Code...)
	readsDownload := len(code) == 0 && strings.Contains(w.scriptInput(in.rest, at), downloaded)
	if readsDownload || oneOf(downloaded, code...) {
		w.raise("downloaded-script", words, "")
	}
	if len(code) == 0 && readsStdin(in.rest) {
		code = []string{at.stdin}
	} else if len(code) == 0 {
		w.runByName(in.rest, at)
	}
	for _, text := range code {
		w.inlineSQL(text, words, at)
	}
}

// runByName judges a script that the guard does not read as the program that it is named after:
// bin/rails as rails, and node_modules/typeorm/cli.js as typeorm.
func (w *walker) runByName(words []string, at site) {
	if len(words) == 0 {
		return
	}
	name := shell.Program(words[0])
	if _, inPackage, found := strings.Cut(words[0], "node_modules/"); found && !strings.HasPrefix(inPackage, ".") {
		name, _, _ = strings.Cut(strings.TrimPrefix(inPackage, "@"), "/")
	}
	if name != "" && !isUnknown(name) {
		w.run(append([]string{name}, words[1:]...), at)
	}
}

// executedText finds a call such as execute("…") or query(`…`), up to the quote that opens its text.
var executedText = sync.OnceValue(func() *regexp.Regexp {
	const call = `(?i)\b(?:exec\w*|query\w*|run|do|prepare|raw|text|sql|statement)`
	return regexp.MustCompile(call + `\s*\(?\s*[bfru]{0,2}("""|'''|["'\x60])`)
})

var destructiveVerbs = []string{"delete", "drop", "truncate", "update"}

// inlineSQL asks about code that executes SQL which the rules would hold.
func (w *walker) inlineSQL(code string, words []string, at site) {
	lower := strings.ToLower(code)
	hasVerb := slices.ContainsFunc(destructiveVerbs, func(verb string) bool { return strings.Contains(lower, verb+" ") })
	if !hasVerb || strings.Contains(lower, ":memory:") {
		return
	}
	for _, match := range executedText().FindAllStringSubmatchIndex(code, maxSteps) {
		text, rest, _ := strings.Cut(code[match[1]:], code[match[2]:match[3]])
		// A statement that is put together from parts may get its condition later in the call.
		rest, _, _ = strings.Cut(rest, ")")
		if strings.Contains(strings.ToLower(rest), "where") {
			text += " where"
		}
		for _, statement := range sqlStatements(text) {
			w.step(at.scope)
			statement = append([]string{"sql"}, statement...)
			files := w.rules.filesFor("sql")
			if w.match(files, readInvocation(files, "sql", statement[1:]), statement, at).decision > Allow {
				w.raise("inline-sql", words, display(text))
			}
		}
		if w.exhausted(at.scope) {
			return
		}
	}
}
