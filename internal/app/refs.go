package app

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/terraphim/tkg/internal/code/lang"
	"github.com/terraphim/tkg/internal/code/symbols"
	"github.com/terraphim/tkg/internal/sys/parallel"
	"github.com/terraphim/tkg/internal/text/words"
	"github.com/terraphim/tkg/searchcore"
)

// maxRefText is how many characters of a reference's line are kept.
const maxRefText = 200

// Ref is one line on which the code has a name.
type Ref struct {
	// File is relative to the scope's folder, and Line is that of the name.
	File string       `json:"file"`
	Line int          `json:"line"`
	Kind symbols.Role `json:"kind"`
	// In is the enclosing definition, such as "Pool.acquire", or "" at the top of a file.
	In   string `json:"in"`
	Text string `json:"text"`
	Test bool   `json:"test,omitempty"`

	found symbols.Reference
}

// Label says what the reference is and where, as in "call in Pool.acquire".
func (r Ref) Label() string {
	if r.In == "" {
		return string(r.Kind)
	}
	return fmt.Sprintf("%s in %s", r.Kind, words.Printable(r.In))
}

// Refs is the answer to "who uses this name".
type Refs struct {
	// Name is what was asked for, without its qualifier.
	Name string
	// Found is sorted by kind and then by place, with tests after all the rest.
	Found []Ref
	// Remarks say what the list does not: that it is empty and why, or what it may have mixed up or missed.
	Remarks []string
	Stats   searchcore.Stats
}

// Refs finds the references to a name, such as "Pool" or "Pool.acquire", that are of one of the kinds, or of
// any if none is given. The index picks the files that hold the word, and only those are parsed.
func (s *Scope) Refs(ctx context.Context, qualified string, kinds ...symbols.Role) (*Refs, error) {
	qualifier, name, err := splitName(qualified)
	if err := cmp.Or(err, checkKinds(kinds)); err != nil {
		return nil, err
	}
	var files, others []string
	request := searchcore.GrepRequest{
		Patterns: []string{strings.TrimRight(name, "?!")}, Literal: true, WholeWords: true, Detail: searchcore.NameOnly,
	}
	stats, err := s.Grep(ctx, request, func(file searchcore.FileMatches) error {
		if symbols.Reads(file.Source) {
			files = append(files, file.Source)
		} else {
			others = append(others, file.Source)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	refs := &Refs{Name: name, Stats: stats}
	if files, err = s.withComponents(ctx, files, name); err != nil {
		return nil, err
	}
	if err := s.readRefs(ctx, files, refs); err != nil {
		return nil, err
	}
	if err := s.applyGoRules(ctx, refs, kinds); err != nil {
		return nil, err
	}
	inCode := len(refs.Found)
	if qualifier == "" {
		s.dropOtherGoNames(refs)
	}
	refs.narrow(qualifier)
	refs.keep(kinds)
	refs.remarkOnGaps(qualified, inCode, len(files), others)
	return refs, nil
}

// splitName takes any language's way to write a member, and keeps only the innermost qualifier.
func splitName(qualified string) (qualifier, name string, err error) {
	bare := strings.TrimSuffix(strings.Trim(strings.TrimSpace(qualified), "`"), "()")
	parts := strings.FieldsFunc(strings.ReplaceAll(bare, "->", "."), func(r rune) bool {
		return strings.ContainsRune(`.:#\`, r)
	})
	isOdd := func(r rune) bool {
		return r <= unicode.MaxASCII && !words.IsIdentifierByte(byte(r)) || unicode.IsSpace(r)
	}
	for _, part := range parts {
		if word := strings.TrimRight(part, "?!"); word == "" || strings.ContainsFunc(word, isOdd) {
			parts = nil
		}
	}
	if len(parts) == 0 {
		return "", "", fmt.Errorf("%.80q is not a name such as Pool or Pool.acquire; search finds words and patterns",
			qualified)
	}
	if len(parts) > 1 {
		qualifier = parts[len(parts)-2]
	}
	return qualifier, parts[len(parts)-1], nil
}

func checkKinds(kinds []symbols.Role) error {
	for _, kind := range kinds {
		if !slices.Contains(symbols.Roles, kind) {
			return fmt.Errorf("no kind of reference is called %q; the kinds are %s", kind, symbols.Roles)
		}
	}
	return nil
}

// withComponents adds the file of a component such as Cart.vue, which need not hold its own name.
func (s *Scope) withComponents(ctx context.Context, files []string, name string) ([]string, error) {
	isComponent := func(file string) bool { return symbols.Reads(file) && lang.LanguageOf(file).Mining.Component }
	mayImportOne := func(file string) bool { return lang.LanguageOf(file).Syntax.Script }
	if !unicode.IsUpper([]rune(name)[0]) || len(files) > 0 && !slices.ContainsFunc(files, mayImportOne) {
		return files, nil
	}
	matches, _, err := s.FindFiles(ctx, searchcore.Request{Query: name + "."})
	for _, match := range matches {
		if strings.HasPrefix(path.Base(match.Path), name+".") && isComponent(match.Path) &&
			!slices.Contains(files, match.Path) {
			files = append(files, match.Path)
		}
	}
	return files, err
}

func (s *Scope) readRefs(ctx context.Context, files []string, refs *Refs) error {
	miners := make([]symbols.Miner, parallel.Workers())
	found, errs := make([][]Ref, len(files)), make([]error, len(files))
	parallel.Each(len(files), func(worker, i int) {
		if ctx.Err() == nil {
			found[i], errs[i] = s.refsIn(&miners[worker], files[i], refs.Name)
		}
	})
	for i := range miners {
		miners[i].Close()
	}
	for i, err := range errs {
		if err != nil {
			refs.remark("%s was not read: %v", words.QuoteIfNeeded(files[i]), err)
		}
	}
	refs.Found = slices.Concat(found...)
	return ctx.Err()
}

func (s *Scope) refsIn(miner *symbols.Miner, file, name string) ([]Ref, error) {
	data, err := s.Read(file)
	if err != nil {
		return nil, err
	}
	references, err := miner.References(file, data, name)
	if len(references) == 0 {
		return nil, err
	}
	lines, isTest := linesOf(data), lang.PurposeOf(file)&lang.Test != 0
	refs := make([]Ref, len(references))
	for i, r := range references {
		refs[i] = Ref{file, r.Line, r.Role, r.In, lineText(lines, r.Line), isTest || r.Test, r}
	}
	return refs, err
}

func linesOf(text []byte) [][]byte {
	if !bytes.Contains(text, []byte("\n")) {
		return bytes.Split(text, []byte("\r"))
	}
	return bytes.Split(text, []byte("\n"))
}

func lineText(lines [][]byte, number int) string {
	if number > len(lines) {
		return ""
	}
	line := bytes.TrimSpace(lines[number-1])
	return words.Shorten(words.Printable(string(line[:min(len(line), 8*maxRefText)])), maxRefText)
}

func (r *Refs) remark(format string, args ...any) {
	r.Remarks = append(r.Remarks, fmt.Sprintf(format, args...))
}

func (r *Refs) definitions() []Ref {
	return slices.DeleteFunc(slices.Clone(r.Found), func(ref Ref) bool { return ref.Kind != symbols.Definition })
}

// keep leaves the references of those kinds, in order, and one of each kind on a line.
func (r *Refs) keep(kinds []symbols.Role) {
	r.Found = slices.DeleteFunc(r.Found, func(ref Ref) bool {
		return len(kinds) > 0 && !slices.Contains(kinds, ref.Kind)
	})
	sortRefs(r.Found)
	r.Found = slices.CompactFunc(r.Found, func(a, b Ref) bool {
		return a.File == b.File && a.Line == b.Line && a.Kind == b.Kind
	})
}

func sortRefs(refs []Ref) {
	rank := func(r Ref) int {
		if r.Test {
			return len(symbols.Roles) + slices.Index(symbols.Roles, r.Kind)
		}
		return slices.Index(symbols.Roles, r.Kind)
	}
	slices.SortStableFunc(refs, func(a, b Ref) int {
		return cmp.Or(rank(a)-rank(b), strings.Compare(a.File, b.File), a.Line-b.Line)
	})
}

// remarkOnGaps takes the number of references before narrowing, and the files with the word that were
// and were not parsed.
func (r *Refs) remarkOnGaps(asked string, inCode, parsed int, others []string) {
	switch {
	case len(r.Found) > 0:
	case inCode > 0:
		r.remark("%s has %s, but none of those asked for; try the bare name, with no kind",
			r.Name, words.Counted(inCode, "reference"))
	case parsed+len(others) > 0:
		r.remark("%s is only in comments, strings or files that are not parsed; an exact search shows those", r.Name)
	default:
		r.remark("no file has the word %s (case matters); a search finds similar names", words.Printable(asked))
	}
	unmined := lang.Unmined(others)
	for _, language := range slices.Sorted(maps.Keys(unmined)) {
		r.remark("%s is also in %s in %s, which tkg cannot parse",
			r.Name, words.Counted(unmined[language], "file"), language)
	}
	if r.Stats.SkippedText() {
		r.remark("%s", PassedOver(r.Stats, false))
	}
}
