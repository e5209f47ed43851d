package rewrite

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/terraphim/tkg/internal/sys/project"
	"github.com/terraphim/tkg/internal/text/shell"
)

// edit replaces source[start:end].
type edit struct {
	start, end int
	text       string
}

// apply makes edits that do not overlap, and that count as so many replacements.
func apply(source string, edits []edit, replacements int) Result {
	slices.SortFunc(edits, func(a, b edit) int { return cmp.Compare(a.start, b.start) })
	var out strings.Builder
	done := 0
	for _, e := range edits {
		out.WriteString(source[done:e.start])
		out.WriteString(e.text)
		done = e.end
	}
	out.WriteString(source[done:])
	return Result{out.String(), source, replacements, replacements > 0}
}

// command is one simple command, from its program on, with what is known of its surroundings.
type command struct {
	source string
	words  []shell.Word
	// dir is the folder it runs in, or empty if that is not known.
	dir string
	// variables are those that the line sets, anywhere.
	variables []string
}

// Shell rewrites the commands of a shell line, and keeps every other byte. It leaves alone a
// command for which no equivalent is known, and a line that does not parse.
func (r *Rewriter) Shell(source string) (Result, error) {
	layers, err := r.layers()
	if err != nil {
		return Unchanged(source), err
	}
	script, err := shell.Read(source)
	if len(source) > shell.MaxSize {
		return Unchanged(source), err
	}
	var edits []edit
	replacements, dirs := 0, folderStack{{r.options.Dir, len(source) + 1}}
	variables := variablesSet(script)
	changesNothing := func(e edit) bool { return source[e.start:e.end] == e.text }
	for _, simple := range script.Commands {
		c := command{source, simple.Words, dirs.at(simple.Start), variables}
		dirs.follow(simple)
		rewritable := c.unwrap()
		if !rewritable || slices.Contains(script.Defined, c.words[0].Text) {
			continue
		}
		changes := slices.DeleteFunc(r.translate(c, layers), changesNothing)
		if len(changes) > 0 {
			edits, replacements = append(edits, changes...), replacements+1
		}
	}
	return apply(source, edits, replacements), nil
}

// variablesSet lists the variables that a script assigns, by any of the usual means.
func variablesSet(script shell.Script) []string {
	names := slices.Clip(script.Assigned)
	for _, c := range script.Commands {
		texts := c.Texts()
		for _, text := range texts[:len(texts)-len(shell.Unwrap(texts))] {
			if name, _, ok := shell.Assignment(text); ok {
				names = append(names, name)
			}
		}
		if len(texts) > 1 && path.Base(texts[1]) == "activate" {
			names = append(names, "VIRTUAL_ENV")
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// sets reports whether the line sets a variable that matches one of the globs.
func (c command) sets(globs []string) bool {
	return slices.ContainsFunc(globs, func(glob string) bool {
		return slices.ContainsFunc(c.variables, func(name string) bool {
			matched, _ := path.Match(strings.ToUpper(glob), strings.ToUpper(name)) // a malformed glob matches nothing
			return matched
		})
	})
}

var otherEnvironments = []string{"sudo", "doas", "pkexec", "busybox", "toybox", "builtin"}

// unwrap moves past wrappers such as env and timeout. It reports whether the program is one to
// rewrite: not one that runs as another user or with another PATH, where the new tool may be
// missing, nor one that is quoted, which is how people ask for exactly that program.
func (c *command) unwrap() bool {
	texts := shell.Command{Words: c.words}.Texts()
	for range shell.MaxWrappers {
		inner, chdir := shell.Wrapped(texts)
		if inner == 0 {
			break
		}
		wrapper := shell.Program(texts[0])
		hasFlag := slices.ContainsFunc(texts[:inner], func(text string) bool { return strings.HasPrefix(text, "-") })
		if slices.Contains(otherEnvironments, wrapper) || wrapper == "env" && hasFlag || chdir.Name != "" {
			return false
		}
		texts, c.words = texts[inner:], c.words[inner:]
	}
	program := c.words[0]
	return !program.Expands && program.Text == c.source[program.Start:program.End]
}

// replaceHead puts the words of title in the place of the command's first words, and keeps the
// blanks between them.
func (c command) replaceHead(length int, title string) (edits []edit, ok bool) {
	with := commandWords(title)
	if with == nil {
		return nil, false
	}
	surplus := max(length-len(with), 0)
	for i, word := range c.words[:length] {
		switch {
		case i < surplus:
			next := c.words[i+1].Start
			if strings.Trim(c.source[word.End:next], " \t\\\r\n") != "" { // a redirection lies between
				return nil, false
			}
			edits = append(edits, edit{word.Start, next, ""})
		case i == length-1:
			edits = append(edits, edit{word.Start, word.End, strings.Join(with[i-surplus:], " ")})
		default:
			edits = append(edits, edit{word.Start, word.End, with[i-surplus]})
		}
	}
	return edits, true
}

// folderStack follows cd. Each entry holds until the shell that made it ends.
type folderStack []folderUntil

type folderUntil struct {
	dir string
	end int
}

func (s *folderStack) at(offset int) string {
	for (*s)[len(*s)-1].end <= offset {
		*s = (*s)[:len(*s)-1]
	}
	return (*s)[len(*s)-1].dir
}

func (s *folderStack) follow(c shell.Command) {
	if !slices.Contains([]string{"cd", "pushd", "popd"}, c.Words[0].Text) {
		return
	}
	dir, to := s.at(c.Start), c.Words[len(c.Words)-1]
	dir = filepath.Clean(project.UserPath(dir, to.Text))
	isUnknown := len(c.Words) == 1 || to.Expands || to.Text == "-" || to.Text == "~"
	if isUnknown || !filepath.IsAbs(dir) || len(dir) > maxPath {
		dir = ""
	}
	*s = append(*s, folderUntil{dir, c.ShellEnd})
}

// maxPath is the longest path that the kernel accepts.
const maxPath = 4096
