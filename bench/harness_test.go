// Package bench times whole tkg processes beside their peers. Every figure is a ratio of medians
// from interleaved runs, so a noisy machine slows both sides alike. See docs/benchmarks.md.
package bench

import (
	"bytes"
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"
)

// command is one side of a comparison.
type command struct {
	dir    string
	args   []string
	env    []string
	stdin  string
	before func() // runs untimed before each run
}

// measurement is the median wall time of a command's runs and their peak memory.
type measurement struct {
	wall   time.Duration
	peakMB float64
}

// tkg returns the binary that `make build` made, and gives the benchmark an empty cache and home.
func tkg(b *testing.B) string {
	b.Helper()
	binary, err := filepath.Abs("../bin/tkg")
	if err == nil {
		_, err = os.Stat(binary)
	}
	if err != nil {
		b.Fatalf("run `make build` first: %v", err)
	}
	b.Setenv("TKG_CACHE_DIR", b.TempDir())
	for _, name := range []string{"XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME"} {
		b.Setenv(name, b.TempDir())
	}
	return binary
}

// peer returns a program on PATH, or skips.
func peer(b *testing.B, name string) string {
	b.Helper()
	path, err := exec.LookPath(name)
	if err != nil {
		b.Skipf("%s is not on PATH", name)
	}
	return path
}

// corpus returns the tree $TKG_CORPORA/name, or skips.
func corpus(b *testing.B, name string) string {
	b.Helper()
	dir := filepath.Join(os.Getenv("TKG_CORPORA"), name)
	if _, err := os.Stat(dir); err != nil || !filepath.IsAbs(dir) {
		b.Skipf("set TKG_CORPORA to the absolute path of a folder that holds %s", name)
	}
	return dir
}

// run runs the command once. Status 1 is a result ("no match"), and anything higher a failure.
func (c command) run(b *testing.B) (measurement, []byte) {
	b.Helper()
	var stdout bytes.Buffer
	m := c.runInto(b, &stdout)
	return m, stdout.Bytes()
}

func (c command) runInto(b *testing.B, stdout io.Writer) measurement {
	b.Helper()
	if c.before != nil {
		c.before()
	}
	var stderr bytes.Buffer
	cmd := exec.Command(c.args[0], c.args[1:]...)
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = c.dir, append(os.Environ(), c.env...), stdout, &stderr
	if c.stdin != "" {
		cmd.Stdin = strings.NewReader(c.stdin)
	}
	start := time.Now()
	err := cmd.Run()
	wall := time.Since(start)
	if exit, ok := errors.AsType[*exec.ExitError](err); err != nil && (!ok || exit.ExitCode() != 1) {
		b.Fatalf("%q: %v\n%s", c.args, err, &stderr)
	}
	usage := cmd.ProcessState.SysUsage().(*syscall.Rusage)
	return measurement{wall: wall, peakMB: float64(usage.Maxrss) / 1024}
}

// sideBySide runs the commands in turn, once to warm up and then rounds times.
func sideBySide(b *testing.B, rounds int, commands ...command) []measurement {
	b.Helper()
	walls := make([][]time.Duration, len(commands))
	results := make([]measurement, len(commands))
	for round := range rounds + 1 {
		for i, c := range commands {
			// The output goes through a pipe and is dropped: a child's peak memory starts at its parent's.
			if m := c.runInto(b, io.Discard); round > 0 {
				walls[i] = append(walls[i], m.wall)
				results[i].peakMB = max(results[i].peakMB, m.peakMB)
			}
		}
	}
	for i := range results {
		results[i].wall = median(walls[i])
	}
	return results
}

// compare reports both times, how many times as fast as the peer tkg is, and tkg's peak memory.
func compare(b *testing.B, rounds int, ours, theirs command) {
	b.Helper()
	results := sideBySide(b, rounds, ours, theirs)
	report(b, results[0].wall, results[1].wall)
	b.ReportMetric(results[0].peakMB, "peak-MB")
}

func report(b *testing.B, ours, theirs time.Duration) {
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(ours.Seconds()*1000, "tkg-ms")
	b.ReportMetric(theirs.Seconds()*1000, "peer-ms")
	b.ReportMetric(theirs.Seconds()/ours.Seconds(), "x-as-fast")
}

func median(times []time.Duration) time.Duration {
	slices.Sort(times)
	return times[len(times)/2]
}
