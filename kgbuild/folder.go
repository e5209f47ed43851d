package kgbuild

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/terraphim/tkg/internal/sys/parallel"
	"github.com/terraphim/tkg/internal/sys/safefile"
	"github.com/terraphim/tkg/internal/sys/worktree"
)

// Limits on one folder of concepts.
const (
	maxEntries     = 100_000
	maxDepth       = 16
	maxFolderBytes = 128 << 20
)

// ErrNoGraph marks the absence of a graph, as opposed to a fault in one.
var ErrNoGraph = errors.New("no graph")

// Folder is a folder of concept files: every *.md in it and below, except under names that start with a dot.
type Folder struct {
	// Root is the absolute path that Dir and the concepts' paths are relative to.
	Root string
	// Dir is slash-separated.
	Dir string
	// Trusted lets symlinks lead out of Root. Set it for the user's own folders, never for a project's.
	Trusted bool
}

// File is a concept file that has not been parsed.
type File struct {
	// Path is slash-separated and relative to the folder's Root.
	Path string
	Data []byte
}

// Holds reports whether a slash-separated path relative to Root names one of the folder's concept
// files, whether or not it exists. It is for paths that come from git.
func (f Folder) Holds(file string) bool {
	rel, under := strings.CutPrefix(file, f.Dir+"/")
	return (under || f.Dir == ".") && isMarkdown(rel) && !strings.Contains("/"+rel, "/.")
}

func isMarkdown(name string) bool { return strings.EqualFold(path.Ext(name), ".md") }

// Abs returns the absolute path of a slash-separated path relative to Root.
func (f Folder) Abs(rel string) string { return filepath.Join(f.Root, filepath.FromSlash(rel)) }

// Load parses the folder's concepts, sorted by path. A missing folder is ErrNoGraph.
func (f Folder) Load() ([]*Concept, error) {
	files, _, err := f.Files()
	if err != nil {
		return nil, err
	}
	return ParseAll(files)
}

// ParseAll parses files in parallel. Its error is that of JoinFaults.
func ParseAll(files []File) ([]*Concept, error) {
	concepts, faults := ParseEach(files, ParseLoosely)
	return concepts, JoinFaults(faults)
}

// ParseEach calls parse, which is ParseLoosely or built on it, for files in parallel.
func ParseEach(files []File, parse func(path string, data []byte) (*Concept, []*Fault)) ([]*Concept, []*Fault) {
	concepts, faults := make([]*Concept, len(files)), make([][]*Fault, len(files))
	parallel.Each(len(files), func(_, i int) { concepts[i], faults[i] = parse(files[i].Path, files[i].Data) })
	return concepts, slices.Concat(faults...)
}

// FilesIn is Files for a commit or git's index.
func (f Folder) FilesIn(tree *worktree.Index, objects *worktree.Objects) (files []File, skipped []*Fault, err error) {
	dir, err := tree.Resolve(f.Dir)
	if err != nil || dir == "" || len(tree.Under(dir)) == 0 {
		return nil, nil, cmp.Or(err, ErrNoGraph)
	}
	for _, entry := range tree.Under(dir) {
		file := path.Join(f.Dir, strings.TrimPrefix(entry.Path, dir+"/"))
		if !f.Holds(file) {
			continue
		}
		data, found, err := tree.ReadFile(objects, entry.Path, MaxFileBytes)
		switch {
		case err != nil:
			return nil, nil, err
		case found:
			files = append(files, File{file, data})
		default:
			skipped = append(skipped, &Fault{file, 0, "a symlink to no staged file of the project", "copy the file here"})
		}
	}
	return files, skipped, nil
}

// Files reads the folder's concept files, sorted by path. It skips, and says why, broken symlinks,
// those that lead to a folder or out of Root, and FIFOs and the like. A missing folder is ErrNoGraph.
func (f Folder) Files() (files []File, skipped []*Fault, err error) {
	found, err := f.scan()
	return found.files, found.skipped, err
}

type scan struct {
	Folder
	files   []File
	skipped []*Fault
	seen    []string // every path that, by changing, could change the result
	entries int
	bytes   int
}

func (f Folder) scan() (scan, error) {
	s := scan{Folder: f}
	if _, err := os.Lstat(f.Abs(f.Dir)); safefile.IsAbsent(err) {
		return s, fmt.Errorf("%w: there is no folder %s; `tkg init` makes one", ErrNoGraph, f.Abs(f.Dir))
	}
	if _, err := f.confine(f.Dir); err != nil {
		return s, err
	}
	if err := s.walk(f.Dir, 0); err != nil {
		return scan{}, err
	}
	slices.SortFunc(s.files, func(a, b File) int { return strings.Compare(a.Path, b.Path) })
	return s, nil
}

// confine returns the real path of rel, or an error if symlinks take it where they may not.
func (f Folder) confine(rel string) (string, error) {
	if f.Trusted {
		return safefile.Inside(string(filepath.Separator), f.Abs(rel))
	}
	return safefile.Inside(f.Root, f.Abs(rel))
}

func (s *scan) walk(dir string, depth int) error {
	if depth > maxDepth {
		return &Fault{dir, 0, fmt.Sprintf("more than %d folders deep", maxDepth), "move its concepts up"}
	}
	entries, err := os.ReadDir(s.Abs(dir))
	if err != nil {
		return err
	}
	s.seen = append(s.seen, dir)
	s.entries += len(entries)
	if s.entries > maxEntries {
		return &Fault{s.Dir, 0, fmt.Sprintf("holds more than %d files", maxEntries), "keep only concept files in it"}
	}
	for _, entry := range entries {
		rel := path.Join(dir, entry.Name())
		switch {
		case strings.HasPrefix(entry.Name(), "."):
		case entry.IsDir():
			err = s.walk(rel, depth+1)
		case entry.Type() == fs.ModeSymlink:
			err = s.follow(rel)
		case isMarkdown(rel):
			err = s.read(rel)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (s *scan) follow(link string) error {
	target, err := os.Stat(s.Abs(link))
	_, outside := s.confine(link)
	switch {
	case err != nil:
		s.skip(link, "a broken symlink", "remove it, or restore its target")
	case target.IsDir():
		s.skip(link, "a symlink to a folder is not followed", "move the folder here, or link its files one by one")
	case !isMarkdown(link):
	case outside != nil:
		s.skip(link, "a symlink out of the project is not followed", "copy the file here")
	default:
		return s.read(link)
	}
	return nil
}

func (s *scan) skip(rel, problem, remedy string) {
	s.seen, s.skipped = append(s.seen, rel), append(s.skipped, &Fault{rel, 0, problem, remedy})
}

func (s *scan) read(rel string) error {
	data, err := safefile.Read(s.Abs(rel), MaxFileBytes)
	if errors.Is(err, safefile.ErrNotRegular) {
		s.skip(rel, "not a regular file", "remove it")
		return nil
	} else if err != nil {
		return err
	}
	s.bytes += len(data)
	if s.bytes > maxFolderBytes {
		problem := fmt.Sprintf("holds more than %d MiB of markdown", maxFolderBytes>>20)
		return &Fault{s.Dir, 0, problem, "keep only concept files in it"}
	}
	s.seen, s.files = append(s.seen, rel), append(s.files, File{rel, data})
	return nil
}

// Read returns the file at a slash-separated path relative to Root, such as the thesaurus or the
// lock, or nil if there is none.
func (f Folder) Read(rel string, limit int64) ([]byte, error) {
	target, err := f.confine(rel)
	if err != nil {
		return nil, err
	}
	data, err := safefile.Read(target, limit)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return data, err
}

// Write atomically replaces the file at a slash-separated path relative to Root, unless it already
// holds data. It writes through symlinks, but never out of Root or into git's own folder.
func (f Folder) Write(rel string, data []byte) (changed bool, err error) {
	target, err := f.writable(rel)
	if err != nil {
		return false, err
	}
	return safefile.Write(target, data, 0o644)
}

// Replace is Write for a file that held old when it was read. If a person has saved it since, their save
// stands, and the error is safefile.ErrChanged.
func (f Folder) Replace(rel string, old, data []byte) error {
	target, err := f.writable(rel)
	if err != nil || bytes.Equal(old, data) {
		return err
	}
	return safefile.Replace(target, old, data)
}

func (f Folder) writable(rel string) (string, error) {
	target, err := f.confine(rel)
	if err != nil {
		return "", err
	}
	if _, err := safefile.Inside(f.Abs(".git"), target); err == nil {
		return "", fmt.Errorf("%s leads into .git, where tkg does not write; "+
			"change the symlink or role that sends it there", f.Abs(rel))
	}
	return target, nil
}
