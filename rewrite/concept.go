package rewrite

import (
	"slices"
	"strings"

	"github.com/terraphim/tkg/internal/cachefile"
	"github.com/terraphim/tkg/internal/shellcmd"
	"github.com/terraphim/tkg/kgbuild"
	"github.com/terraphim/tkg/thesaurus"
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
	// origins holds originCorrection if the concept came from a correction, and nobody wrote it.
	origins []string
}

// layer is the concepts of one folder, in the order of their files.
type layer []concept

func itemTexts(items []kgbuild.Item) []string {
	texts := make([]string, len(items))
	for i, item := range items {
		texts[i] = item.Text
	}
	return texts
}

func readLayer(files []*kgbuild.Concept) (concepts layer, err error) {
	for _, file := range files {
		c, err := readConcept(file)
		if err != nil {
			return nil, err
		}
		if len(c.forms) != 1 || !slices.Equal(c.forms[0].args, []string{argsNever}) {
			concepts = append(concepts, c)
		}
	}
	return concepts, nil
}

func readConcept(file *kgbuild.Concept) (concept, error) {
	c := concept{
		title:     file.Display(),
		synonyms:  itemTexts(slices.Concat(file.Synonyms, file.List(directiveSynonyms))),
		lockfiles: itemTexts(file.List(directiveLockfiles)),
		origins:   itemTexts(file.List(directiveOrigin)),
	}
	for i, synonym := range c.synonyms {
		c.synonyms[i] = strings.Join(strings.Fields(synonym), " ")
	}
	items := map[int][]string{}
	for _, name := range []string{directiveArgs, directiveFor, directiveFlags, directiveIf, directiveUnless} {
		for _, item := range file.List(name) {
			items[item.Line] = append(items[item.Line], strings.Join(strings.Fields(item.Text), " "))
		}
	}
	for _, directive := range file.Directives {
		if problem, remedy := c.take(directive, items[directive.Line]); problem != "" {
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
			return "shell-args:: is not understood", "write none, never, or subcommands and then NAME, NAME..., WORD, WORD..., PLAIN, -- and REST"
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
		if f.as = directive.Value; commandWords(f.as) == nil {
			return "shell-as:: is not one plain command", "leave out pipes, redirections and variables"
		}
	default:
		return directive.Name + ":: is not a directive", "use shell-args, shell-for, shell-flags, shell-if, shell-unless, shell-as or shell-synonyms"
	}
	return "", ""
}

// commandWords returns the words of text as they are spelled, or nil unless text is a program and
// its arguments and nothing more. A concept's title can therefore never add a second command.
func commandWords(text string) (words []string) {
	commands, _ := shellcmd.Split(text)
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
		words = append(words, text[word.Start:word.End])
	}
	return words
}

// thesaurusLayer makes concepts that state no conditions. A key that is the concept's own name
// came from its file's stem, and is no synonym.
func thesaurusLayer(terms *thesaurus.Thesaurus) (concepts layer) {
	for entry := range terms.Entries() {
		if entry.Key != thesaurus.Key(entry.NTerm) {
			concepts = append(concepts, concept{title: entry.Display, synonyms: []string{entry.Key}})
		}
	}
	return concepts
}

func folderLayer(folder kgbuild.Folder) (layer, error) {
	data, err := folder.Cached("shell concepts 2", func(files []*kgbuild.Concept) ([]byte, error) {
		concepts, err := readLayer(files)
		return concepts.encode(), err
	})
	if err != nil {
		return nil, err
	}
	return decodeLayer(data), nil
}

func (l layer) encode() []byte {
	var out cachefile.Encoder
	out.Int(len(l))
	for _, c := range l {
		out.String(c.title)
		out.Strings(c.synonyms)
		out.Strings(c.unless)
		out.Strings(c.origins)
		out.Int(len(c.forms))
		for _, f := range c.forms {
			out.String(f.as)
			for _, list := range [][]string{f.args, f.synonyms, f.flags, f.files, f.unless} {
				out.Strings(list)
			}
		}
	}
	return out.Bytes
}

func decodeLayer(data []byte) layer {
	in := cachefile.NewDecoder(data)
	concepts := make(layer, in.Count())
	for i := range concepts {
		concepts[i] = concept{title: in.String(), synonyms: in.Strings(), unless: in.Strings(), origins: in.Strings()}
		for range in.Count() {
			f := form{as: in.String(), args: in.Strings(), synonyms: in.Strings(), flags: in.Strings(), files: in.Strings(), unless: in.Strings()}
			concepts[i].forms = append(concepts[i].forms, f)
		}
	}
	return concepts
}

// claim is a concept with the synonym of it that starts a command.
type claim struct {
	*concept
	synonym string
	// length is the number of the command's words that the synonym covers.
	length int
}

// find returns the concept with the longest synonym that starts the words. The first file wins a tie.
func (l layer) find(words []shellcmd.Word) (found claim) {
	for i := range l {
		for _, synonym := range l[i].synonyms {
			if length := covers(synonym, words); length > found.length {
				found = claim{&l[i], synonym, length}
			}
		}
	}
	return found
}

// covers returns how many words the phrase has if the command starts with them, and else 0.
// A concept file may capitalise a name, but the case of a flag is its meaning.
func covers(phrase string, words []shellcmd.Word) (length int) {
	if phrase == "" || words[0].Text == "" || phrase[0]|0x20 != words[0].Text[0]|0x20 {
		return 0
	}
	for part := range strings.SplitSeq(phrase, " ") {
		if length == len(words) || words[length].Expands {
			return 0
		}
		if text := words[length].Text; text != part && (strings.HasPrefix(part, "-") || text != strings.ToLower(part)) {
			return 0
		}
		length++
	}
	return length
}
