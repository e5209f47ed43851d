package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/urfave/cli/v2"
)

// TestGuide runs the console blocks of the guide. Each line shown under a command must be in its
// output, where "..." stands for any text.
func TestGuide(t *testing.T) {
	guide, err := os.ReadFile("../../docs/guide.md")
	if err != nil {
		t.Fatal(err)
	}
	quote := func(text string) string { return "'" + strings.ReplaceAll(text, "'", "''") + "'" }
	script := "mkdir testdata/repos\nexec cp -R $REPO/testdata/repos/shop testdata/repos\n"
	for _, block := range regexp.MustCompile("(?s)```console\n(.*?)```").FindAllStringSubmatch(string(guide), -1) {
		for line := range strings.SplitSeq(block[1], "\n") {
			command, isCommand := strings.CutPrefix(line, "$ ")
			switch {
			case isCommand && strings.HasPrefix(command, "cd "):
				script += command + "\n"
			case isCommand:
				status := 0
				if strings.HasSuffix(command, "# exits 1") {
					status = 1
				}
				script += fmt.Sprintf("exits %d sh -c %s\n", status, quote("exec 2>&1; "+command))
			case line != "":
				script += "stdout " + quote("^"+strings.ReplaceAll(regexp.QuoteMeta(line), `\.\.\.`, ".*")+"$") + "\n"
			}
		}
	}
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "guide.txtar"), []byte(script), 0o600); err != nil || strings.Count(script, "exits") < 10 {
		t.Fatalf("%v in\n%s", err, script)
	}
	testscript.Run(t, scriptParams(t, dir))
}

func TestEveryCommandHasAnExampleAndIsInTheManual(t *testing.T) {
	manual, err := os.ReadFile("../../docs/commands.md")
	if err != nil {
		t.Fatal(err)
	}
	var check func(prefix string, commands []*cli.Command)
	check = func(prefix string, commands []*cli.Command) {
		for _, command := range commands {
			if command.Hidden {
				continue
			}
			name := prefix + " " + command.Name
			if len(command.Subcommands) == 0 && !strings.Contains(command.Description, name) {
				t.Errorf("the help of `%s` has no example", name)
			}
			if prefix == "tkg" && !strings.Contains(string(manual), "`"+name) {
				t.Errorf("docs/commands.md lacks `%s`", name)
			}
			check(name, command.Subcommands)
		}
	}
	check("tkg", commands())
}
