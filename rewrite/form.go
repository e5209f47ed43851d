package rewrite

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"unicode"
)

// form is one shape of a command for which the new tool has an equivalent.
type form struct {
	// args are the alternatives for what follows the synonym.
	args []string
	// synonyms are those it is for, or with "!" those it is not for. With none, it is for all.
	synonyms []string
	// flags are the only ones allowed, each as "-x", "-x VALUE", "-x => -y" or "-x =>".
	flags []string
	// files are those of which one must exist.
	files  []string
	unless []string
	// as replaces the synonym, where the concept's title will not do.
	as string
}

// The terms of shell-args::, besides subcommands.
const (
	argsNone  = "none"  // no operand
	argsNever = "never" // the concept is for prose only
	termName  = "NAME"  // a package or script, not a path or URL
	termWord  = "WORD"  // any operand
	termPlain = "PLAIN" // a pattern that every dialect of regular expressions reads alike
	termRest  = "REST"  // whatever is left, flags too, passed on untouched
	repeated  = "..."   // after NAME or WORD: one or more
	arrow     = "=>"
)

// parseArgs splits an alternative such as "remove|rm => remove NAME..." into its terms and the
// words that replace its subcommand.
func parseArgs(args string) (terms, subcommand []string) {
	terms = strings.Fields(args)
	if len(terms) > 1 && terms[1] == arrow {
		end := 2
		for end < len(terms) && !isPlaceholder(terms[end]) {
			end++
		}
		return slices.Concat(terms[:1], terms[end:]), terms[2:end]
	}
	if args == argsNone {
		return nil, nil
	}
	return terms, nil
}

func isPlaceholder(term string) bool {
	return slices.Contains([]string{"NAME", "NAME...", "WORD", "WORD...", "PLAIN", "REST", "--"}, term)
}

func validArgs(args string) bool {
	terms, subcommand := parseArgs(args)
	for i, term := range terms {
		misspelt := !isPlaceholder(term) && (term != strings.ToLower(term) || term == arrow || term[0] == '-')
		if misspelt || i < len(terms)-1 && (term == termRest || strings.HasSuffix(term, repeated)) {
			return false
		}
	}
	return areArguments(strings.Join(subcommand, " "))
}

// areArguments reports whether text can stand in a command as nothing but arguments.
func areArguments(text string) bool {
	needsParsing := func(r rune) bool { return !unicode.IsLetter(r) && r != '-' && r != ' ' }
	return !strings.ContainsFunc(text, needsParsing) || commandWords("x "+text) != nil
}

// flag is one item of shell-flags::.
type flag struct {
	name, becomes string
	valued        bool
}

func parseFlag(item string) flag {
	from, to, renamed := strings.Cut(item, arrow)
	name, valued := strings.CutSuffix(strings.TrimSpace(from), " VALUE")
	if !renamed {
		to = name
	}
	return flag{name, strings.TrimSpace(to), valued}
}

func validFlag(item string) bool {
	f := parseFlag(item)
	isOneFlag := strings.HasPrefix(f.name, "-") && !strings.Contains(f.name, " ")
	return isOneFlag && areArguments(f.becomes) && (f.becomes != "" || !f.valued)
}

// isFor reports whether the form applies to a synonym.
func (f form) isFor(synonym string) bool {
	named := func(prefix string) bool {
		return slices.ContainsFunc(f.synonyms, func(s string) bool { return strings.EqualFold(s, prefix+synonym) })
	}
	onlySome := slices.ContainsFunc(f.synonyms, func(listed string) bool { return !strings.HasPrefix(listed, "!") })
	return !named("!") && (!onlySome || named(""))
}

// translate returns the edits that turn the command into the form's, if it has the form's shape.
func (f form) translate(c command, by claim) ([]edit, bool) {
	if !f.isFor(by.synonym) || c.sets(by.unless) || c.sets(f.unless) {
		return nil, false
	}
	for _, args := range f.args {
		if edits, ok := f.matchArgs(args, c, by.length); ok && (len(f.files) == 0 || hasFile(c.dir, f.files)) {
			head, ok := c.replaceHead(by.length, cmp.Or(f.as, by.title))
			return append(head, edits...), ok
		}
	}
	return nil, false
}

// matchArgs matches the command's words, from the given one on, with an alternative of shell-args::.
func (f form) matchArgs(args string, c command, from int) (edits []edit, ok bool) {
	terms, subcommand := parseArgs(args)
	repeating := false
	for at := from; at < len(c.words); at++ {
		word, term := c.words[at], ""
		if len(terms) > 0 {
			term = terms[0]
		}
		switch {
		case term == termRest:
			return edits, word.Text != "--" // tools differ on whether they pass this one on
		case word.Expands: // it could be a flag, or nothing
			return nil, false
		case word.Text == "--" && term == "--":
		case strings.HasPrefix(word.Text, "-"):
			change, used := f.matchFlag(c, at)
			if used == 0 {
				return nil, false
			}
			edits, at = append(edits, change...), at+used-1
			continue
		case !matchesTerm(strings.TrimSuffix(term, repeated), word.Text):
			return nil, false
		case subcommand != nil:
			edits, subcommand = append(edits, edit{word.Start, word.End, strings.Join(subcommand, " ")}), nil
		}
		repeating = strings.HasSuffix(term, repeated)
		if !repeating {
			terms = terms[1:]
		}
	}
	return edits, len(terms) == 0 || repeating || terms[0] == termRest
}

func matchesTerm(term, text string) bool {
	switch term {
	case termWord:
		return true
	case termPlain:
		return !strings.ContainsAny(text, `\()[]{}|+?`) && !strings.HasPrefix(text, "*")
	case termName:
		isPath := strings.Contains(text, "/") && (text[0] != '@' || strings.Count(text, "/") > 1)
		return text != "" && !isPath && !strings.ContainsAny(text[:1], ".~") && !strings.ContainsAny(text, "*?{") &&
			!slices.Contains([]string{".whl", ".zip", ".tar", ".gz", ".tgz"}, path.Ext(text))
	}
	return text != "" && slices.Contains(strings.Split(term, "|"), text)
}

// matchFlag returns the edit for the flag at a word, and how many words it takes: 0 if the form
// does not allow it.
func (f form) matchFlag(c command, at int) (edits []edit, used int) {
	word := c.words[at]
	name, _, joined := strings.Cut(word.Text, "=")
	for _, item := range f.flags {
		allowed := parseFlag(item)
		switch {
		case !strings.HasPrefix(c.source[word.Start:], allowed.name):
			continue
		case allowed.name == word.Text && !allowed.valued,
			allowed.name == name && joined && allowed.valued && strings.HasPrefix(name, "--"):
			used = 1
		case allowed.name == word.Text && at+1 < len(c.words) && !c.words[at+1].Expands:
			used = 2
		default:
			continue
		}
		change := edit{word.Start, word.Start + len(allowed.name), allowed.becomes}
		if allowed.becomes == "" {
			change.start, change.end = len(strings.TrimRight(c.source[:word.Start], " \t")), word.End
			if c.source[change.start-1] == '\n' { // keep the indent of a continued line
				change.start = word.Start
			}
		}
		return []edit{change}, used
	}
	return nil, 0
}
