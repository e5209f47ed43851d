package githooks

import (
	"errors"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"strconv"

	"github.com/terraphim/tkg/anchors"
	"github.com/terraphim/tkg/internal/sys/safefile"
	"github.com/terraphim/tkg/internal/sys/worktree"
	"github.com/terraphim/tkg/thesaurus"
)

// MarkerSize is the usual length of a conflict marker, and the shortest that tkg recognises.
const MarkerSize = 7

// Merge is the merge driver. It merges the files base and theirs into the file ours, all versions
// of the graph's file at name, and reports whether that left no conflict. A file that it cannot
// understand is merged by lines.
func Merge(base, ours, theirs, name string, markerSize int) (clean bool, err error) {
	byLines := func(v anchors.Versions) ([]byte, bool, error) { return mergeLines(v, max(markerSize, MarkerSize)) }
	var v anchors.Versions
	for file, data := range map[*string]*[]byte{&base: &v.Base, &ours: &v.Ours, &theirs: &v.Theirs} {
		if *data, err = safefile.Read(*file, thesaurus.MaxFileBytes); err != nil {
			return false, err
		}
	}
	var merged []byte
	clean = true
	switch path.Ext(name) {
	case ".lock":
		merged, err = anchors.MergeLock(v)
	case ".json":
		merged, err = anchors.MergeThesaurus(v)
	default:
		merged, clean, err = anchors.MergeConcept(v, byLines)
	}
	if err != nil {
		merged, clean, err = byLines(v)
	}
	if err != nil {
		return false, err
	}
	return clean, os.WriteFile(ours, merged, 0o600)
}

func mergeLines(v anchors.Versions, markerSize int) (merged []byte, clean bool, err error) {
	dir, err := os.MkdirTemp("", "tkg-merge-")
	if err != nil {
		return nil, false, err
	}
	defer os.RemoveAll(dir)
	names := []string{"ours", "base", "theirs"}
	args := []string{"merge-file", "--stdout", "--marker-size", strconv.Itoa(markerSize)}
	for i, data := range [][]byte{v.Ours, v.Base, v.Theirs} {
		file := filepath.Join(dir, names[i])
		if err := os.WriteFile(file, data, 0o600); err != nil {
			return nil, false, err
		}
		args = append(args, "-L", names[i], file)
	}
	// The working directory is the repository's top, whose merge.conflictStyle then applies.
	merged, err = worktree.Git("", nil, args...)
	// The status counts conflicts, up to 127.
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.ExitCode() > 0 && exit.ExitCode() <= 127 {
		return merged, false, nil
	}
	return merged, err == nil, err
}
