package hook

import (
	"os"
	"path/filepath"
	"time"

	"golang.org/x/sys/unix"

	"github.com/terraphim/tkg/internal/sys/project"
	"github.com/terraphim/tkg/internal/sys/safefile"
	"github.com/terraphim/tkg/internal/text/redact"
)

// A hook cannot show its faults, since agents hide what it prints, so it leaves traces for
// `tkg doctor`: a file for each agent and moment whose time is that of the last run, and one that
// holds the last fault.

const maxFaultSize = 2 << 10

func tracePath(name string) string { return filepath.Join(project.UserStateDir(), "hooks", name) }

func runPath(agent Agent, moment Moment) string {
	return tracePath(string(agent) + "." + string(moment))
}

func noteRun(agent Agent, moment Moment) {
	if path := runPath(agent, moment); unix.Utimes(path, nil) != nil {
		_ = writeState(path, 0, "") // doctor reports a state folder that cannot be written
	}
}

func lastRun(agent Agent, moment Moment) time.Time { return modified(runPath(agent, moment)) }

func noteFault(err error) {
	_ = writeState(tracePath("fault"), os.O_TRUNC, oneLine(redact.Text(err.Error()), maxFaultSize))
}

// LastFault returns what last went wrong in a hook, and when. The time is zero if nothing has.
func LastFault() (text string, when time.Time) {
	data, _ := safefile.Read(tracePath("fault"), 2*maxFaultSize)
	return string(data), modified(tracePath("fault"))
}

func modified(path string) time.Time {
	info, err := os.Stat(path)
	if err != nil {
		return time.Time{}
	}
	return info.ModTime()
}
