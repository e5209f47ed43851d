package guard

import (
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/tidwall/gjson"

	"github.com/terraphim/tkg/internal/sys/safefile"
)

// A project's own scripts delete build output and run programs from variables all day, so the guard
// looks in them only for what the rules mark as in-scripts, and then at most asks.

// maxManifest is the largest package.json that is read.
const maxManifest = 1 << 20

// runRecipes judges the recipes, or the package's script, that a command names.
func (w *walker) runRecipes(in *invocation, words []string, at site) {
	switch {
	case in.asksForHelp():
	case in.grammar.Runs == runsRecipes && !in.options.Has("-n", "--dry-run", "--dry", "--show", "--summary"):
		for _, name := range in.rest {
			w.judgeName(name, at)
		}
	case in.grammar.Runs == runsPackage && len(in.rest) > 0:
		w.judgeName(in.rest[0], at)
		w.runPackageScript(in.rest[0], at)
	case strings.Contains(words[0], "/") && !filepath.IsAbs(words[0]):
		w.judgeName(words[0], at)
	}
}

// nameWords returns the words of a recipe's name, or none if it is for tests, whose data is made to be lost.
func nameWords(name string) []string {
	words := strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return !unicode.IsLetter(r) && r != '2' })
	if slices.ContainsFunc(words, func(word string) bool { return oneOf(word, "test", "tests", "spec", "e2e") }) {
		return nil
	}
	return words
}

// judgeName judges a name as the command `recipe WORD...`.
func (w *walker) judgeName(name string, at site) {
	words := nameWords(filepath.Base(name))
	if len(words) == 0 || strings.Contains(name, "=") {
		return
	}
	files := w.rules.filesFor("recipe")
	m := matcher{invocation: readInvocation(files, "recipe", words), variable: at.env.exported, late: w.late}
	m.weigh = func(string, string) weight { return weight{} }
	if found := w.rules.consult(files, m); found.decision > Allow {
		found.detail = display(name)
		w.report([]string{name}, found)
	}
}

// runPackageScript judges a script of the nearest package.json, with those that run before and after it.
func (w *walker) runPackageScript(name string, at site) {
	if at.remote || isUnknown(at.dir) || len(nameWords(name)) == 0 {
		return
	}
	dir, manifest := nearestManifest(at.dir)
	outer := w.inScript
	scripts := gjson.GetBytes(manifest, "scripts")
	for _, key := range []string{"pre" + name, name, "post" + name} {
		script := scripts.Get(gjson.Escape(key)).Str
		if script != "" && !w.scriptsSeen[dir+"/"+key] {
			w.scriptsSeen[dir+"/"+key], w.inScript = true, key
			w.runScript(script, nil, at.in(dir))
		}
	}
	w.inScript = outer
}

func nearestManifest(start string) (dir string, text []byte) {
	for dir = filepath.Clean(start); ; dir = filepath.Dir(dir) {
		text, err := safefile.ReadText(filepath.Join(dir, "package.json"), maxManifest)
		if !safefile.IsAbsent(err) || dir == filepath.Dir(dir) {
			return dir, text
		}
	}
}
