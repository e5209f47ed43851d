package rewrite

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/terraphim/tkg/internal/text/shell"
	"github.com/terraphim/tkg/thesaurus"
)

// CommitMessage rewrites, as prose, the message of each git commit in a shell line, and keeps every
// other byte. It finds a message in -m, in a here-document that -m takes through cat, and in one
// that -F - reads. What it writes is quoted, so it stays text.
func (r *Rewriter) CommitMessage(source string) (Result, error) {
	commands, _ := shell.Split(source) // a line that does not parse is left alone
	m := messageEditor{source: source}
	for _, c := range commands {
		options, words := commitOptions(c)
		for _, option := range options {
			terms, err := r.terms()
			if err != nil {
				return Unchanged(source), err
			}
			m.terms = terms
			switch word := words[option.At]; {
			case (option.Name == "-m" || option.Name == "--message") && option.Value != "":
				m.from = word.Start + len(word.Text) - len(option.Value)
				m.parts(word.Node.Parts, quoteBare)
			case (option.Name == "-F" || option.Name == "--file") && option.Value == "-":
				m.from = 0
				m.hereDocuments(c.Stmt)
			}
		}
	}
	result := apply(source, m.edits, len(m.edits))
	if after, _ := shell.Split(result.Result); result.Changed && len(after) != len(commands) {
		return Unchanged(source), nil // a term has come to read as the end of a here-document
	}
	return result, nil
}

var (
	gitGrammar    = shell.Grammar{Valued: []string{"-C", "-c", "--git-dir", "--work-tree"}, InOrder: true}
	commitGrammar = shell.Grammar{Valued: []string{
		"-m", "-F", "-C", "-c", "-t", "-S?", "-u?", "--message", "--file", "--author", "--date", "--trailer",
	}}
)

// commitOptions returns the options of a git commit, and the words that their indexes refer to.
func commitOptions(c shell.Command) ([]shell.Option, []shell.Word) {
	texts := shell.Unwrap(c.Texts())
	if shell.Program(texts[0]) != "git" {
		return nil, nil
	}
	texts = texts[1:]
	operands := gitGrammar.Read(texts).Operands
	if len(operands) == 0 || texts[operands[0]] != "commit" {
		return nil, nil
	}
	texts = texts[operands[0]+1:]
	args := commitGrammar.Read(texts)
	return args.Options, c.Words[len(c.Words)-len(texts):]
}

type messageEditor struct {
	source string
	terms  vocabulary
	// from is where the message starts, after any flag that is joined to it.
	from  int
	edits []edit
}

func quoteBare(text string) string {
	if quoted, err := syntax.Quote(text, syntax.LangPOSIX); err == nil {
		return quoted
	}
	return "'" + quoteSingle(text) + "'"
}

func quoteSingle(text string) string { return strings.ReplaceAll(text, "'", `'\''`) }

func quoteDouble(text string) string { return strings.ReplaceAll(quoteHereDocument(text), `"`, `\"`) }

func quoteHereDocument(text string) string {
	return strings.NewReplacer(`\`, `\\`, "$", `\$`, "`", "\\`").Replace(text)
}

func (m *messageEditor) parts(parts []syntax.WordPart, quote func(string) string) {
	for _, part := range parts {
		start, end := int(part.Pos().Offset()), int(part.End().Offset())
		switch part := part.(type) {
		case *syntax.Lit:
			m.prose(start, end, quote)
		case *syntax.SglQuoted:
			if !part.Dollar {
				m.prose(start+1, end-1, quoteSingle)
			}
		case *syntax.DblQuoted:
			m.parts(part.Parts, quoteDouble)
		case *syntax.CmdSubst:
			isOneCommand := len(part.Stmts) == 1 && !part.Backquotes && part.Stmts[0].Cmd != nil
			if isOneCommand && shell.Source(m.source, part.Stmts[0].Cmd) == "cat" {
				m.hereDocuments(part.Stmts[0])
			}
		}
	}
}

func (m *messageEditor) hereDocuments(stmt *syntax.Stmt) {
	for _, redirect := range stmt.Redirs {
		if redirect.Hdoc == nil {
			continue
		}
		quote := quoteHereDocument
		if shell.IsVerbatim(m.source, redirect) {
			quote = func(text string) string { return text }
		}
		for _, part := range redirect.Hdoc.Parts {
			// The last part's end takes in the closing word, which must stay.
			start := min(int(part.Pos().Offset()), len(m.source))
			if lit, ok := part.(*syntax.Lit); ok && strings.HasPrefix(m.source[start:], lit.Value) {
				m.prose(start, start+len(lit.Value), quote)
			}
		}
	}
}

func (m *messageEditor) prose(start, end int, quote func(string) string) {
	start, end = max(start, m.from), min(end, len(m.source))
	if last := len(m.edits) - 1; start >= end || last >= 0 && start < m.edits[last].end && end > m.edits[last].start {
		return
	}
	text := m.source[start:end]
	for match := range m.terms.matches(text, thesaurus.WholeWords) {
		if match.Display != text[match.Start:match.End] {
			m.edits = append(m.edits, edit{start + match.Start, start + match.End, quote(match.Display)})
		}
	}
}
