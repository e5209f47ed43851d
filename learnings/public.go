package learnings

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"github.com/terraphim/tkg/internal/sys/safefile"
	"github.com/terraphim/tkg/internal/sys/statefile"
	"github.com/terraphim/tkg/internal/text/words"
	"github.com/terraphim/tkg/learnings/internal/format"
	"github.com/terraphim/tkg/learnings/internal/shape"
)

// A learning reaches git and a wiki with no person reading it, so only its public form does: the
// command's shape, the deciding error line and the fix. People may then edit that form, and other branches
// hold older versions of it, so the full text keeps digests of what it has been published as.

// maxPublicText bounds a published command or error, in characters, and maxPublicNotes the notes.
const (
	maxPublicText  = 400
	maxPublicNotes = 2000
)

// A publication is how a learning's full text has been published.
type publication struct {
	// texts has the textDigest of each public form, the latest last.
	texts []string
	// fields has, for each published field, its digest and that of the full text behind it.
	fields []string
}

func digest(text string) string {
	sum := sha256.Sum256([]byte(text))
	return fmt.Sprintf("%s%x", digestPrefix, sum[:digestLength/2])
}

const digestPrefix, digestLength = "sha256:", 16

func isDigest(text string) bool {
	return strings.HasPrefix(text, digestPrefix) && len(text) == len(digestPrefix)+digestLength
}

func (p *publication) add(publicDigest, fullDigest string) {
	p.fields = unite(slices.Clip(p.fields), publicDigest+" "+fullDigest)
}

func (p publication) links(public, full string) bool {
	return slices.Contains(p.fields, digest(public)+" "+digest(full))
}

// textDigest names what a learning says, whatever its status.
func (l *Learning) textDigest() string {
	return digest(fmt.Sprintf("%q %q", l.advice(), l.ApplicableAgents))
}

// freeTexts returns the fields that could hold anything that a command was given or printed.
func (l *Learning) freeTexts() []*string {
	texts := append(l.texts(), &l.RejectionReason)
	for i := range l.Variants {
		texts = append(texts, l.Variants[i].texts()...)
	}
	for i := range l.Keywords {
		texts = append(texts, &l.Keywords[i])
	}
	return slices.DeleteFunc(texts, func(text *string) bool { return *text == "" })
}

func (c *Case) texts() []*string {
	return []*string{&c.Title, &c.Command, &c.Error, &c.Fix, &c.Content}
}

// keepAsIs records that public is in git or on a wiki, so that what l shares with it needs no shaping.
func (l *Learning) keepAsIs(public *Learning) {
	for _, text := range public.freeTexts() {
		l.publication.add(digest(*text), digest(*text))
	}
	for _, replaced := range public.ReplacedFixes {
		l.publication.add(replaced, replaced)
	}
}

// notePublished records a form that Public returned.
func (l *Learning) notePublished(public *Learning) {
	latest := public.textDigest()
	earlier := slices.DeleteFunc(slices.Clone(l.publication.texts), func(text string) bool { return text == latest })
	l.publication = publication{texts: append(earlier, latest), fields: public.publication.fields}
}

// joinPublished returns the one learning that a published file and the full text, if any, make.
func joinPublished(own, file *Learning) *Learning {
	if own == nil {
		file.keepAsIs(file)
		return file
	}
	var joined *Learning
	texts := own.publication.texts
	version := slices.Index(texts, file.textDigest())
	isOwnNewer := own.UpdatedAt.After(file.UpdatedAt)
	switch {
	case len(texts) == 0: // Terraphim keeps two whole copies
		joined = Merge(own, file)
	case version == len(texts)-1, version >= 0 && isOwnNewer:
		joined = WithStatus(own, file)
		joined.front = format.WithUnknown(file.front, own.front, file.fields(new(Quality)))
		if !isOwnNewer {
			joined.WikiBase = file.WikiBase
		}
	case isOwnNewer: // both have changed
		joined = Merge(own, own.restore(file))
	default: // a person has edited the file, here or on another machine
		joined = WithStatus(own.restore(file), own)
	}
	joined.publication = own.publication
	joined.ReplacedFixes = unite(unite(joined.ReplacedFixes, own.ReplacedFixes...), file.ReplacedFixes...)
	joined.keepAsIs(file)
	return joined
}

// restore returns public with l's full text in each field that is still as l was published.
func (l *Learning) restore(public *Learning) *Learning {
	restored := public.Clone()
	for _, text := range restored.freeTexts() {
		for _, full := range l.freeTexts() {
			if l.publication.links(*text, *full) {
				*text = *full
				break
			}
		}
	}
	return restored
}

// Public returns the learning as it leaves the machine. What a person wrote with Store.Correct, in the
// published file or on a wiki stays as it is, and so does all of a learning that no Store has read.
func (l *Learning) Public() *Learning {
	public := l.Clone()
	public.store, public.file = nil, nil
	if l.store == nil {
		return public
	}
	var shaped []*string
	var originals []string
	for _, text := range public.freeTexts() {
		if earlier, found := l.publishedForm(*text); found {
			public.publication.add(digest(earlier), digest(*text))
			*text = earlier
		} else {
			shaped, originals = append(shaped, text), append(originals, *text)
		}
	}
	public.cut(shaped)
	var commands []string
	for _, c := range l.Cases() {
		commands = append(commands, c.Command, c.Fix)
	}
	if len(shaped) > 0 {
		known := shape.Context{Commands: commands, Private: l.store.settings(), Public: l.store.trackedWords}
		shape.Texts(shaped, known)
	}
	for i, text := range shaped {
		public.publication.add(digest(*text), digest(originals[i]))
	}
	public.dropRepeats()
	public.ReplacedFixes = l.publishedReplacements(public)
	return public
}

// publishedForm returns a field's public form if that is settled, so that it never changes for nothing.
func (l *Learning) publishedForm(text string) (string, bool) {
	if l.publication.links(text, text) || safefile.Exists(writtenPath(text)) {
		return text, true
	}
	if l.file != nil {
		for _, earlier := range l.file.freeTexts() {
			if l.publication.links(*earlier, text) {
				return *earlier, true
			}
		}
	}
	return "", false
}

// writtenPath is an empty file if a person has given this fix by hand.
func writtenPath(fix string) string {
	return statePath("written", fmt.Sprintf("%x", sha256.Sum256([]byte(fix))))
}

// markWritten has a fix published as it is. If that fails, it is shaped as any other.
func markWritten(fix string) { _ = statefile.Write(writtenPath(fix), "") }

// cut shortens those of the learning's fields that are listed.
func (l *Learning) cut(fields []*string) {
	cases := []*Case{&l.Case}
	for i := range l.Variants {
		cases = append(cases, &l.Variants[i])
	}
	for _, c := range cases {
		if slices.Contains(fields, &c.Error) { // before the command, which it depends on
			c.Error = words.Shorten(c.fault().Line, maxPublicText)
		}
		if slices.Contains(fields, &c.Command) {
			c.Command = words.Shorten(c.Command, maxPublicText)
		}
		switch {
		case !slices.Contains(fields, &c.Content):
		case strings.HasPrefix(c.Content, chainNote):
			c.Content = ""
		default:
			c.Content = words.Shorten(c.Content, maxPublicNotes)
		}
	}
}

// dropRepeats removes what shaping has left with nothing of its own to say.
func (l *Learning) dropRepeats() {
	variants := l.Variants
	l.Variants = nil
	for _, c := range variants {
		if !slices.ContainsFunc(l.Cases(), c.within) {
			l.Variants = append(l.Variants, c)
		}
	}
	l.Keywords = slices.DeleteFunc(unite(nil, l.Keywords...), shape.IsPlaceholder)
}

// publishedReplacements names the replaced fixes that other copies may hold, by their public form. A
// digest of the full text would let a weak password be guessed.
func (l *Learning) publishedReplacements(public *Learning) (digests []string) {
	for _, link := range l.publication.fields {
		published, full, _ := strings.Cut(link, " ")
		isInUse := slices.ContainsFunc(public.Fixes(), func(fix string) bool { return digest(fix) == published })
		if slices.Contains(l.ReplacedFixes, full) && !isInUse {
			digests = unite(digests, published)
		}
	}
	slices.Sort(digests)
	return digests
}

// Replaced reports whether fix was put aside by a correction, here or in its public form elsewhere.
func (l *Learning) Replaced(fix string) bool {
	full := digest(fix)
	return slices.ContainsFunc(l.ReplacedFixes, func(replaced string) bool {
		isItsPublicForm := slices.Contains(l.publication.fields, replaced+" "+full)
		return replaced == full || isItsPublicForm && !slices.Contains(l.Fixes(), fix)
	})
}

// PutAside records that fix was replaced, so that no stale copy brings it back.
func (l *Learning) PutAside(fix string) { l.ReplacedFixes = unite(l.ReplacedFixes, digest(fix)) }

// HeldReplacedFixes reports whether the learning was read from a text that spells out replaced fixes,
// as tkg's first release did. Marshal writes only their digests.
func (l *Learning) HeldReplacedFixes() bool {
	return l.heldReplacedFixes || l.file != nil && l.file.heldReplacedFixes
}
