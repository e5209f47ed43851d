package wikisync

import (
	"slices"
	"strings"
	"time"

	"github.com/terraphim/tkg/internal/text/markdown"
	"github.com/terraphim/tkg/learnings"
)

// withEdits returns the page's learning as a person has left it. A changed title or section goes
// to its field, and whatever else they wrote goes to the notes.
func (p *page) withEdits() *learnings.Learning {
	if !p.isEdited() {
		return p.learning
	}
	l := p.learning.Clone()
	l.UpdatedAt = l.UpdatedAt.Add(time.Microsecond) // so that the edit leads a merge with the text it was made on
	was, is := markdown.Sections(renderBody(l, p.Concepts), 2), markdown.Sections(p.editedBody, 2)
	notes := []string{editTop(l, strings.TrimSpace(was[0].Text), strings.TrimSpace(is[0].Text))}

	oldText, unseen := map[string]string{}, map[string]*string{}
	for _, s := range was[1:] {
		oldText[strings.ToLower(s.Title)] = strings.TrimSpace(s.Text)
	}
	for _, part := range partsOf(l) {
		unseen[strings.ToLower(part.heading)] = part.text
	}
	for _, s := range is[1:] {
		key, text := strings.ToLower(s.Title), strings.TrimSpace(s.Text)
		field := unseen[key]
		delete(unseen, key)
		code, prose, hasCode := markdown.FirstBlock(text)
		prose = strings.TrimSpace(strings.Replace(prose, noFix, "", 1))
		switch {
		case field == nil:
			notes = append(notes, strings.TrimSpace("## "+s.Title+"\n\n"+text))
		case text == oldText[key]:
		case !hasCode:
			*field = prose
		default:
			if oldCode, _, _ := markdown.FirstBlock(oldText[key]); code != oldCode {
				*field = code
			}
			notes = append(notes, prose)
		}
	}
	for _, deleted := range unseen {
		*deleted = ""
	}
	l.Variants = slices.DeleteFunc(l.Variants, func(c learnings.Case) bool { return c == learnings.Case{} })
	notes = slices.DeleteFunc(slices.Insert(notes, 0, l.Content), func(note string) bool { return note == "" })
	l.Content = strings.Join(notes, "\n\n")
	if !sameText(p.learning, p.Text) { // the comment was edited, so what differs from it may be the old text
		l.UpdatedAt = p.learning.UpdatedAt
		return keepBoth(p.learning, l)
	}
	if old := p.learning.Fix; old != "" && !slices.Contains(l.Fixes(), old) {
		l.PutAside(old)
	}
	return l
}

// editTop takes the title from the part of a page above its first section, and returns the other new lines.
func editTop(l *learnings.Learning, was, is string) (added string) {
	known := strings.Split(was, "\n")
	var lines []string
	hasTitle := false
	for line := range strings.SplitSeq(is, "\n") {
		title, isTitle := strings.CutPrefix(line, "# ")
		switch {
		case line != "" && slices.Contains(known, strings.TrimSpace(line)):
		case isTitle && !hasTitle && !strings.Contains(is+"\n", known[0]+"\n"):
			l.Title, hasTitle = uninline(strings.TrimSpace(title)), true
		default:
			lines = append(lines, line)
		}
	}
	return strings.TrimSpace(strings.Join(lines, "\n"))
}
