package worktree

import (
	"fmt"
	"strings"
)

// ReadCommit returns what a revision holds under the absolute path dir, as an Index that is only
// to be read.
func ReadCommit(dir, revision string) (*Index, error) {
	top, prefix, err := Prefix(dir)
	if err != nil {
		return nil, err
	}
	object, err := Git(top, nil, "rev-parse", "--verify", "--quiet", "--end-of-options", revision)
	if SaidNo(err) {
		return nil, fmt.Errorf("git knows no revision %q here; a shallow clone may need `git fetch --unshallow`",
			revision)
	} else if err != nil {
		return nil, err
	}
	out, err := Git(top, nil, "ls-tree", "-r", "-z", strings.TrimSpace(string(object)), "--", ":(literal)./"+prefix)
	if err != nil {
		return nil, err
	}
	index := &Index{top: top, prefix: prefix}
	// A record is "100644 blob <object>\t<path>", and git's order of trees is that of whole paths.
	for _, record := range SplitNUL(out) {
		facts, file, _ := strings.Cut(record, "\t")
		if file, under := strings.CutPrefix(file, prefix); under {
			fields := strings.Fields(facts)
			index.Entries = append(index.Entries, Entry{Path: file, Mode: fields[0], Object: fields[2]})
		}
	}
	return index, nil
}

// ReadFile returns the content of the file at a path, which may lead through symlinks, if there is one.
func (x *Index) ReadFile(objects *Objects, file string, limit int64) (data []byte, found bool, err error) {
	target, err := x.Resolve(file)
	entry, _ := x.Lookup(target)
	if err != nil || !entry.IsFile() {
		return nil, false, err
	}
	data, err = objects.Read(entry.Object, limit)
	if err != nil {
		return nil, false, fmt.Errorf("read %s from git: %w", file, err)
	}
	return data, true, nil
}
