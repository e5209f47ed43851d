package codemap

import (
	"context"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/terraphim/tkg/internal/code/lang"
	"github.com/terraphim/tkg/internal/code/symbols"
	"github.com/terraphim/tkg/internal/sys/nocopy"
	"github.com/terraphim/tkg/internal/sys/parallel"
	"github.com/terraphim/tkg/internal/sys/project"
	"github.com/terraphim/tkg/internal/sys/safefile"
	"github.com/terraphim/tkg/internal/text/words"
	"github.com/terraphim/tkg/thesaurus"
)

// MaxFileBytes is the size of the largest file that is read. Larger ones are data.
const MaxFileBytes = 4 << 20

// role is how a file bears on the map.
type role int

const (
	ignored role = iota
	// code is parsed, so that comments and strings do not count.
	code
	// A test is only scanned for names, which is enough to say what it is about.
	test
	doc
)

func roleOf(file string) role {
	purpose := lang.PurposeOf(file)
	switch {
	case purpose&(lang.Vendored|lang.Generated) != 0 || strings.HasPrefix(file, project.DirName+"/"):
		return ignored
	case lang.LanguageOf(file).Class == lang.Docs && purpose&lang.Test == 0 && isAboutThePresent(file):
		return doc
	case !symbols.Reads(file):
		return ignored
	case purpose&lang.Test != 0:
		return test
	}
	return code
}

// IsCode reports whether a file's uses count: it can be mined, and is not a test, vendored or generated.
func IsCode(file string) bool { return roleOf(file) == code }

// reading is what one file says of the graph's names.
type reading struct {
	path string
	role role
	// goPackage is the name by which other Go files qualify this one's names.
	goPackage string
	size      int
	notes     []note
}

// note is every mention of one name, in one way, in one file. In a doc, the name is a concept's.
type note struct {
	// qualifier is what stands before the name's dot, and in is the definition around it.
	name, qualifier, in string
	kind                noteKind
	// line is that of the first of count mentions.
	line, count int
}

type noteKind int

const (
	mentioned noteKind = iota
	called
	imported
	inHeading
)

// notebook gathers notes, and counts those that differ only in their line.
type notebook struct {
	notes []note
	at    map[note]int
}

func (b *notebook) add(n note, line int) {
	if b.at == nil {
		b.at = map[note]int{}
	}
	i, seen := b.at[n]
	if !seen {
		// The strings may be parts of a buffer that is used again.
		n.name, n.qualifier, n.in = strings.Clone(n.name), strings.Clone(n.qualifier), strings.Clone(n.in)
		i = len(b.notes)
		b.at[n] = i
		n.line = line
		b.notes = append(b.notes, n)
	}
	b.notes[i].count++
}

// readings reads the files that changed. If the graph has gained names, it also reads those that mention them.
// Once ctx ends, it forgets the versions of those that are left.
func (u *update) readings(ctx context.Context, now facts) []reading {
	names := namesOf(now.definitions)
	all, fresh := words.NewNameSet(names), words.NewNameSet(added(namesOf(u.old.definitions), names))
	newTerms := now.vocabulary != u.old.vocabulary
	var files []int
	for i, file := range u.files {
		if (u.changed[file.Path] || newTerms || !fresh.IsEmpty()) && roleOf(file.Path) != ignored {
			files = append(files, i)
		}
	}

	readers := make([]reader, parallel.Workers())
	read := make([]reading, len(files))
	tick := u.ticker(len(files))
	parallel.Each(len(files), func(worker, i int) {
		defer tick()
		r, file := &readers[worker], u.files[files[i]].Path
		switch isDoc := roleOf(file) == doc; {
		case ctx.Err() != nil:
			now.versions[files[i]] = 0
		case isDoc && (u.changed[file] || newTerms):
			read[i] = readDoc(file, r.text(u.source.root, file), u.graph.vocabulary)
		case !isDoc && u.changed[file]:
			read[i] = r.readCode(file, r.text(u.source.root, file), all)
		case !isDoc && !fresh.IsEmpty():
			text := r.text(u.source.root, file)
			if fresh.OccursIn(text) {
				read[i] = r.readCode(file, text, all)
			}
		}
	})
	for i := range readers {
		readers[i].miner.Close()
	}
	return u.withUnchanged(read)
}

// withUnchanged adds the old readings that still hold, and drops those that say nothing.
func (u *update) withUnchanged(read []reading) []reading {
	read = slices.DeleteFunc(read, func(r reading) bool { return r.path == "" })
	for _, old := range u.old.readings {
		if u.isUnchanged(old.path) {
			read = append(read, old)
		}
	}
	slices.SortStableFunc(read, func(a, b reading) int { return strings.Compare(a.path, b.path) })
	read = slices.CompactFunc(read, func(a, b reading) bool { return a.path == b.path })
	return slices.DeleteFunc(read, func(r reading) bool { return len(r.notes) == 0 && r.goPackage == "" })
}

// ticker returns a function to call, from any goroutine, as each of total files is done.
func (u *update) ticker(total int) func() {
	if u.Progress == nil {
		return func() {}
	}
	var mu sync.Mutex
	done := 0
	return func() {
		mu.Lock()
		defer mu.Unlock()
		done++
		u.Progress(done, total)
	}
}

// reader holds what one goroutine needs to read files.
type reader struct {
	miner  symbols.Miner
	buffer []byte
}

// text is valid until the next call. It is empty for a file that cannot be read, which mining reports.
func (r *reader) text(root, file string) []byte {
	data, err := safefile.ReadInto(r.buffer, filepath.Join(root, file), MaxFileBytes)
	if err != nil {
		return nil
	}
	r.buffer = data
	text, _ := lang.Decode(data)
	return text
}

func (r *reader) readCode(file string, text []byte, names *words.NameSet) reading {
	found := reading{path: file, role: roleOf(file)}
	if !names.OccursIn(text) || lang.SaysGenerated(nocopy.String(text)) {
		return found
	}
	var book notebook
	if found.role == test {
		lines := lineCounter{text: nocopy.String(text)}
		for offset, name := range names.In(text) {
			book.add(note{name: name}, lines.at(offset))
		}
	} else {
		found.goPackage = r.noteReferences(&book, file, text, names)
	}
	found.notes = book.notes
	return found
}

func readDoc(file string, data []byte, vocabulary *thesaurus.Thesaurus) reading {
	text := nocopy.String(data)
	lines := lineCounter{text: text}
	var book notebook
	for match := range vocabulary.Matches(text, thesaurus.WholeWords) {
		n := note{name: match.NTerm}
		if isHeading(text, match.Start) {
			n.kind = inHeading
		}
		book.add(n, lines.at(match.Start))
	}
	return reading{path: file, role: doc, size: len(text), notes: book.notes}
}
