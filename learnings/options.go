package learnings

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"time"
)

// DefaultThreshold is the similarity at which Share merges.
const DefaultThreshold = 0.85

// Scope chooses a Store's folders.
type Scope int

const (
	// Everywhere writes to the store of the project or repository, or outside both to the global one. It reads both.
	Everywhere Scope = iota
	// ProjectOnly is the project's store, or Options.Dir, and never the global one.
	ProjectOnly
	// GlobalOnly is the user's own store, which all projects share.
	GlobalOnly
)

// Options adjust a Store. The zero value is the project's store alone; OptionsFrom gives what tkg uses.
type Options struct {
	Scope Scope
	// ForAgent hides what came with a clone, unless the user has run `tkg trust` on the project.
	// Nothing hidden is listed, found, suggested or merged into. Set it whenever results reach an agent.
	ForAgent bool
	// Threshold is the similarity at which Share merges. Zero means DefaultThreshold.
	Threshold float64
	// Ignore holds patterns, with * for any text, of commands that are not captured. Nil means the
	// common test runners, when it is a test that fails.
	Ignore []string
	// LockWait is how long a write waits for other processes. Zero means a minute.
	LockWait time.Duration
	// Dir, if set, is the only folder of learnings, and CaptureDir of captures and corrections.
	Dir, CaptureDir string
	// GlobalDir and GlobalCaptureDir are the user's own store. Without them there is none.
	GlobalDir, GlobalCaptureDir string
}

// OptionsFrom returns the options that an environment, such as os.LookupEnv, sets.
func OptionsFrom(lookup func(name string) (value string, set bool)) (Options, error) {
	get := func(name string) string {
		value, _ := lookup(name)
		return value
	}
	options := Options{
		Dir:              get("TERRAPHIM_LEARNINGS_DIR"),
		GlobalDir:        globalDir(get("HOME"), get("XDG_DATA_HOME"), "com.aks.terraphim"),
		GlobalCaptureDir: globalDir(get("HOME"), get("XDG_DATA_HOME"), "terraphim"),
	}
	if data := get("TERRAPHIM_DEFAULT_DATA_PATH"); data != "" {
		options.CaptureDir = filepath.Join(data, "terraphim", "learnings")
	}
	if patterns, set := lookup("TKG_LEARN_IGNORE"); set {
		options.Ignore = strings.Split(patterns, ",")
	}
	if text := get("TKG_LEARN_THRESHOLD"); text != "" {
		threshold, err := strconv.ParseFloat(text, 64)
		if err != nil || threshold == 0 {
			return options, fmt.Errorf("TKG_LEARN_THRESHOLD is %q; want a number above 0 and at most 1", text)
		}
		options.Threshold = threshold
	}
	return options, nil
}

// globalDir is the user's store. On macOS, Terraphim keeps captures and learnings under different names.
func globalDir(home, dataHome, macName string) string {
	switch {
	case filepath.IsAbs(dataHome):
		return filepath.Join(dataHome, "terraphim", "learnings")
	case home == "":
		return filepath.Join(os.DevNull, "learnings") // never a relative path, which a repository could fill
	case runtime.GOOS == "darwin":
		return filepath.Join(home, "Library", "Application Support", macName, "learnings")
	}
	return filepath.Join(home, ".local", "share", "terraphim", "learnings")
}
