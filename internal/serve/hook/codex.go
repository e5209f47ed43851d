package hook

import (
	"bytes"
	"cmp"
	"iter"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/terraphim/tkg/internal/sys/safefile"
)

// Codex gives its hooks no exit code, and some releases leave out the folder that a command runs in.
// Both are in the conversation's transcript by the time that the hook runs.

func codexOutcome(transcript, call, response string) outcome {
	// The record holds the output too, so it is nearly always short and now and then very long.
	for _, window := range []int64{64 << 10, 16 << 20} {
		for record := range recordsOf(transcript, call, window) {
			if code := record.Get("item.exit_code"); code.Type == gjson.Number && record.Get("item.id").Str == call {
				return outcome{true, int(code.Int()), response}
			}
		}
	}
	return codexHeader(response)
}

// codexWorkdir returns the call's folder, or nothing if cwd is that folder already.
func codexWorkdir(transcript, call, cwd string) (workdir string) {
	for record := range recordsOf(transcript, call, 256<<10) {
		if record.Get("call_id").Str == call {
			workdir = cmp.Or(workdir, gjson.Get(record.Get("arguments").Str, "workdir").Str)
		}
	}
	if !filepath.IsAbs(workdir) && !safefile.Exists(filepath.Join(cwd, workdir)) {
		return ""
	}
	return workdir
}

// recordsOf yields the records that mention the call, among the transcript's last bytes.
func recordsOf(transcript, call string, window int64) iter.Seq[gjson.Result] {
	return func(yield func(gjson.Result) bool) {
		file, err := safefile.Open(transcript)
		if err != nil {
			return
		}
		defer file.Close()
		info, err := file.Stat()
		if err != nil || !info.Mode().IsRegular() || call == "" {
			return
		}
		tail := make([]byte, min(window, info.Size()))
		_, _ = file.ReadAt(tail, info.Size()-int64(len(tail))) // what is not read holds no record
		for line := range bytes.Lines(tail) {
			mentions := bytes.HasPrefix(line, []byte(`{"`)) && bytes.Contains(line, []byte(call))
			if mentions && !yield(gjson.GetBytes(line, "payload")) {
				return
			}
		}
	}
}

// codexHeader reads the lines that some releases of Codex put before a command's output.
func codexHeader(response string) (o outcome) {
	for rest := response; rest != ""; {
		var line string
		line, rest, _ = strings.Cut(rest, "\n")
		label, _, _ := strings.Cut(line, ":")
		if exit, found := numberAfter(line, "Process exited with code "); found && !o.ended {
			o.exit, o.ended = exit, true
		} else if !slices.Contains([]string{"Chunk ID", "Wall time", "Original token count", "Output"}, label) {
			break
		}
		o.output = rest
		if label == "Output" {
			break
		}
	}
	return o
}
