package githooks

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/terraphim/tkg/anchors"
	"github.com/terraphim/tkg/internal/setup"
	"github.com/terraphim/tkg/internal/sys/safefile"
	"github.com/terraphim/tkg/internal/sys/worktree"
	"github.com/terraphim/tkg/kgbuild"
	"github.com/terraphim/tkg/thesaurus"
)

const (
	programKey = "tkg.program"
	driverKey  = "merge.tkg.driver"
	// Without tkg the driver merges as git would. If it only failed, git would leave our side with no markers.
	driver = `if ` + findProgram + `; then "$tkg" merge-driver -- %O %A %B %P; ` +
		`else git merge-file -L ours -L base -L theirs %A %O %B; fi`
)

func (s *Setup) setting(key string) string {
	out, _ := worktree.Git(s.top, nil, "config", "--local", "--get", key) // fails when unset
	return strings.TrimSuffix(string(out), "\n")
}

func (s *Setup) configEdit(wanted bool, program string) step {
	was := [2]string{s.setting(programKey), s.setting(driverKey)}
	var now [2]string
	if wanted {
		now = [2]string{cmp.Or(program, was[0], "tkg"), driver}
	}
	show := func(values [2]string) []byte {
		if values == [2]string{} {
			return []byte{}
		}
		return fmt.Appendf(nil, "%s = %s\n%s = %s\n", programKey, values[0], driverKey, values[1])
	}
	return newStep(s.config, show(was), show(now), func() (err error) {
		for i, key := range []string{programKey, driverKey} {
			switch {
			case err != nil || now[i] == was[i]:
			case now[i] == "":
				_, err = worktree.Git(s.top, nil, "config", "--local", "--unset-all", key)
			default:
				_, err = worktree.Git(s.top, nil, "config", "--local", "--replace-all", key, now[i])
			}
		}
		return err
	})
}

// attributesEdit hands the graph's files to the driver. The block goes first, so a person's own lines win.
func (s *Setup) attributesEdit(install bool) (step, error) {
	before, err := setup.Read(s.attributes)
	if err != nil {
		return step{}, err
	}
	var body strings.Builder
	if install {
		patterns, err := s.patterns()
		if err != nil {
			return step{}, err
		}
		escaper := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`)
		for _, pattern := range patterns {
			fmt.Fprintf(&body, "\"%s\" merge=tkg\n", escaper.Replace(pattern))
		}
	}
	after := s.withBlock(before, 0, body.String())
	if len(after) == 0 && len(before) > 0 {
		after = nil
	}
	return newStep(s.attributes, before, after, func() error { return setup.Write(s.attributes, after, 0o644) }), nil
}

// patterns leaves out a thesaurus that has no concept files: it is a person's work, not generated.
func (s *Setup) patterns() ([]string, error) {
	graphs, err := anchors.StagedGraphs(s.Root)
	if err != nil {
		return nil, err
	}
	literal := func(file string) string {
		return "/" + strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`).Replace(path.Clean(s.prefix+file))
	}
	if len(graphs) == 0 {
		graphs = append(graphs, kgbuild.DefaultGraph(s.Root))
	}
	patterns := []string{literal(kgbuild.LockFile)}
	for _, graph := range graphs {
		_, noConcepts := os.Stat(graph.Abs(graph.Dir))
		if _, noThesaurus := os.Stat(graph.Abs(graph.Thesaurus)); noConcepts == nil || noThesaurus != nil {
			patterns = append(patterns, literal(graph.Dir)+"/**/*.md", literal(graph.Thesaurus))
		}
	}
	slices.Sort(patterns)
	return slices.Compact(patterns), nil
}

// Merge is the merge driver. It merges the files base and theirs into the file ours, all versions
// of the graph's file at name, and reports whether that left no conflict. A file that it cannot
// understand is merged by lines.
func Merge(base, ours, theirs, name string) (clean bool, err error) {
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
		merged, clean, err = anchors.MergeConcept(v, mergeLines)
	}
	if err != nil {
		merged, clean, err = mergeLines(v)
	}
	if err != nil {
		return false, err
	}
	return clean, os.WriteFile(ours, merged, 0o600)
}

func mergeLines(v anchors.Versions) (merged []byte, clean bool, err error) {
	dir, err := os.MkdirTemp("", "tkg-merge-")
	if err != nil {
		return nil, false, err
	}
	defer os.RemoveAll(dir)
	names, args := []string{"ours", "base", "theirs"}, []string{"merge-file", "--stdout"}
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
