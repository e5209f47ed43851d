package worktree

import (
	"slices"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/terraphim/tkg/internal/sys/stamp"
)

// Version stands for this content at this path. It is 0 while the stamp is unsure.
func (f File) Version() uint64 {
	if f.Stamp == stamp.Unsure {
		return 0
	}
	return xxh3.HashStringSeed(f.Path, uint64(f.Stamp))
}

// State is a folder's files at one moment.
type State struct {
	Files []File
	// Fingerprint changes whenever a file does. It is 0 if one has changed too recently to be sure of that.
	Fingerprint uint64
}

// Has reports whether a path is one of the files.
func (s *State) Has(path string) bool {
	byPath := func(f File, path string) int { return strings.Compare(f.Path, path) }
	_, found := slices.BinarySearchFunc(s.Files, path, byPath)
	return found
}

// StateOf checks every file under the absolute path dir.
func StateOf(dir string) (State, error) {
	files, err := Scan(dir, nil)
	return State{files, Fingerprint(files)}, err
}

// StateWithin is StateOf the folder dir, for a caller that keeps the files under root up to date. dir is
// slash-separated and relative to root. The files are left out if their fingerprint is the known one.
func StateWithin(root, dir string, files []File, known uint64) State {
	from, to := Under(dir, len(files), func(i int) string { return files[i].Path })
	files = files[from:to]
	prefix := 0
	if dir != "." {
		prefix = len(dir) + 1
	}
	if known != 0 && fingerprint(files, prefix) == known {
		return State{Fingerprint: known}
	}
	inside := make([]File, len(files))
	for i, file := range files {
		if file.Stamp == stamp.Unsure { // it may have aged since
			file.Stamp = stamp.Of(root + "/" + file.Path).Stamp
		}
		file.Path = file.Path[prefix:]
		inside[i] = file
	}
	now := Fingerprint(inside)
	if known != 0 && now == known {
		inside = nil
	}
	return State{inside, now}
}

// Fingerprint is that of a State with these files.
func Fingerprint(files []File) uint64 { return fingerprint(files, 0) }

func fingerprint(files []File, prefix int) uint64 {
	sum := uint64(1)
	for _, file := range files {
		file.Path = file.Path[prefix:]
		version := file.Version()
		if version == 0 {
			return 0
		}
		sum += version
	}
	return sum
}
