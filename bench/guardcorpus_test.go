package bench

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/terraphim/tkg/guard"
	"github.com/terraphim/tkg/internal/sys/worktree"
)

// BenchmarkGuardOnRealScripts judges, without running them, the Makefile recipes, CI steps and CI
// scripts of every repository in $TKG_CORPORA. It prints each block, and with -v each question.
func BenchmarkGuardOnRealScripts(b *testing.B) {
	repositories, _ := filepath.Glob(filepath.Join(corpus(b, "."), "*", ".git"))
	if len(repositories) == 0 {
		b.Skip("$TKG_CORPORA holds no repository")
	}
	b.Setenv("XDG_CONFIG_HOME", b.TempDir())
	counts, total := map[guard.Decision]int{}, 0
	for _, dotGit := range repositories {
		top := filepath.Dir(dotGit)
		listing, err := worktree.Git(top, nil, "ls-files", "-z")
		if err != nil {
			b.Fatal(err)
		}
		for _, file := range worktree.SplitNUL(listing) {
			dir, commands := commandsIn(top, file)
			for _, command := range commands {
				verdict := guard.New(guard.Options{Dir: dir}).Judge(command)
				counts[verdict.Decision]++
				if total++; verdict.Decision == guard.Block || verdict.Decision == guard.Ask && testing.Verbose() {
					fmt.Printf("%s\t%s/%s\t%s\t%s\t%.200q\n", verdict.Decision, filepath.Base(top), file, verdict.Rule, verdict.Reason, command)
				}
			}
		}
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(float64(total), "commands")
	b.ReportMetric(100*float64(counts[guard.Block])/float64(total), "%-blocked")
	b.ReportMetric(100*float64(counts[guard.Ask])/float64(total), "%-asked")
}

var (
	ciScript       = regexp.MustCompile(`(^|/)(\.?ci|\.github|\.circleci)/.*\.sh$`)
	ciExpression   = regexp.MustCompile(`\$\{\{.*?\}\}`)
	makeAssignment = regexp.MustCompile(`^(?:export +)?(\w+)\s*[:?]?=\s*([^#]*?)\s*(#.*)?$`)
	makeReference  = regexp.MustCompile(`\$[({][^$(){}]*[)}]|\$[@<^*?+]`)
)

// commandsIn returns the shell commands of a file, and the folder that they would run in.
func commandsIn(top, file string) (dir string, commands []string) {
	read := func() string {
		text, _ := os.ReadFile(filepath.Join(top, file)) // a file that is not checked out has no commands
		return string(text)
	}
	switch name := path.Base(file); {
	case name == "Makefile" || name == "GNUmakefile" || name == "Makefile.am":
		return filepath.Join(top, path.Dir(file)), recipes(read())
	case strings.HasPrefix(file, ".github/workflows/") || strings.HasPrefix(file, ".circleci/config"):
		var document yaml.Node
		if yaml.Unmarshal([]byte(read()), &document) == nil {
			return top, steps(&document, "")
		}
	case ciScript.MatchString(file):
		return top, []string{read()}
	}
	return top, nil
}

func steps(node *yaml.Node, prefix string) (commands []string) {
	fields := map[string]string{}
	for i := 1; node.Kind == yaml.MappingNode && i < len(node.Content); i += 2 {
		fields[node.Content[i-1].Value] = node.Content[i].Value
	}
	if dir := fields["working-directory"]; dir != "" {
		prefix = "cd " + dir + "\n"
	}
	shell := fields["shell"]
	if command := fields["run"] + fields["command"]; command != "" && (shell == "" || strings.HasPrefix(shell, "bash")) {
		// Both services run a step under set -e.
		commands = append(commands, ciExpression.ReplaceAllLiteralString("set -e\n"+prefix+command, "${EXPRESSION:?}"))
	}
	for _, child := range node.Content {
		commands = append(commands, steps(child, prefix)...)
	}
	return commands
}

// recipes expands the variables that the Makefile sets plainly. The rest become shell variables
// that are not known, and not empty.
func recipes(makefile string) (commands []string) {
	variables := map[string]string{"RM": "rm -f", "MAKE": "make", "CC": "cc", "CURDIR": ".", "Q": ""}
	lines := strings.Split(strings.NewReplacer("\\\n", " ", "$$", "\x00").Replace(makefile), "\n")
	for _, line := range lines {
		if match := makeAssignment.FindStringSubmatch(line); match != nil && match[2] != "" {
			variables[match[1]] = match[2]
		}
	}
	for _, line := range lines {
		if !strings.HasPrefix(line, "\t") || strings.TrimSpace(line) == "" {
			continue
		}
		for range 8 {
			line = makeReference.ReplaceAllStringFunc(line, func(reference string) string {
				if value, ok := variables[strings.Trim(reference, "$(){}")]; ok && len(line) < 1<<16 {
					return value
				}
				return "\x01"
			})
		}
		commands = append(commands, strings.NewReplacer("\x00", "$", "\x01", "${VARIABLE:?}").Replace(strings.TrimLeft(line, "\t @-+")))
	}
	return commands
}
