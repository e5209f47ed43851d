package anchors

import (
	"bytes"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/terraphim/tkg/internal/sys/safefile"
	"github.com/terraphim/tkg/kgbuild"
)

const (
	maxLockBytes = 256 << 20
	lockHeader   = "# The terms that `tkg refresh` added, and so may remove. Generated; commit it.\n"
)

// Lock lists, by concept file, the terms that tkg added, as they are spelled there.
//
// Its file has a line for each: the concept file's path from the project's root, a tab, and the
// term. Lines are sorted. A path is in Go's quoted form if it could be misread. Lines that start
// with # are comments.
type Lock map[string][]string

// ReadLock returns the graph's part of the project's lock, which is empty if there is no such file.
func ReadLock(graph kgbuild.Graph) (Lock, error) {
	_, lock, err := readLock(diskView{graph})
	return lock.within(graph.Folder), err
}

// ParseLock reads a lock file. Of a merge conflict it takes both sides: a line too many costs
// nothing, while a line lost would make a term a person's for good.
func ParseLock(data []byte) (Lock, error) {
	lock, number := Lock{}, 0
	written, file := "", "" // the last line's path, which most lines repeat
	text := strings.ReplaceAll(string(safefile.Text(data)), "\r\n", "\n")
	for line := range strings.Lines(strings.ReplaceAll(text, "\r", "\n")) {
		number++
		line = strings.TrimSpace(line)
		if line == "" || line[0] == '#' || conflictMarker(line) != 0 {
			continue
		}
		gap := strings.LastIndexAny(line, " \t")
		path, term := line[:max(gap, 0)], line[gap+1:]
		if path != written {
			written, file = path, conceptFileIn(path)
		}
		if file == "" || !kgbuild.ValidTerm(term) {
			return nil, &kgbuild.Fault{
				Path: kgbuild.LockFile, Line: number, Problem: "not a concept file, a tab and a term",
				Remedy: "restore the file from git, or delete the line",
			}
		}
		lock[file] = append(lock[file], norm.NFC.String(term))
	}
	for file, terms := range lock {
		slices.Sort(terms)
		lock[file] = slices.Compact(terms)
	}
	return lock, nil
}

// conceptFileIn reads a path as a lock has it. It returns "" for one that names no concept file.
func conceptFileIn(written string) string {
	file := strings.TrimSpace(written)
	if unquoted, err := strconv.Unquote(file); err == nil {
		file = unquoted
	}
	if !strings.HasSuffix(strings.ToLower(file), ".md") {
		return ""
	}
	return norm.NFC.String(file)
}

// Terms returns the terms that tkg added to the concept, sorted.
func (l Lock) Terms(concept *kgbuild.Concept) []string { return l[lockPath(concept)] }

func lockPath(concept *kgbuild.Concept) string { return norm.NFC.String(concept.Path) }

// Bytes returns the lock's file.
func (l Lock) Bytes() []byte {
	out := bytes.NewBufferString(lockHeader)
	for _, file := range slices.Sorted(maps.Keys(l)) {
		terms := slices.Compact(slices.Sorted(slices.Values(l[file])))
		startsOddly := strings.IndexAny(file, "# <=>|'`\"") == 0
		if startsOddly || strings.ContainsFunc(file, func(r rune) bool { return !unicode.IsPrint(r) }) {
			file = strconv.Quote(file)
		}
		for _, term := range terms {
			out.WriteString(file + "\t" + term + "\n")
		}
	}
	return out.Bytes()
}

// within returns the lines about the folder's files. Other roles' graphs share the lock.
func (l Lock) within(folder kgbuild.Folder) Lock {
	inside := maps.Clone(l)
	maps.DeleteFunc(inside, func(file string, _ []string) bool { return !folder.Holds(file) })
	return inside
}

// union returns a new lock with the lines of both.
func (l Lock) union(other Lock) Lock {
	both := Lock{}
	maps.Copy(both, l)
	for file, terms := range other {
		both[file] = slices.Compact(slices.Sorted(slices.Values(slices.Concat(l[file], terms))))
	}
	return both
}

// over returns the lock's file with the line ends of the file it replaces. A project with no
// anchors needs none.
func (l Lock) over(old []byte) []byte {
	data := l.Bytes()
	switch text := safefile.Text(old); {
	case old == nil && len(data) == len(lockHeader):
		return nil
	case bytes.Equal(bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n")), data):
		return old
	}
	return withLineEndsOf(old, data)
}

func withLineEndsOf(old, data []byte) []byte {
	if bytes.Contains(old, []byte("\r\n")) {
		return bytes.ReplaceAll(data, []byte("\n"), []byte("\r\n"))
	}
	return data
}
