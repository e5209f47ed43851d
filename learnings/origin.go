package learnings

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/terraphim/tkg/internal/sys/project"
	"github.com/terraphim/tkg/internal/sys/worktree"
	"github.com/terraphim/tkg/internal/trust"
	"github.com/terraphim/tkg/learnings/internal/format"
)

// A record is local when tkg wrote its text on this machine. The proof is an empty file in the
// user's state folder, named by the SHA-256 of the store's path and of all the text that could reach
// an agent. A repository cannot write there, and by changing a word it loses the proof.

func (r *root) proofPath(advice []string) string {
	digest := sha256.New()
	for _, text := range append([]string{r.dir}, advice...) {
		_, _ = fmt.Fprintf(digest, "%d:%s", len(text), text)
	}
	return filepath.Join(project.UserStateDir(), "learnings", "local", hex.EncodeToString(digest.Sum(nil)))
}

// owner returns the top of the project or repository that could have filled the store, if any.
func (r *root) owner() (top string, found bool) {
	if r.project != "" || r.global {
		return r.project, !r.global
	}
	if top, found := project.Find(r.dir); found {
		return top, true
	}
	return worktree.Top(r.dir)
}

func (r *root) isLocal(advice func() []string) bool {
	if _, owned := r.owner(); !owned {
		return true
	}
	_, err := os.Lstat(r.proofPath(advice()))
	return err == nil
}

// markLocal comes before the write that it vouches for. If it fails, the record needs `tkg trust`.
func (r *root) markLocal(advice []string) {
	if _, owned := r.owner(); owned {
		if path := r.proofPath(advice); os.MkdirAll(filepath.Dir(path), 0o700) == nil {
			_ = os.WriteFile(path, nil, 0o600)
		}
	}
}

// mayShow reports whether the store's user may see a record in r.
func (s *Store) mayShow(r *root, advice func() []string) bool {
	if !s.options.ForAgent || r.isLocal(advice) {
		return true
	}
	top, _ := r.owner()
	return trust.Is(top)
}

func errUntrusted(prefix string) error {
	return fmt.Errorf("%q was not recorded on this machine; it reaches an agent only after `tkg trust`", prefix)
}

func (l *Learning) advice() []string {
	advice := slices.Concat([]string{l.ID, l.Agent, l.Source, l.VerifyPattern, fmt.Sprint(len(l.Keywords))}, l.Keywords)
	for _, c := range l.Cases() {
		advice = append(advice, c.Title, c.Command, c.Error, c.Fix, format.Trim(c.Content))
	}
	return advice
}

func (c *Capture) advice() []string {
	return append([]string{c.ID + c.Title, c.Agent, c.Command, c.Chain, c.Error, c.Fix}, c.Entities...)
}
