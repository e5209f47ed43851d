// Package usage measures how widely terms are used in the code, and says how much is too much.
// Lint and init share it, so that init never proposes what lint would warn of.
package usage

import (
	"path/filepath"
	"strings"

	"github.com/terraphim/tkg/internal/code/lang"
	"github.com/terraphim/tkg/internal/sys/nocopy"
	"github.com/terraphim/tkg/internal/sys/parallel"
	"github.com/terraphim/tkg/internal/sys/project"
	"github.com/terraphim/tkg/internal/sys/safefile"
	"github.com/terraphim/tkg/internal/sys/worktree"
	"github.com/terraphim/tkg/internal/text/words"
)

const (
	maxFileBytes = 16 << 20
	// With fewer files than this, a share of them says little.
	fewestFiles = 20
	commonShare = 0.5
)

// Counts says how widely terms are used.
type Counts struct {
	// Files is how many source files were read.
	Files int
	// Mentions maps a term to the number of those that mention it.
	Mentions map[string]int
}

// Count reads the source files under the absolute path root. search passes each term in a
// text to found. The text's memory is used again, so the terms must not be parts of it.
func Count(root string, search func(text string, found func(term string))) (Counts, error) {
	files, err := worktree.Scan(root, func(path string) bool {
		return lang.LanguageOf(path).Class == lang.Code && !strings.HasPrefix(path, project.DirName+"/")
	})
	if err != nil {
		return Counts{}, err
	}
	type mentions struct{ files, lastFile int }
	perWorker, buffers := make([]map[string]mentions, parallel.Workers()), make([][]byte, parallel.Workers())
	for worker := range perWorker {
		perWorker[worker] = map[string]mentions{}
	}
	parallel.Each(len(files), func(worker, file int) {
		data, err := safefile.ReadInto(buffers[worker], filepath.Join(root, files[file].Path), maxFileBytes)
		if err != nil {
			return // mining reports the files that cannot be read
		}
		buffers[worker] = data
		search(nocopy.String(data), func(term string) {
			if seen := perWorker[worker][term]; seen.files == 0 || seen.lastFile != file {
				perWorker[worker][term] = mentions{seen.files + 1, file}
			}
		})
	})
	counts := Counts{Files: len(files), Mentions: map[string]int{}}
	for _, part := range perWorker {
		for term, seen := range part {
			counts.Mentions[term] += seen.files
		}
	}
	return counts, nil
}

// TooCommon reports whether a folded term would match so much that it cannot help a search.
func (c Counts) TooCommon(term string) bool {
	return words.IsStop(term) || len(term) == 1 ||
		c.Files >= fewestFiles && float64(c.Mentions[term]) > commonShare*float64(c.Files)
}

// Floods reports whether a rule that takes so many of a project's names has stopped being selective.
func Floods(taken, names int) bool { return taken > 150 || taken > 20 && 3*taken > names }
