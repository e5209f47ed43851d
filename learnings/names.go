package learnings

import (
	"fmt"
	"strings"
	"time"

	"github.com/zeebo/xxh3"

	"github.com/terraphim/tkg/internal/text/redact"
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
