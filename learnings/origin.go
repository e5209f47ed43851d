package learnings

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/terraphim/tkg/internal/sys/project"
	"github.com/terraphim/tkg/internal/sys/safefile"
	"github.com/terraphim/tkg/internal/sys/statefile"
	"github.com/terraphim/tkg/internal/sys/worktree"
	"github.com/terraphim/tkg/internal/trust"
	"github.com/terraphim/tkg/learnings/internal/format"
)

// A record is local when tkg wrote its text on this machine. The proof is an empty file in the
// user's state folder, named by the SHA-256 of the store's key and of all the text that could reach
// an agent. A repository cannot write there, and by changing a word it loses the proof.

// anyRecord is a learning, a capture or a correction.
type anyRecord interface {
	// advice returns all its text that could reach an agent, the id first.
	advice() []string
}

func statePath(names ...string) string {
	return filepath.Join(project.UserStateDir(), "learnings", filepath.Join(names...))
}

func proofPath(key string, of anyRecord) string {
	digest := sha256.New()
	for _, text := range append([]string{key}, of.advice()...) {
		_, _ = fmt.Fprintf(digest, "%d:%s", len(text), text)
	}
	return statePath("local", hex.EncodeToString(digest.Sum(nil)))
}

// key names the store wherever its clone is moved. Outside git only its path does.
func (r *root) key() string {
	if r.clone == nil {
		return r.dir
	}
	return cmp.Or(r.clone.Key(r.project), r.dir)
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

func (r *root) isLocal(record anyRecord) bool {
	if _, owned := r.owner(); !owned {
		return true
	}
	return safefile.Exists(proofPath(r.key(), record)) || safefile.Exists(proofPath(r.checkout.dir, record))
}

// markLocal comes before the write that it vouches for. If it fails, the record needs `tkg trust`.
func (r *root) markLocal(record anyRecord) {
	if _, owned := r.owner(); owned {
		_ = statefile.Write(proofPath(r.key(), record), "")
	}
}

// mayShow reports whether the store's user may see a record in r.
func (s *Store) mayShow(r *root, record anyRecord) bool {
	if s.isElsewhere(r, record) {
		return false
	}
	if !s.options.ForAgent || r.isLocal(record) {
		return true
	}
	top, _ := r.owner()
	return trust.Is(top)
}

func errUntrusted(prefix string) error {
	return fmt.Errorf("%q was recorded in another repository, or on another machine and needs `tkg trust`", prefix)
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
