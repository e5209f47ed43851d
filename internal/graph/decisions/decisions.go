// Package decisions keeps, in git, which proposals a team has accepted or declined. Both stay away, so
// deleting what was accepted declines it.
//
// Each run that answers proposals adds one file, named after its content, and no later run edits it. So
// two branches never change the same file, and a server can merge them. All roles share the folder.
//
// A line of a file is "accepted" or "declined", a concept file's path from the project's root, and a
// term unless the proposal was the concept itself, with tabs between them.
package decisions

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"maps"
	"os"
	"path"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/terraphim/tkg/internal/sys/project"
	"github.com/terraphim/tkg/internal/sys/safefile"
	"github.com/terraphim/tkg/internal/text/words"
	"github.com/terraphim/tkg/kgbuild"
	"github.com/terraphim/tkg/thesaurus"
)

// Dir is the record's folder, from the project's root.
const Dir = project.DirName + "/answers"

const (
	header   = "# What `tkg propose` will not offer again. Commit it; delete a line to be asked again.\n"
	maxBytes = 16 << 20
)

// Answer is what a team said to a proposal.
type Answer string

// The answers.
const (
	Accepted Answer = "accepted"
	Declined Answer = "declined"
)

// Subject is a concept file, or a term for one.
type Subject struct{ File, Term string }

func subject(file, term string) Subject {
	return Subject{norm.NFC.String(words.OneLine(file)), thesaurus.Key(term)}
}

// Record holds answers.
type Record map[Subject]Answer

// Read returns all the project's answers.
func Read(graph kgbuild.Graph) (Record, error) {
	entries, err := os.ReadDir(graph.Abs(Dir))
	if err != nil && !safefile.IsAbsent(err) {
		return nil, err
	}
	record := Record{}
	for _, entry := range entries {
		if path.Ext(entry.Name()) != ".txt" || entry.Name()[0] == '.' {
			continue
		}
		if err := record.read(graph, path.Join(Dir, entry.Name())); err != nil {
			return nil, err
		}
	}
	return record, nil
}

// read adds a file's answers. Of a merge conflict it takes both sides.
func (r Record) read(graph kgbuild.Graph, name string) error {
	data, err := graph.Read(name, maxBytes)
	if err != nil {
		return err
	}
	text := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(safefile.Text(data)))
	for i, line := range strings.Split(text, "\n") {
		line = words.OneLine(line) // an editor may have made spaces of the tabs
		if line == "" || strings.ContainsAny(line[:1], "#<=>|") {
			continue
		}
		word, rest, _ := strings.Cut(line, " ")
		file, term, isConcept := strings.Cut(rest+" ", ".md ")
		answer := Answer(strings.ToLower(word))
		if !isConcept || answer != Accepted && answer != Declined {
			return &kgbuild.Fault{
				Path: name, Line: i + 1, Problem: fmt.Sprintf("cannot read %.60q", line),
				Remedy: "write accepted or declined, a concept file's path and perhaps a term, or delete the line",
			}
		}
		r.Set(file+".md", term, answer)
	}
	return nil
}

// Has reports whether the concept file, or the term for it if that is not empty, has had an answer.
func (r Record) Has(file, term string) bool { return r[subject(file, term)] != "" }

// Set records an answer.
func (r Record) Set(file, term string, answer Answer) { r[subject(file, term)] = answer }

func (r Record) text() []byte {
	text := []byte(header)
	for _, s := range slices.SortedFunc(maps.Keys(r), func(a, b Subject) int {
		return cmp.Or(strings.Compare(a.File, b.File), strings.Compare(a.Term, b.Term))
	}) {
		text = fmt.Appendln(text, strings.TrimSpace(string(r[s])+"\t"+s.File+"\t"+s.Term))
	}
	return text
}

// Batch is the answers of one run. The zero value has none.
type Batch struct {
	// File is where they were last saved, from the project's root.
	File string

	answers Record
	// isOurs is false if an earlier run had made the same file.
	isOurs bool
}

// Save adds answers, and writes the batch in place of its last version. The caller holds the graph's lock.
func (b *Batch) Save(graph kgbuild.Graph, answers Record) error {
	if b.answers == nil {
		b.answers = Record{}
	}
	maps.Copy(b.answers, answers)
	text := b.answers.text()
	sum := sha256.Sum256(text)
	file := fmt.Sprintf("%s/%x.txt", Dir, sum[:6])
	if file == b.File {
		return nil
	}
	existed := safefile.Exists(graph.Abs(file))
	if _, err := graph.Write(file, text); err != nil {
		return err
	}
	last := *b
	b.File, b.isOurs = file, !existed
	if last.isOurs {
		return os.Remove(graph.Abs(last.File))
	}
	return nil
}
