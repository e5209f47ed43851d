package main

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/urfave/cli/v2"
)

// manualPages returns the text of the README, the changelog and each page of the manual, by path.
func manualPages(t *testing.T) map[string]string {
	t.Helper()
	paths, err := filepath.Glob("../../docs/*.md")
	if err != nil {
		t.Fatal(err)
	}
	pages := map[string]string{}
	for _, path := range append(paths, "../../README.md", "../../CHANGELOG.md") {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		pages[path] = string(text)
	}
	return pages
}

const sampleProject = `exec cp -R $REPO/testdata/repos/shop shop
cd shop
exec sh -c 'git init -q && git add . && git commit -qm "Add the shop"'
`

// TestManual runs each page's console blocks, in order, in a fresh copy of the sample project.
func TestManual(t *testing.T) {
	consoleBlock := regexp.MustCompile("(?s)```console\n(.*?)```")
	dir := t.TempDir()
	for path, page := range manualPages(t) {
		script := ""
		for _, block := range consoleBlock.FindAllStringSubmatch(page, -1) {
			script += consoleScript(block[1])
		}
		if script == "" {
			continue
		}
		file := filepath.Join(dir, strings.TrimSuffix(filepath.Base(path), ".md")+".txtar")
		if err := os.WriteFile(file, []byte(sampleProject+script), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	testscript.Run(t, scriptParams(t, dir))
}

// varying matches what an example cannot promise: an ellipsis, a score, an id, a time and the home folder.
var varying = regexp.MustCompile(`\.\.\.|\d\.\d{2,3}\b|[0-9a-f]{10,}|\d{4}-\d\d-\d\d(T\S+)?|/home/me`)

// consoleScript turns a console block into a script. Each line shown under a command must be in its output.
func consoleScript(block string) string {
	quote := func(text string) string { return "'" + strings.ReplaceAll(text, "'", "''") + "'" }
	var script strings.Builder
	for line := range strings.SplitSeq(strings.ReplaceAll(block, "\\\n", ""), "\n") {
		command, isCommand := strings.CutPrefix(line, "$ ")
		switch {
		case isCommand:
			status := 0
			if strings.HasSuffix(command, "# exits 1") {
				status = 1
			}
			fmt.Fprintf(&script, "exits %d sh -c %s\n", status, quote("exec 2>&1; "+command))
		case line != "":
			parts := varying.Split(line, -1)
			for i, part := range parts {
				parts[i] = regexp.QuoteMeta(part)
			}
			fmt.Fprintf(&script, "stdout %s\n", quote("^"+strings.Join(parts, ".*")+"$"))
		}
	}
	return script.String()
}

func TestLinksInTheManual(t *testing.T) {
	fences := regexp.MustCompile("(?ms)^````.*?^````|^```.*?^```")
	spans := regexp.MustCompile("`[^`]+`")
	link := regexp.MustCompile(`\]\(([^:)#]*)(?:#([^)]+))?\)`)
	pages := manualPages(t)
	for path, page := range pages {
		prose := spans.ReplaceAllString(fences.ReplaceAllString(page, ""), "")
		for _, match := range link.FindAllStringSubmatch(prose, -1) {
			target, fragment := path, match[2]
			if match[1] != "" {
				target = filepath.Join(filepath.Dir(path), match[1])
			}
			if _, err := os.Stat(target); err != nil {
				t.Errorf("%s: %v", path, err)
				continue
			}
			if fragment != "" && !slices.Contains(fragments(fences.ReplaceAllString(pages[target], "")), fragment) {
				t.Errorf("%s: %s has no heading for #%s", path, target, fragment)
			}
		}
	}
}

// fragments returns the names that GitHub gives to a page's headings.
func fragments(page string) []string {
	punctuation := regexp.MustCompile(`[^\w -]`)
	var names []string
	for _, heading := range regexp.MustCompile(`(?m)^#+ (.*)`).FindAllStringSubmatch(page, -1) {
		words := punctuation.ReplaceAllString(strings.ToLower(heading[1]), "")
		names = append(names, strings.ReplaceAll(words, " ", "-"))
	}
	return names
}

// runnableCommands returns the commands that the help shows and that have no subcommands, by their full names.
func runnableCommands(prefix string, commands []*cli.Command) map[string]*cli.Command {
	found := map[string]*cli.Command{}
	for _, command := range commands {
		name := prefix + " " + command.Name
		switch {
		case command.Hidden:
		case len(command.Subcommands) > 0:
			maps.Copy(found, runnableCommands(name, command.Subcommands))
		default:
			found[name] = command
		}
	}
	return found
}

func TestEveryCommandHasAnExample(t *testing.T) {
	for name, command := range runnableCommands("tkg", commands()) {
		if !strings.Contains(command.Description, name) {
			t.Errorf("the help of `%s` has no example", name)
		}
	}
}

func TestEveryCommandAndFlagIsInTheManual(t *testing.T) {
	page := manualPages(t)["../../docs/commands.md"]
	common := []string{"json", "role", "global"} // the page names these once
	for name, command := range runnableCommands("tkg", commands()) {
		// A row with an empty first cell continues the one above.
		rows := regexp.MustCompile("(?m)^\\| `" + name + "[ `].*(\n\\| \\|.*)*").FindString(page)
		if rows == "" {
			t.Errorf("docs/commands.md lacks `%s`", name)
		}
		for _, flag := range command.VisibleFlags() {
			long := flag.Names()[0]
			if !slices.Contains(common, long) && !strings.Contains(rows, "`--"+long+"`") {
				t.Errorf("docs/commands.md lacks `%s --%s`", name, long)
			}
		}
	}
}
