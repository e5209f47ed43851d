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
		if slices.ContainsFunc(concepts, func(preferred concept) bool { return covers(preferred.title, c.words) > 0 }) {
			return nil
		}
	}
	if r.options.BuiltIn == BuiltInNever || !r.options.usesCommands() || !builtInMayKnow(c.words[0].Text) {
		return nil
	}
	if by := builtInLayer().find(c.words); by.concept != nil && r.options.admits(by.lockfiles, c.dir) {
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
	concepts := builtInLayer()
	known := concepts.find(c.words)
	title := strings.ToLower(by.title)
	twin := slices.IndexFunc(concepts, func(other concept) bool { return other.title == title })
	sameTool := slices.ContainsFunc(concepts, func(other concept) bool { return firstWord(other.title) == firstWord(title) })
	switch {
	case known.concept != nil && isBuiltInTitle(title):
		return firstForm(c, known, known.forms)
	case known.concept != nil && sameTool:
		// The user wants `uv pip install`, say: only the forms that lead there will do.
		return firstForm(c, known, slices.DeleteFunc(slices.Clone(known.forms), func(f form) bool {
			return !strings.HasPrefix(cmp.Or(f.as, known.title)+" ", title+" ")
		}))
	case twin >= 0:
		// A synonym of the user's own, for a command whose conditions are known.
		by.concept = &concepts[twin]
		return firstForm(c, by, by.forms)
	case isBuiltInTitle(title):
		return nil
	case known.length == by.length && by.length > 1:
		// Another tool's counterpart of `npm install` is as unlikely to take every flag, or no package.
		return firstForm(c, by, portable(known.forms))
	}
	return firstForm(c, by, []form{{args: []string{termRest, "-- " + termRest}}})
}

func isBuiltInTitle(title string) bool {
	for _, file := range builtInConcepts() {
		if file.Title == title {
			return true
		}
	}
	return false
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
