package searchcore

import (
	"bytes"
	"errors"
	"io"
	"math"
	"slices"
	"sync"

	"github.com/terraphim/tkg/internal/code/lang"
	"github.com/terraphim/tkg/internal/code/outline"
	"github.com/terraphim/tkg/internal/sys/nocopy"
	"github.com/terraphim/tkg/internal/sys/safefile"
	"github.com/terraphim/tkg/searchcore/internal/grep"
	"github.com/terraphim/tkg/searchcore/internal/index"
)

// pieceSize is how much of a file is searched at a time, which keeps it in the CPU's cache.
const pieceSize = 128 << 10

// opener opens some neighbouring files by their paths from the root.
type opener interface {
	OpenRegular(path string) (file io.ReadCloser, size int64, err error)
	Close()
}

// documents is the opener of an index that has no tree.
type documents struct{ index *index.Index }

func (d documents) OpenRegular(path string) (io.ReadCloser, int64, error) {
	data, err := d.index.Read(nil, path)
	return io.NopCloser(bytes.NewReader(data)), int64(len(data)), err
}

func (documents) Close() {}

// fileSearcher is one worker's part in an exact search.
type fileSearcher struct {
	*GrepRequest
	filter      *compiledFilter
	openerOf    func(paths []string) opener
	files       opener
	matcher     *grep.Matcher
	bytesOpened int64
	*scratch
}

// scratch is a worker's memory, which a resident engine's next search takes over.
type scratch struct {
	buffer  []byte
	outline outline.Outline
}

var scratches = sync.Pool{New: func() any { return new(scratch) }}

var errBinary = errors.New("binary")

// searchSome stops early among large files, so that the workers share them and their results do not
// pile up. With a limit it also stops at a match, which may be the last that is needed.
func (s *fileSearcher) searchSome(b *batch, paths []string) (searched int) {
	const mostBytes = 1 << 20
	s.files, s.bytesOpened = s.openerOf(paths), 0
	defer s.files.Close()
	for searched < len(paths) && s.bytesOpened < mostBytes && (s.Limit == 0 || len(b.files) == 0) {
		s.search(b, paths[searched])
		searched++
	}
	return searched
}

// search adds a file's matches to a batch, and counts it there.
func (s *fileSearcher) search(b *batch, path string) {
	found, first := FileMatches{}, len(b.lines)
	most, linesBefore, bytesBefore := s.mostLines(b.room), 0, 0
	err := s.eachPiece(path, func(piece []byte, isLast bool) (goOn bool) {
		left := most - found.Count
		if s.Detail == NameOnly || s.Detail == CountOnly {
			found.Count += s.matcher.Count(piece, left)
			return found.Count < most
		}
		start, count := len(b.lines), 0
		wanted := grep.Wanted{Most: left, Before: s.Before, After: s.After, Marks: s.Detail == WithMarks}
		b.lines, count = s.matcher.AppendLines(b.lines, piece, wanted)
		if s.Definitions && count > 0 {
			s.nameLines(b.lines[start:], nocopy.String(piece), lang.LanguageOf(path))
		}
		b.keep(start, linesBefore, bytesBefore)
		if !isLast {
			linesBefore, bytesBefore = linesBefore+bytes.Count(piece, []byte("\n")), bytesBefore+len(piece)
		}
		found.Count += count
		return found.Count < most
	})
	b.stats.count(s.filter.shown(path), err)
	if found.Count == 0 {
		return
	}
	found.Source, found.Haystack = s.filter.shown(path), haystackOf(path)
	if len(b.lines) > first {
		found.Lines = slices.Clip(b.lines[first:])
	}
	b.files = append(b.files, found)
}

// mostLines is how many of a file's matching lines are needed.
func (r *GrepRequest) mostLines(room int) int {
	switch {
	case r.Detail == NameOnly:
		return 1
	case r.Detail == CountOnly || r.Limit == 0:
		return math.MaxInt
	}
	return min(room, math.MaxInt-1) + 1 // one past the limit shows that the results are cut
}

// eachPiece gives a text file to use in pieces of whole lines, or whole if a line's surroundings matter.
func (s *fileSearcher) eachPiece(path string, use func(piece []byte, isLast bool) (goOn bool)) error {
	file, size, err := s.files.OpenRegular(path)
	if err != nil {
		return err
	}
	defer file.Close()
	s.bytesOpened += size
	left := int(size)
	read := func(most int) error {
		held, wanted := len(s.buffer), min(most, left)
		s.buffer = slices.Grow(s.buffer, wanted)
		n, err := io.ReadFull(file, s.buffer[held:held+wanted])
		s.buffer, left = s.buffer[:held+n], left-n
		if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) { // it has shrunk
			left, err = 0, nil
		}
		return err
	}

	s.buffer = s.buffer[:0]
	switch err := read(pieceSize); {
	case err != nil:
		return err
	case isBinary(s.buffer):
		return errBinary
	case size > MaxFileSize:
		return safefile.ErrTooLarge
	}
	if s.Before+s.After > 0 || s.Definitions || safefile.HasMark(s.buffer) {
		err = read(left)
		s.buffer = safefile.Text(s.buffer)
	}
	for err == nil && left > 0 {
		if end := bytes.LastIndexByte(s.buffer, '\n') + 1; end > 0 {
			if !use(s.buffer[:end], false) {
				return nil
			}
			s.buffer = append(s.buffer[:0], s.buffer[end:]...)
		}
		err = read(max(pieceSize, len(s.buffer)))
	}
	if err == nil {
		use(s.buffer, true)
	}
	return err
}

func (s *scratch) nameLines(lines []Line, text string, language lang.Language) {
	const lookAhead = 2048 // how far past a line the definition that it leads up to may start
	s.outline.Scan(text[:outline.LineEnd(text, min(len(text), lines[len(lines)-1].Offset+lookAhead))], language)
	for i, line := range lines {
		if line.Matches {
			lines[i].Definition = s.outline.NameAt(text, line.Offset)
		}
	}
}
