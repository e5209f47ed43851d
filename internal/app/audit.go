package app

import (
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/terraphim/tkg/internal/sys/project"
	"github.com/terraphim/tkg/internal/sys/safefile"
	"github.com/terraphim/tkg/internal/sys/statefile"
	"github.com/terraphim/tkg/internal/text/redact"
	"github.com/terraphim/tkg/internal/text/words"
)

const (
	maxAuditSize  = 1 << 20
	maxAuditField = 4 << 10
	lockWait      = 2 * time.Second
)

// AuditPath is the log of rewrites. A line holds, between tabs: the time, what was done, the kind
// of rewrite, the command, and its replacement. A full log becomes rewrites.log.1.
func AuditPath() string { return filepath.Join(project.UserStateDir(), "rewrites.log") }

func audit(outcome, kind, command, replacement string) error {
	redactor := redact.FromEnvironment()
	field := func(text string) string { return words.ShortLine(redactor.Text(text), maxAuditField) }
	now := time.Now().UTC().Format("2006-01-02T15:04:05.000Z")
	line := fmt.Sprintf("%s\t%s\t%s\t%s\t%s\n", now, outcome, kind, field(command), field(replacement))
	path := AuditPath()
	full := func() bool {
		info, err := os.Stat(path)
		return err == nil && info.Size()+int64(len(line)) > maxAuditSize
	}
	if full() {
		unlock, err := safefile.Lock(path+".lock", lockWait)
		if err != nil {
			return err
		}
		defer unlock()
		if full() {
			if err := os.Rename(path, path+".1"); err != nil {
				return err
			}
		}
	}
	return statefile.Append(path, line)
}
