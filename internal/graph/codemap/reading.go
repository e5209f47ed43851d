package codemap

import (
	"context"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/zeebo/xxh3"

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
	notes     packedNotes
	// contribution is packed too. It is empty until the file has been joined.
	contribution []byte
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
	u.filesRead += len(files)

	readers, parsed := make([]reader, parallel.Workers()), new(sync.Map)
	for i := range readers {
		readers[i].parsed = parsed
	}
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
	all := make([]reading, 0, len(read)+len(u.old.readings))
	for _, old := range u.old.readings {
		for len(read) > 0 && read[0].path < old.path {
			all, read = append(all, read[0]), read[1:]
		}
		isReplaced := len(read) > 0 && read[0].path == old.path
		if !isReplaced && u.isUnchanged(old.path) {
			all = append(all, old)
		}
	}
	all = append(all, read...)
	return slices.DeleteFunc(all, func(r reading) bool { return len(r.notes) == 0 && r.goPackage == "" })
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
	// parsed maps the hash of each text that any reader has parsed to its reading, for a file's copies.
	parsed *sync.Map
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
		found.notes = book.pack()
		return found
	}
	key := xxh3.HashSeed(text, xxh3.HashString(symbols.PathKey(file)))
	if earlier, isCopy := r.parsed.Load(key); isCopy {
		found = earlier.(reading)
		found.path = file
		return found
	}
	found.goPackage = r.noteReferences(&book, file, text, names)
	found.notes = book.pack()
	r.parsed.Store(key, found)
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
	return reading{path: file, role: doc, size: len(text), notes: book.pack()}
}
