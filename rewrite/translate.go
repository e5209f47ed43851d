package rewrite

import (
	"cmp"
	"slices"
	"strings"
)

// translate returns the edits for one command. The first layer that speaks of the command decides,
// even if it decides to leave it alone.
func (r *Rewriter) translate(c command, layers []layer) []edit {
	for _, concepts := range layers {
		if by := concepts.find(c.words); by.concept != nil {
			if len(by.forms) == 0 {
				return inherit(c, by)
			}
			return firstForm(c, by, by.forms)
		}
		if slices.ContainsFunc(concepts, func(other concept) bool { return covers(other.title, c.words) > 0 }) {
			return nil
		}
	}
	if r.options.BuiltIn == BuiltInNever || !r.options.usesCommands() {
		return nil
	}
	by := builtInLayer(c.words[0].Text).find(c.words)
	if by.concept != nil && r.options.admits(by.lockfiles, c.dir) {
		return firstForm(c, by, by.forms)
	}
	return nil
}

func firstForm(c command, by claim, forms []form) []edit {
	if covers(by.title, c.words) > by.length { // `ls` to `ls -l` must not make `ls -l -l`
		return nil
	}
	for _, f := range forms {
		if edits, ok := f.translate(c, by); ok {
			return edits
		}
	}
	return nil
}

// inherit translates for a concept that states no conditions, with as much of the built-in ones as
// bears on it.
func inherit(c command, by claim) []edit {
	title := strings.ToLower(by.title)
	known := builtInLayer(c.words[0].Text).find(c.words)
	isBuiltIn := slices.ContainsFunc(builtInFiles(), func(f builtInFile) bool { return f.parsed().Title == title })
	if isBuiltIn {
		concepts := builtInLayer("")
		twin := slices.IndexFunc(concepts, func(other concept) bool { return other.title == title })
		switch {
		case known.length >= by.length, known.length > 0 && twin < 0:
			return firstForm(c, known, known.forms)
		case twin >= 0: // a synonym of the user's own, for a command whose conditions are known
			by.concept = &concepts[twin]
			return firstForm(c, by, by.forms)
		}
		return firstForm(c, by, []form{{args: []string{argsNone}}})
	}
	sameTool := known.length >= by.length && firstWord(known.title) == firstWord(title)
	if sameTool {
		// The user wants `uv pip install`, say: of the built-in forms, only those that lead there will do.
		forms := slices.DeleteFunc(slices.Clone(known.forms), func(f form) bool {
			return !strings.HasPrefix(cmp.Or(f.as, known.title)+" ", title+" ")
		})
		if edits := firstForm(c, known, forms); edits != nil {
			return edits
		}
	}
	switch {
	case known.length == by.length && by.length > 1:
		// Another counterpart of `npm install` is as unlikely to take every flag, or no package.
		return firstForm(c, by, portable(known.forms))
	case sameTool:
		return nil
	}
	return firstForm(c, by, foreignForms(title, strings.ToLower(by.synonym), by.promoted))
}

// foreignForms returns the forms for two commands of which the built-in set knows nothing.
func foreignForms(title, synonym string, promoted bool) []form {
	if forms := pairForms(title, synonym); forms != nil {
		return forms
	}
	// "Use X instead of Y" does not say that X takes Y's flags, unless X still runs Y, as `uv run pytest` does.
	if promoted && !strings.Contains(" "+title+" ", " "+synonym+" ") {
		return []form{{args: []string{argsNone, termWord + repeated}}}
	}
	return []form{{args: []string{termRest, "-- " + termRest}}}
}

// portable keeps of the forms what does not depend on the tool that they lead to: their shapes, and
// their flags as they were typed.
func portable(forms []form) (kept []form) {
	for _, f := range forms {
		if f.as != "" {
			continue
		}
		flags := make([]string, len(f.flags))
		for i, item := range f.flags {
			flags[i], _, _ = strings.Cut(item, arrow)
		}
		kept = append(kept, form{args: f.args, synonyms: f.synonyms, flags: flags})
	}
	return kept
}
