package failure

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/terraphim/tkg/internal/text/words"
)

// Kind is the class of a failure.
type Kind int

// The kinds. Those after Work are faults, and worth remembering.
const (
	// Passing is a search with no match, a slip or a bad moment.
	Passing Kind = iota
	// Work is a failing test, a finding in the code, or a script's own exception.
	Work
	// Other has no sign that tells its cause.
	Other
	// Missing is a program, module or library that is not there.
	Missing
	// Usage is a flag, command or target that a program does not have.
	Usage
	// Folder is a program run in the wrong place.
	Folder
	// Quoting is a word that the shell took for a pattern.
	Quoting
	// Setup needs a step or a setting first.
	Setup
)

// Fault is what a failed command line is known by.
type Fault struct {
	Kind Kind
	// Command is the part of the line that failed, and Line the line of its output that decides why.
	Command, Line string
	// Subject is the word that the fault is about, such as the missing program, if it has one.
	Subject string
	// Title says it for people, and Key is equal whenever the fault recurs.
	Title, Key string
}

// Diagnose finds why a command line failed with output.
func Diagnose(line, output string) Fault {
	lower := words.LowerASCII(output)
	isWork := containsAny(lower, workSigns) || hasFinding(output)
	found, f := findSign(line, output, lower, isWork)
	if found.phrases == nil {
		f.Line = firstError(output)
	}
	f.Command = blame(line, output, f.Subject)
	failed := lastOf(mainSteps(steps(f.Command)))
	switch {
	case found.phrases != nil:
	case isWork:
		f.Kind = Work
	case f.Line == "" || failed.readOnly() || failed.handlesFiles() || containsAny(lower, passingSigns):
		f.Kind = Passing
	case failed.isInline() || failed.job() == "test" || failed.job() == "lint":
		f.Kind = Work
	default:
		f.Kind = Other
	}
	if found.title == "" {
		f.Title = words.OneLine(strings.TrimSuffix(f.Command, " 2>&1"))
		if len(f.Title) > maxTitle/2 {
			f.Title = words.ShortLine(failed.head(2), maxTitle/2)
		}
		if f.Line != "" {
			f.Title = words.ShortLine(strings.TrimPrefix(f.Title+": "+f.Line, ": "), maxTitle)
		}
		pattern := patternOf(f.Line, failed)
		f.Key = failed.scope(pattern) + ": " + strings.Join(pattern, " ")
		return f
	}
	depth := failed.subcommandsBefore(f.Subject)
	f.Key = strings.NewReplacer("{}", f.Subject, "{program}", failed.head(min(1, depth))).Replace(found.title)
	subject := f.Subject
	if at := failed.find(f.Subject); at >= 0 && isFlag(failed.words[at]) && len(subject) == 1 {
		subject = "-" + subject
	}
	title := strings.NewReplacer("{}", subject, "{program}", failed.head(min(2, depth))).Replace(found.title)
	f.Title = words.ShortLine(title, maxTitle)
	return f
}

// IsSpecific reports whether the line tells this failure from others, as "1 test failed" does not.
func (f Fault) IsSpecific() bool {
	const fewestWords = 3
	return len(patternOf(f.Line, step{})) >= fewestWords && !containsAny(words.LowerASCII(f.Line), boilerplate)
}

// DecidingLine returns the line of output that says why a command failed, as it was printed.
func DecidingLine(output string) string { return Diagnose("", output).Line }

const maxTitle = 120

// findSign returns the first sign that output shows. The reports of tests and compilers quote all
// sorts of messages, so those show only a missing thing or step, or a word of the command itself.
func findSign(command, output, lower string, isWork bool) (sign, Fault) {
	for _, s := range signs {
		for _, phrase := range s.phrases {
			line, subject := findPhrase(phrase, output, lower)
			isOwn := func(part step) bool { return part.has(subject) }
			counts := !isWork || s.kind == Missing || s.kind == Setup
			if line != "" && (counts || slices.ContainsFunc(steps(command), isOwn)) {
				return s, Fault{Kind: s.kind, Line: line, Subject: subject}
			}
		}
	}
	return sign{}, Fault{}
}

// findPhrase returns the first line that has the phrase, and the word in place of its {}.
func findPhrase(phrase, output, lower string) (line, subject string) {
	context, rest, hasContext := strings.Cut(phrase, "*")
	if !hasContext {
		context, rest = "", phrase
	}
	before, after, hasSubject := strings.Cut(rest, "{}")
	anchor := cmp.Or(before, after)
	if !strings.Contains(lower, anchor) {
		return "", ""
	}
	for line := range strings.Lines(output) {
		lower := words.LowerASCII(line)
		at := strings.Index(lower, anchor)
		isQuotedSource := strings.HasPrefix(line, "    ") || strings.HasPrefix(line, "\t")
		if at < 0 || isQuotedSource || !strings.Contains(lower, context) || !strings.Contains(lower[at:], after) {
			continue
		}
		switch {
		case !hasSubject:
			return strings.TrimSpace(line), ""
		case before == "":
			subject = lastOf(strings.FieldsFunc(line[:at], endsToken))
		default:
			subject = cmp.Or(strings.FieldsFunc(line[at+len(before):], endsToken)...)
		}
		subject = strings.TrimSuffix(strings.TrimRight(subject, ".:"), ".__main__")
		if isLasting(subject) {
			return strings.TrimSpace(line), subject
		}
	}
	return "", ""
}

// isLasting tells the name of a program, module or flag from the path of a file that is being worked on.
func isLasting(subject string) bool {
	return subject != "" && !strings.HasPrefix(subject, ".") && !strings.HasPrefix(subject, "/") &&
		!strings.HasPrefix(subject, "~") && !strings.HasPrefix(subject, "@/")
}

// hasFinding reports whether a line of output points into a source file, as in a.go:3:7 or a.py:3: error.
func hasFinding(output string) bool {
	for field := range strings.FieldsSeq(output) {
		file, place, _ := strings.Cut(field, ":")
		extension := strings.TrimPrefix(path.Ext(file), ".")
		isPlace := strings.Contains(place, ":") && only(place, digits+":")
		if isPlace && isPlainWord(extension) {
			return true
		}
	}
	return false
}

// firstError picks the line that says most about a failure with no sign: a traceback's last
// exception, or else the first error that is not boilerplate.
func firstError(output string) string {
	lines := ErrorLines(output)
	lines = narrow(lines, func(line string) bool { return !containsAny(words.LowerASCII(line), boilerplate) })
	lines = narrow(lines, func(line string) bool { return containsAny(words.LowerASCII(line), strongWords) })
	if strings.Contains(output, "Traceback (most recent call last)") {
		return lastOf(narrow(lines, isException))
	}
	return cmp.Or(lines...)
}

func isException(line string) bool {
	name, _, _ := strings.Cut(line, ":")
	return !strings.Contains(name, " ") && (strings.HasSuffix(name, "Error") || strings.Contains(name, "Exception"))
}

// patternOf returns the words of a line without the run's particulars: paths, times, hashes,
// placeholders such as [PATH], and the failed command's own operands.
func patternOf(line string, failed step) (pattern []string) {
	operands := failed.operands()
	for t := range Tokens(line) {
		isPlaceholder := t.Text == strings.ToUpper(t.Text) && strings.Contains(line, "["+t.Text+"]") &&
			!strings.ContainsAny(t.Text, digits)
		if !t.Path && !isPlaceholder && !slices.Contains(operands, t.Text) {
			pattern = append(pattern, words.Fold(t.Text))
		}
	}
	return pattern
}

// scope is what two commands must share for a line of error to mean one fault. A short line, such
// as "Not Found", says so little that the subcommands must agree too.
func (s step) scope(pattern []string) string {
	const enough = 6
	if len(pattern) >= enough {
		return s.head(0)
	}
	return s.head(2)
}

func containsAny(text string, parts []string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}

func lastOf[T any](list []T) (last T) {
	if len(list) > 0 {
		last = list[len(list)-1]
	}
	return last
}

// narrow keeps the items that fit, unless none does.
func narrow[T any](all []T, fits func(T) bool) []T {
	if kept := slices.DeleteFunc(slices.Clone(all), func(item T) bool { return !fits(item) }); len(kept) > 0 {
		return kept
	}
	return all
}
