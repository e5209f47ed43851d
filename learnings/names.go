package learnings

import (
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"strings"
	"time"

	"github.com/zeebo/xxh3"

	"github.com/terraphim/tkg/internal/sys/safefile"
	"github.com/terraphim/tkg/internal/sys/statefile"
	"github.com/terraphim/tkg/internal/text/redact"
	"github.com/terraphim/tkg/learnings/internal/shape"
)

const (
	maxAgentName = 100
	maxID        = 200

	learningPrefix   = "learning-"
	correctionPrefix = "correction-"
	// defaultAgent stands in for an agent with no name.
	defaultAgent = "cli"
)

func isNameRune(r rune) bool {
	return r == '-' || r == '_' || '0' <= r && r <= '9' || 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z'
}

// isName is Terraphim's rule for the names that become folders.
func isName(name string, limit int) bool {
	return name != "" && len(name) <= limit && name[0] != '-' &&
		!strings.ContainsFunc(name, func(r rune) bool { return !isNameRune(r) })
}

func checkID(id string) error {
	if strings.HasPrefix(id, ".") || !isName(strings.ReplaceAll(id, ".", "_"), maxID) {
		return fmt.Errorf("the id %q must be 1 to %d letters, digits, dots, - and _, and not start with a dot or -",
			id, maxID)
	}
	return nil
}

// agentName returns the name under which an agent is stored. Letters, digits, - and _ stay as they
// are. Any other name gets - in place of the rest, and a hash that keeps it distinct.
func agentName(agent string) string {
	if agent == "" {
		return defaultAgent
	}
	masked := redact.Text(agent)
	if masked == agent && isName(agent, maxAgentName) {
		return agent
	}
	name := strings.TrimLeft(strings.Map(func(r rune) rune {
		if isNameRune(r) {
			return r
		}
		return '-'
	}, masked)+"-", "-")
	return fmt.Sprintf("%.90s%08x", name, uint32(xxh3.HashString(agent)))
}

// idStem is the 32 hex digits of an id. They follow from what the record says, so that a repeat
// finds the first by its file name.
func idStem(parts ...string) string {
	return fmt.Sprintf("%x", xxh3.HashString128(strings.Join(parts, "\x00")).Bytes())
}

func newID(stem string, at time.Time) string { return fmt.Sprintf("%s-%d", stem, at.UnixMilli()) }

// now is as precise as the stored times are.
func now() time.Time { return time.Now().UTC().Truncate(time.Microsecond) }

// unguessable returns the stem for an id that may be published. A bare hash of texts that hold a weak
// password would give it away to anyone who has their shape, so the user's salt then goes in too.
func unguessable(stem, command string, texts ...string) string {
	if !shape.Hides(command, texts...) {
		return stem
	}
	sum := sha256.Sum256([]byte(salt() + stem))
	return fmt.Sprintf("%x", sum[:len(stem)/2])
}

// salt is random, and is kept so that a repeat gets the same stem. If it cannot be, repeats are stored apart.
func salt() string {
	path := statePath("salt")
	if kept, _ := safefile.Read(path, 1<<10); len(kept) > 0 {
		return string(kept)
	}
	fresh := rand.Text()
	_ = statefile.Write(path, fresh)
	return fresh
}
