package wikisync

import (
	"slices"
	"strings"
	"time"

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
	was, is := splitSections(renderBody(l, p.Concepts)), splitSections(p.editedBody)
	notes := []string{editTop(l, was[0], is[0])}

	oldText, unseen := map[string]section{}, map[string]*string{}
	for _, s := range was[1:] {
		oldText[strings.ToLower(s.heading)] = s
	}
	for _, part := range partsOf(l) {
		unseen[strings.ToLower(part.heading)] = part.text
	}
	for _, s := range is[1:] {
		key := strings.ToLower(s.heading)
		field, old := unseen[key], oldText[key]
		delete(unseen, key)
		switch {
		case field == nil:
			notes = append(notes, strings.TrimSpace("## "+s.heading+"\n\n"+s.text))
		case s.text == old.text:
		case !s.hasCode:
			*field = strings.TrimSpace(strings.Replace(s.text, noFix, "", 1))
		default:
			if s.code != old.code {
				*field = s.code
			}
			notes = append(notes, strings.TrimSpace(strings.Replace(s.prose, noFix, "", 1)))
		}
	}
	for _, deleted := range unseen {
		*deleted = ""
	}
	l.Variants = slices.DeleteFunc(l.Variants, func(c learnings.Case) bool { return c == learnings.Case{} })
	l.Content = strings.Join(slices.DeleteFunc(slices.Insert(notes, 0, l.Content), func(note string) bool { return note == "" }), "\n\n")
	if !sameText(p.learning, p.Text) { // the comment was edited, so what differs from it may be the old text
		l.UpdatedAt = p.learning.UpdatedAt
		return keepBoth(p.learning, l)
	}
	if old := p.learning.Fix; old != "" && !slices.Contains(l.Fixes(), old) && !slices.Contains(l.ReplacedFixes, old) {
		l.ReplacedFixes = append(l.ReplacedFixes, old) // or a stale copy would bring it back
	}
	return l
}

// editTop takes the title from the part of a page above its first section, and returns the other new lines.
func editTop(l *learnings.Learning, was, is section) (added string) {
	known := strings.Split(was.text, "\n")
	var lines []string
	hasTitle := false
	for line := range strings.SplitSeq(is.text, "\n") {
		title, isTitle := strings.CutPrefix(line, "# ")
		switch {
		case line != "" && slices.Contains(known, strings.TrimSpace(line)):
		case isTitle && !hasTitle && !strings.Contains(is.text+"\n", known[0]+"\n"):
			l.Title, hasTitle = uninline(strings.TrimSpace(title)), true
		default:
			lines = append(lines, line)
		}
	}
	return strings.TrimSpace(strings.Join(lines, "\n"))
}
