// Package decisions keeps, in git, which proposals a team has accepted or declined. Both stay away, so
// deleting what was accepted declines it.
//
// A line of the file is "accepted" or "declined", a concept file's path from the project's root, and a
// term unless the proposal was the concept itself, with tabs between them. Lines are sorted by path, so
// that branches seldom change the same place. All roles share the file.
package decisions

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/terraphim/tkg/internal/sys/project"
	"github.com/terraphim/tkg/internal/sys/safefile"
	"github.com/terraphim/tkg/internal/text/words"
	"github.com/terraphim/tkg/kgbuild"
	"github.com/terraphim/tkg/thesaurus"
)

// File is the record's path from the project's root.
const File = project.DirName + "/proposals.txt"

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

// Record holds the answers.
type Record map[Subject]Answer

// Read returns the project's record, which is empty if there is no such file. Of a merge conflict it
// takes both sides.
func Read(graph kgbuild.Graph) (Record, error) {
	data, err := graph.Read(File, maxBytes)
	if err != nil {
		return nil, err
	}
	record := Record{}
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
			return nil, &kgbuild.Fault{
				Path: File, Line: i + 1, Problem: fmt.Sprintf("cannot read %.60q", line),
				Remedy: "write accepted or declined, a concept file's path and perhaps a term, or delete the line",
			}
		}
		record.Set(file+".md", term, answer)
	}
	return record, nil
}

// Has reports whether the concept file, or the term for it if that is not empty, has had an answer.
func (r Record) Has(file, term string) bool { return r[subject(file, term)] != "" }

// Set records an answer.
func (r Record) Set(file, term string, answer Answer) { r[subject(file, term)] = answer }

// Write saves the record. The caller holds the graph's lock.
func (r Record) Write(graph kgbuild.Graph) error {
	text := []byte(header)
	for _, s := range slices.SortedFunc(maps.Keys(r), func(a, b Subject) int {
		return cmp.Or(strings.Compare(a.File, b.File), strings.Compare(a.Term, b.Term))
	}) {
		text = fmt.Appendln(text, strings.TrimSpace(string(r[s])+"\t"+s.File+"\t"+s.Term))
	}
	_, err := graph.Write(File, text)
	return err
}
