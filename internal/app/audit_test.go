package app

import (
	"os"
	"strings"
	"testing"

	"github.com/terraphim/tkg/internal/testutil/sandbox"
)

func TestAuditLogIsRedactedAndBounded(t *testing.T) {
	sandbox.Home(t)
	command := "npm i --registry https://kiwi:" + "pear@r.example\t\n\x1b" + strings.Repeat("é ", maxAuditField)
	for range 300 {
		sandbox.Must(t, audit(modeApply, "pkg-mgr", command, command))
	}
	for _, path := range []string{AuditPath(), AuditPath() + ".1"} {
		text, err := os.ReadFile(path)
		sandbox.Must(t, err)
		if len(text) > maxAuditSize || strings.Contains(string(text), "pear") {
			t.Errorf("%s has %d bytes, and starts %.120q", path, len(text), text)
		}
		for line := range strings.Lines(string(text)) {
			if strings.Count(line, "\t") != 4 {
				t.Fatalf("line %.120q", line)
			}
		}
	}
}
