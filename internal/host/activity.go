package host

import (
	"path/filepath"
	"time"
	"unicode/utf8"

	"github.com/terraphim/tkg/internal/sys/project"
	"github.com/terraphim/tkg/internal/sys/safefile"
	"github.com/terraphim/tkg/internal/sys/statefile"
	"github.com/terraphim/tkg/internal/text/redact"
	"github.com/terraphim/tkg/internal/text/words"
)

// Moment is the point in an agent's work at which a hook fires. The first three names are Terraphim's.
type Moment string

// The moments.
const (
	BeforeCommand Moment = "pre-tool-use"
	AfterCommand  Moment = "post-tool-use"
	OnPrompt      Moment = "user-prompt-submit"
	OnStart       Moment = "session-start"
	BeforeEdit    Moment = "pre-edit"
	AfterEdit     Moment = "post-edit"
)

// Moments lists the moments that doctor reports on.
var Moments = []Moment{BeforeCommand, AfterCommand, OnPrompt, OnStart}

const maxFaultLength = 2000

// StatePath names a file in the hooks' own folder. Hosts hide what a hook prints, so it leaves files
// there for `tkg doctor`: one for each host and moment, dated at the last run, and one with the last fault.
func StatePath(name string) string { return filepath.Join(project.UserStateDir(), "hooks", name) }

func (h *Host) runPath(moment Moment) string { return StatePath(h.Name + "." + string(moment)) }

// NoteRun records that the host has just run tkg. Doctor reports a folder that cannot be written.
func (h *Host) NoteRun(moment Moment) { _ = statefile.Write(h.runPath(moment), "") }

// LastRun is zero if the host has never run tkg at that moment.
func (h *Host) LastRun(moment Moment) time.Time { return statefile.ModTime(h.runPath(moment)) }

// NoteFault records what went wrong in a hook.
func NoteFault(err error) {
	_ = statefile.Write(StatePath("fault"), words.Shorten(words.OneLine(redact.Text(err.Error())), maxFaultLength))
}

// LastFault returns what last went wrong in a hook, and when. The time is zero if nothing has.
func LastFault() (text string, when time.Time) {
	data, _ := safefile.Read(StatePath("fault"), utf8.UTFMax*maxFaultLength)
	return string(data), statefile.ModTime(StatePath("fault"))
}
