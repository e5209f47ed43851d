package learnings

import (
	"fmt"
	"strings"

	"github.com/terraphim/tkg/internal/sys/safefile"
	"github.com/terraphim/tkg/internal/text/redact"
	"github.com/terraphim/tkg/learnings/internal/format"
)

const (
	// MaxInput is the limit on one command, output, fix or query.
	MaxInput = 16 << 20
	// MaxFileSize is the limit on one stored file.
	MaxFileSize = format.MaxFileSize
	// maxKept is how much of one such text is stored.
	maxKept  = 8 << 10
	maxTitle = 120
)

// Printable returns stored text without terminal codes and control characters, but for newline and tab.
func Printable(text string) string { return format.Printable(text) }

func checkSizes(texts ...string) error {
	for _, text := range texts {
		if len(text) > MaxInput {
			return fmt.Errorf("the text is %w: the limit is %d MiB", safefile.ErrTooLarge, MaxInput>>20)
		}
	}
	return nil
}

// admit prepares a text for storing. Terminal codes go first, as one could hide a secret from the
// redactor, and the cut comes last, as it could part a secret from its label.
func admit(text string) string { return admitWith(redact.FromEnvironment(), text) }

// admitRun is admit for a command and its output, which may repeat a password with nothing to label it.
func admitRun(command, output string) (admittedCommand, admittedOutput string) {
	redactor := redact.FromEnvironment()
	admittedCommand = admitWith(redactor, command)
	if strings.Contains(admittedCommand, redact.Mask) {
		redactor = redactor.Knowing(Printable(command))
	}
	return strings.TrimSpace(admittedCommand), admitWith(redactor, output)
}

func admitWith(redactor redact.Redactor, text string) string {
	text = format.Trim(redactor.Text(Printable(text)))
	if len(text) <= maxKept {
		return text
	}
	head, tail := text[:maxKept/2], text[len(text)-maxKept/2:]
	if end := strings.LastIndexByte(head, '\n'); end > len(head)/2 {
		head = head[:end]
	}
	if start := strings.IndexByte(tail, '\n'); start >= 0 && start < len(tail)/2 {
		tail = tail[start+1:]
	}
	return strings.ToValidUTF8(head+"\n[…]\n"+tail, "")
}
