package hook

import (
	"bytes"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/terraphim/tkg/internal/sys/safefile"
)

// Codex gives its hooks a command's output and no exit code, so that has to be found elsewhere.

// exitInTranscript looks for the call near the end of the conversation's transcript, in which Codex
// records each command's end before it runs the hook.
func exitInTranscript(path, call string) (exit int, found bool) {
	file, err := safefile.Open(path)
	if err != nil {
		return 0, false
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil || !info.Mode().IsRegular() || call == "" {
		return 0, false
	}
	// The record holds the output too, so it is nearly always short and now and then very long.
	for _, window := range []int64{64 << 10, 16 << 20} {
		tail := make([]byte, min(window, info.Size()))
		if _, err := file.ReadAt(tail, info.Size()-int64(len(tail))); err != nil {
			break
		}
		for line := range bytes.Lines(tail) {
			if !bytes.HasPrefix(line, []byte(`{"`)) || !bytes.Contains(line, []byte(call)) {
				continue
			}
			item := gjson.GetBytes(line, "payload.item")
			if code := item.Get("exit_code"); code.Type == gjson.Number && item.Get("id").Str == call {
				return int(code.Int()), true
			}
		}
	}
	return 0, false
}

// readCodexHeader reads the lines that some releases of Codex put before a command's output.
func (e *event) readCodexHeader(response string) {
	for rest := response; rest != ""; {
		var line string
		line, rest, _ = strings.Cut(rest, "\n")
		label, _, _ := strings.Cut(line, ":")
		if exit, found := numberAfter(line, "Process exited with code "); found && !e.ended {
			e.exit, e.ended = exit, true
		} else if !slices.Contains([]string{"Chunk ID", "Wall time", "Original token count", "Output"}, label) {
			return
		}
		e.output = rest
		if label == "Output" {
			return
		}
	}
}
