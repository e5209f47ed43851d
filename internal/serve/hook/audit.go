package hook

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"time"
	"unicode"

	"github.com/terraphim/tkg/internal/sys/project"
	"github.com/terraphim/tkg/internal/sys/safefile"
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
	line := fmt.Sprintf("%s\t%s\t%s\t%s\t%s\n", time.Now().UTC().Format("2006-01-02T15:04:05.000Z"), outcome, kind,
		oneLine(redactor.Text(command), maxAuditField), oneLine(redactor.Text(replacement), maxAuditField))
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
	return writeState(path, os.O_APPEND, line)
}

// writeState makes one write to a file private to the user. It does not wait for the disk: these
// are records of passing events, and an agent is waiting.
func writeState(path string, mode int, text string) error {
	open := func() (*os.File, error) {
		return os.OpenFile(path, os.O_WRONLY|os.O_CREATE|syscall.O_NONBLOCK|mode, 0o600)
	}
	file, err := open()
	if errors.Is(err, fs.ErrNotExist) && os.MkdirAll(filepath.Dir(path), 0o700) == nil {
		file, err = open()
	}
	if err != nil {
		return err
	}
	_, err = file.WriteString(text)
	return errors.Join(err, file.Close())
}

// oneLine makes text printable on one line of about limit bytes at most.
func oneLine(text string, limit int) string {
	if len(text) > limit {
		text = strings.ToValidUTF8(text[:limit], "") + "..."
	}
	return words.Printable(strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) {
			return ' '
		}
		return r
	}, text))
}
