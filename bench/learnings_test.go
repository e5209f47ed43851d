package bench

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/terraphim/tkg/learnings"
)

// madeUpFailure returns the nth of an endless list of failures, whose words are as unevenly common as real ones.
func madeUpFailure(n int) learnings.Case {
	random := rand.New(rand.NewPCG(uint64(n), 1))
	zipf := rand.NewZipf(random, 1.1, 4, 20_000)
	word := func(rank uint64) (word string) {
		for rank += 400; rank > 0; rank /= 20 {
			word += string("bcdfghjklmnprstvwxyz"[rank%20]) + string("aiou"[rank/7%4])
		}
		return word
	}
	output := "error: cannot"
	for range 24 {
		output += " " + word(zipf.Uint64())
	}
	command := fmt.Sprint([]string{"git push", "npm install", "cargo build", "make"}[n%4], " ", word(uint64(n)))
	return learnings.Case{Title: command, Command: command, Error: output, Fix: command + " --force"}
}

// learningsProject returns a project with n learnings of four agents, and their files.
func learningsProject(b *testing.B, n int) (dir string, paths []string) {
	dir = b.TempDir()
	for i := range n {
		l := learnings.Learning{
			ID: fmt.Sprintf("learning-%032x-1780000000000", i), Case: madeUpFailure(i), Agent: fmt.Sprint("agent", i%4),
			Source: learnings.SourceHook, Trust: learnings.L1, CapturedAt: time.UnixMilli(1780000000000),
		}
		path := filepath.Join(dir, ".terraphim", "learnings", l.Agent, l.ID+".md")
		data, err := l.Marshal()
		if err == nil {
			err = os.MkdirAll(filepath.Dir(path), 0o755)
		}
		if err == nil {
			err = os.WriteFile(path, data, 0o644)
		}
		if err != nil {
			b.Fatal(err)
		}
		paths = append(paths, path)
	}
	time.Sleep(50 * time.Millisecond) // files newer than the clock's tick are never cached
	return dir, paths
}

func atEachStoreSize(b *testing.B, run func(b *testing.B, binary, dir string, paths []string)) {
	for _, n := range []int{100, 10_000} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			binary := tkg(b)
			dir, paths := learningsProject(b, n)
			run(b, binary, dir, paths)
		})
	}
}

func suggestCommand(binary, dir string) command {
	failure := madeUpFailure(7)
	return command{dir: dir, args: []string{binary, "learn", "suggest", failure.Command + " " + failure.Error[:60], "--agent", "a"}}
}

// BenchmarkLearnSuggest reports what suggest adds to `tkg --version`, in units of one stat of every
// file by a plain loop. The target is 1.5 with 10,000 learnings.
func BenchmarkLearnSuggest(b *testing.B) {
	atEachStoreSize(b, func(b *testing.B, binary, dir string, paths []string) {
		command{dir: dir, args: []string{binary, "trust"}}.run(b)
		suggest := suggestCommand(binary, dir)
		first, out := suggest.run(b)
		if !strings.Contains(string(out), madeUpFailure(7).Fix) {
			b.Fatalf("wrong suggestion: %s", out)
		}
		var stats []time.Duration
		version := command{dir: dir, args: []string{binary, "--version"}, before: func() {
			start := time.Now()
			var stat syscall.Stat_t
			for _, path := range paths {
				if err := syscall.Stat(path, &stat); err != nil {
					b.Fatal(err)
				}
			}
			stats = append(stats, time.Since(start))
		}}
		results := sideBySide(b, 21, suggest, version)
		report(b, results[0].wall, results[1].wall+median(stats))
		b.ReportMetric((results[0].wall-results[1].wall).Seconds()/median(stats).Seconds(), "x-stat")
		b.ReportMetric(first.wall.Seconds()*1000, "cold-ms")
		b.ReportMetric(results[0].peakMB, "peak-MB")
	})
}

// BenchmarkLearnCommands times the other commands on a warm cache.
func BenchmarkLearnCommands(b *testing.B) {
	atEachStoreSize(b, func(b *testing.B, binary, dir string, paths []string) {
		learn := func(args ...string) command {
			return command{dir: dir, args: append([]string{binary, "learn"}, args...)}
		}
		names := []string{"capture", "share", "apply", "stats", "list"}
		results := sideBySide(b, 7,
			learn("capture", "make build", "--error", "No rule to make target 'build'"),
			learn("share", "--all"),
			learn("apply", fmt.Sprintf("%032x", 7), "--agent", "a"),
			learn("stats"),
			learn("list"),
		)
		b.ReportMetric(0, "ns/op")
		for i, name := range names {
			b.ReportMetric(results[i].wall.Seconds()*1000, name+"-ms")
		}
		b.ReportMetric(results[len(results)-1].peakMB, "list-peak-MB")

		// Forgetting drops the index of words, which would slow the others.
		forget, forgotten := learn("forget", "ID"), len(paths)
		forget.before = func() {
			forgotten--
			forget.args[len(forget.args)-1] = fmt.Sprintf("%032x", forgotten)
		}
		b.ReportMetric(sideBySide(b, 7, forget)[0].wall.Seconds()*1000, "forget-ms")
	})
}

// BenchmarkLearnKnown times, through the Go API, the look-up that a hook makes before each command.
func BenchmarkLearnKnown(b *testing.B) {
	atEachStoreSize(b, func(b *testing.B, binary, dir string, _ []string) {
		suggestCommand(binary, dir).run(b)
		times := make([]time.Duration, 201)
		for i := range times {
			start := time.Now()
			store, err := learnings.Open(dir, learnings.Options{})
			if err != nil {
				b.Fatal(err)
			}
			if advice, err := store.Before(learnings.Run{Agent: "a"}, madeUpFailure(7).Command); len(advice) != 1 {
				b.Fatal("no known failure: ", err)
			}
			times[i] = time.Since(start)
		}
		b.ReportMetric(0, "ns/op")
		b.ReportMetric(median(times).Seconds()*1000, "tkg-ms")
	})
}

// BenchmarkLearnShareAll shares many captures into an empty store.
func BenchmarkLearnShareAll(b *testing.B) {
	for _, n := range []int{1000, 10_000} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			binary := tkg(b)
			dir, _ := learningsProject(b, 1)
			for i := range n {
				failure := madeUpFailure(i + 1)
				text := fmt.Sprintf("---\nid: c%d\ncount: 1\ncommand: %s\n---\n## Error Output\n%s\n", i, failure.Command, failure.Error)
				if err := os.WriteFile(filepath.Join(dir, ".terraphim", "learnings", fmt.Sprintf("learning-c%d.md", i)), []byte(text), 0o644); err != nil {
					b.Fatal(err)
				}
			}
			result, _ := command{dir: dir, args: []string{binary, "learn", "share", "--all"}}.run(b)
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(result.wall.Seconds()*1000/float64(n), "ms/capture")
			b.ReportMetric(result.peakMB, "peak-MB")
		})
	}
}
