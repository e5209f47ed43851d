package propose

import (
	"slices"

	"github.com/terraphim/tkg/internal/sys/worktree"
)

// commit is a change to a few files of the working code.
type commit struct {
	id, subject string
	files       []*file
}

// noteHistory keeps the commits that say something of what belongs together, the newest first.
func (c *code) noteHistory(log []worktree.Commit) {
	const shortID = 8
	c.commitsNaming = map[string][]*commit{}
	for _, entry := range log {
		changed := &commit{id: entry.ID[:shortID], subject: entry.Subject}
		for _, path := range entry.Paths {
			f := c.byPath[path]
			if f != nil && !slices.Contains(changed.files, f) && len(changed.files) <= mostChanged {
				changed.files = append(changed.files, f)
			}
		}
		if len(changed.files) == 0 || len(changed.files) > mostChanged {
			continue
		}
		c.commits = append(c.commits, changed)
		for _, span := range spans(split(changed.subject), false) {
			key := keyOf(phraseOf(span))
			c.commitsNaming[key] = withOnce(c.commitsNaming[key], changed)
		}
	}
}
