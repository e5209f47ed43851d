package learnings

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/terraphim/tkg/internal/sys/safefile"
	"github.com/terraphim/tkg/internal/sys/worktree"
	"github.com/terraphim/tkg/internal/text/redact"
)

// What shaping knows of a word besides its spelling: whether it is a setting of the user's, and whether git tracks it.

const (
	maxEnvFile = 256 << 10
	// minSetting keeps a variable such as CI=true from hiding an everyday word.
	minSetting = 6
)

// settings returns the values in the environment and in the project's .env files, and the secrets within them.
func (r *root) settings() (values []string) {
	lines := os.Environ()
	if r.project != "" {
		for _, pattern := range []string{".env*", "*.env"} {
			names, _ := fs.Glob(os.DirFS(r.project), pattern) // the patterns are well formed
			for _, name := range names {
				text, _ := safefile.ReadText(filepath.Join(r.project, name), maxEnvFile) // .env may be a virtualenv
				lines = append(lines, strings.FieldsFunc(string(text), isLineEnd)...)
			}
		}
	}
	for _, line := range lines {
		_, value, _ := strings.Cut(line, "=")
		value, _, _ = strings.Cut(value, " #")
		value = strings.Trim(value, `"' `)
		if len(value) >= minSetting {
			values = append(values, value)
		}
	}
	return append(values, redact.Redactor{}.Find(strings.Join(lines, "\n"))...)
}

func isLineEnd(r rune) bool { return r == '\n' || r == '\r' }

// trackedWait bounds the search of a huge repository. Past it, doubtful words become placeholders.
const trackedWait = 3 * time.Second

// trackedWords returns those of the words that git tracks, as a path or in a file. It goes by the index,
// so a secret in an uncommitted edit does not count, and leaves out the learnings themselves.
func (r *root) trackedWords(candidates []string) (found []string) {
	top, inGit := worktree.Top(r.checkout.dir)
	if !inGit || r.global {
		return nil
	}
	ctx, cancel := context.WithTimeout(context.Background(), trackedWait)
	defer cancel()
	paths, _ := worktree.GitContext(ctx, top, nil, "ls-files", "-z") // what is not found is left out
	listing := "/" + strings.ReplaceAll(string(paths), "\x00", "/")
	var others []string
	for _, word := range candidates {
		if strings.Contains(listing, "/"+strings.Trim(strings.TrimPrefix(word, "./"), "/")+"/") {
			found = append(found, word)
		} else {
			others = append(others, word)
		}
	}
	if len(others) == 0 {
		return found
	}
	store, _ := filepath.Rel(top, r.checkout.dir) // both are absolute
	matches, _ := worktree.GitContext(ctx, top, []byte(strings.Join(others, "\n")),
		"grep", "--cached", "--no-color", "--no-line-number", "--no-column", "-IFwoh", "-f", "-",
		"--", ":(exclude,literal)"+store)
	return append(found, strings.Fields(string(matches))...)
}
