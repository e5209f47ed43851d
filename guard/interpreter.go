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
		w.inlineSQL(at.stdin, words, at)
	} else if len(code) == 0 {
		w.runByName(in.rest, at)
	}
}

// runByName judges a script that the guard does not read as the program that it is named after:
// bin/rails as rails, and node_modules/typeorm/cli.js as typeorm.
func (w *walker) runByName(words []string, at site) {
	if len(words) > 0 {
		w.judgeName(words[0], at)
	}
	if len(words) < 2 {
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

// databaseCall finds a call such as execute(…), or a template such as sql`…`.
var databaseCall = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)(?:[.>:]\$?(?:exec\w*|query\w*|run|do|prepare|raw|statement)|\bsql)\s*[("'\x60]`)
})

// quotedSQL finds the start of a quoted text with a statement that may destroy rows. Its group is the quote.
var quotedSQL = sync.OnceValue(func() *regexp.Regexp {
	const statement = `delete\s+from|drop\s+(?:table|database|schema)|truncate|update\s+\S+\s+set`
	return regexp.MustCompile(`(?i)("""|'''|["'\x60])(?:[^"'\x60]*;)?\s*(?:` + statement + `)\s`)
})

var destructiveVerbs = []string{"delete ", "drop ", "truncate ", "update "}

// inlineSQL asks about code that talks to a database and holds SQL which the rules would stop.
func (w *walker) inlineSQL(code string, words []string, at site) {
	lower := strings.ToLower(code)
	hasVerb := slices.ContainsFunc(destructiveVerbs, func(verb string) bool { return strings.Contains(lower, verb) })
	if !hasVerb || strings.Contains(lower, ":memory:") || !databaseCall().MatchString(code) {
		return
	}
	files := w.rules.filesFor("sql")
	for _, match := range quotedSQL().FindAllStringSubmatchIndex(code, maxSteps) {
		text, rest, _ := strings.Cut(code[match[3]:], code[match[2]:match[3]])
		// A statement that is put together from parts may get its condition later in the call.
		rest, _, _ = strings.Cut(rest[:min(len(rest), maxShown)], ")")
		if strings.Contains(strings.ToLower(rest), "where") {
			text += " where"
		}
		for _, statement := range sqlStatements(text) {
			w.step(at.scope)
			in := readInvocation(files, "sql", statement)
			if w.match(files, in, append([]string{"sql"}, statement...), at).decision > Allow {
				w.raise("inline-sql", words, display(text))
			}
		}
		if w.exhausted(at.scope) {
			return
		}
	}
}
