package githooks

import (
	"cmp"
	"fmt"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/terraphim/tkg/anchors"
	"github.com/terraphim/tkg/internal/setup"
	"github.com/terraphim/tkg/internal/sys/worktree"
	"github.com/terraphim/tkg/kgbuild"
)

const (
	programKey = "tkg.program"
	driverKey  = "merge.tkg.driver"
	// Without tkg the driver merges as git would. If it only failed, git would leave our side with no markers.
	driver = `if ` + findProgram + `; then "$tkg" merge-driver --marker-size %L -- %O %A %B %P; ` +
		`else git merge-file --marker-size %L -L ours -L base -L theirs %A %O %B; fi`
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
	return fileStep(s.attributes, before, s.withBlock(before, 0, body.String())), nil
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
