package wikisync

import (
	"errors"
	"slices"
	"strings"

	"github.com/terraphim/tkg/internal/text/markdown"
	"github.com/terraphim/tkg/internal/text/redact"
	"github.com/terraphim/tkg/kgbuild"
)

// A pull leaves this comment in a concept's file, with the hash of the page that it took in. A sync writes
// over an edited page only if the file has that, so a reviewer may reword the edit before it is merged.
const editNotePrefix = "tkg took in wiki edit "

func editNote(editID string) string { return editNotePrefix + editID }

// A conceptEdit is what a person has changed on a concept's page.
type conceptEdit struct {
	// description is nil if it is as it was.
	description    *string
	added, removed []string
	// notes are the lines that they wrote among the generated sections.
	notes []string
}

func (c *conceptPage) edit() (edit conceptEdit) {
	head, _, _ := strings.Cut("\n"+c.body, "\n## ")
	headLines := textLines(head)
	var description []string
	words := []string{}
	for i, line := range textLines(c.body) {
		list, isWords := strings.CutPrefix(line, wordsLabel)
		isOurs := strings.Contains(c.Lines, lineHash(line))
		switch {
		case isWords && isOurs:
			words = c.Words
		case isWords:
			words = splitWords(redact.Text(list))
		case i < len(headLines) && line == descriptionLine(c.Description):
			description = append(description, c.Description)
		case isOurs:
		case i < len(headLines):
			description = append(description, redact.Text(line))
		default:
			edit.notes = append(edit.notes, redact.Text(line))
		}
	}
	if text := strings.Join(description, " "); text != c.Description {
		edit.description = &text
	}
	for _, word := range words {
		if !kgbuild.ValidTerm(word) {
			edit.notes = append(edit.notes, "Also called "+word)
		} else if !slices.Contains(c.Words, word) {
			edit.added = append(edit.added, word)
		}
	}
	isKept := func(word string) bool { return slices.Contains(words, word) }
	edit.removed = slices.DeleteFunc(slices.Clone(c.Words), isKept)
	return edit
}

// splitWords undoes wordsLine: a comma inside a code span is part of a word.
func splitWords(list string) []string {
	words := []string{""}
	for part, isCode := range markdown.Spans(list) {
		pieces := strings.Split(part, ",")
		if isCode {
			pieces = []string{uninline(part)}
		}
		words[len(words)-1] += pieces[0]
		words = append(words, pieces[1:]...)
	}
	return slices.DeleteFunc(mapped(words, strings.TrimSpace), func(word string) bool { return word == "" })
}

// applyTo returns the concept's file with the page's edit. If the description has changed there too, the
// page's becomes a note, and both is true.
func (c *conceptPage) applyTo(concept *kgbuild.Concept) (file []byte, both bool, err error) {
	edit := c.edit()
	rewording := kgbuild.Rewording{Notes: edit.notes, Comment: editNote(c.editID), Replaces: editNotePrefix}
	switch {
	case edit.description == nil || *edit.description == concept.Description:
	case concept.Description == c.Description:
		rewording.Description = edit.description
	default:
		rewording.Notes, both = slices.Insert(edit.notes, 0, *edit.description), true
	}
	for _, step := range []func(*kgbuild.Concept) ([]byte, error){
		func(c *kgbuild.Concept) ([]byte, error) { return c.Edit(nil, edit.removed) },
		func(c *kgbuild.Concept) ([]byte, error) { return c.AddSynonyms(edit.added...) },
		func(c *kgbuild.Concept) ([]byte, error) { return c.Reword(rewording), nil },
	} {
		file, err = step(concept)
		if err == nil {
			concept, err = kgbuild.Parse(concept.Path, file)
		}
		if err != nil {
			return nil, false, err
		}
	}
	return file, both, nil
}

// pullConcepts writes people's edits into the files of the graph's concepts.
func pullConcepts(s *snapshot, graph kgbuild.Graph, report *Report) error {
	edited := slices.DeleteFunc(s.conceptPages(), func(c *conceptPage) bool {
		return c.Project != graph.Name || c.editID == ""
	})
	if len(edited) == 0 {
		return nil
	}
	unlock, err := graph.Lock()
	if err != nil {
		return err
	}
	defer unlock()
	concepts, err := graph.Load()
	if err != nil && !errors.Is(err, kgbuild.ErrNoGraph) {
		return err
	}
	for _, page := range edited {
		at := slices.IndexFunc(concepts, func(c *kgbuild.Concept) bool { return c.Name() == page.Concept })
		if at < 0 || hasTakenIn(string(concepts[at].Source), page) {
			continue
		}
		file, both, err := page.applyTo(concepts[at])
		if err == nil {
			err = graph.Replace(concepts[at].Path, concepts[at].Source, file)
		}
		if err != nil {
			return err
		}
		change := page.change()
		change.Action = Update
		if both {
			change.Action = Merge
		}
		report.Changes = append(report.Changes, change)
	}
	return nil
}

// hasTakenIn reports whether a concept's file has the note of a page's edit. The note is ASCII, so
// without its zero bytes a file in UTF-16 shows it too.
func hasTakenIn(file string, page *conceptPage) bool {
	return strings.Contains(strings.ReplaceAll(file, "\x00", ""), editNote(page.editID))
}
