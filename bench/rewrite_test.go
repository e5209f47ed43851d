package bench

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// commandVocabulary makes a project with so many command concepts, of 100 synonyms each.
func commandVocabulary(b *testing.B, concepts int) string {
	b.Helper()
	root := b.TempDir()
	dir := filepath.Join(root, ".terraphim", "commands")
	if err := os.MkdirAll(dir, 0o700); err != nil {
		b.Fatal(err)
	}
	for i := range concepts {
		text := fmt.Sprintf("# tool%d\n\nsynonyms:: old%d", i, i)
		for j := range 99 {
			text += fmt.Sprintf(", old%dx%d", i, j)
		}
		if err := os.WriteFile(filepath.Join(dir, fmt.Sprintf("tool%d.md", i)), []byte(text), 0o600); err != nil {
			b.Fatal(err)
		}
	}
	return root
}

// BenchmarkGuard compares judging a command with starting tkg.
func BenchmarkGuard(b *testing.B) {
	for _, c := range []struct{ name, command string }{
		{"ordinary", "git status && npm test 2>&1 | tail -20"},
		{"paths", "rm -rf /tmp/build-1234 > out.log"},
		{"1000-commands", strings.Repeat("git -C app log -1 | grep -q fix\n", 500)},
		{"10000-commands", strings.Repeat("git -C app log -1 | grep -q fix\n", 5000)},
	} {
		b.Run(c.name, func(b *testing.B) {
			binary := tkg(b)
			compare(b, 21, command{dir: b.TempDir(), args: []string{binary, "guard", "--json"}, stdin: c.command}, command{args: []string{binary, "--version"}})
		})
	}
}

// BenchmarkReplaceCommand compares rewriting one command, as shell and as prose, with starting tkg.
func BenchmarkReplaceCommand(b *testing.B) {
	for _, concepts := range []int{0, 100, 1000} {
		for _, mode := range []string{"--shell", "--format=plain"} {
			b.Run(fmt.Sprintf("%d-concepts%s", concepts, mode), func(b *testing.B) {
				binary := tkg(b)
				ours := command{dir: commandVocabulary(b, concepts), args: []string{binary, "replace", mode, "old7 && npm install express"}}
				compare(b, 21, ours, command{args: []string{binary, "--version"}})
			})
		}
	}
}

// BenchmarkReplaceText compares rewriting prose, with 100,000 terms, with sed replacing two.
func BenchmarkReplaceText(b *testing.B) {
	const line = "Run npm install before the old7 step, as https://docs.example/npm and scripts/setup.sh describe at length.\n"
	for _, megabytes := range []int{5, 50} {
		b.Run(fmt.Sprintf("%dMB", megabytes), func(b *testing.B) {
			text := strings.Repeat(line, megabytes<<20/len(line))
			compare(b, 3,
				command{dir: commandVocabulary(b, 1000), args: []string{tkg(b), "replace"}, stdin: text},
				command{args: []string{peer(b, "sed"), "s/npm install/bun add/g; s/old7/tool7/g"}, stdin: text})
		})
	}
}
