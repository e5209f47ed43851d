package learnings

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"os/signal"
	"strings"
	"syscall"
	"testing"
	"time"
)

// childJob makes the test binary a writer of its own: "use AGENT TIMES", "churn", "fill BYTES" or "open".
const childJob = "LEARNINGS_TEST_JOB"

func runChild(job string) {
	s, err := Open(".", Options{LockWait: 10 * time.Minute})
	var agent string
	var n uint64
	switch verb, rest, _ := strings.Cut(job, " "); verb {
	case "use":
		_, _ = fmt.Sscan(rest, &agent, &n)
		for ; err == nil && n > 0; n-- {
			_, err = s.Apply("x", agent, true)
		}
	case "churn":
		for err == nil {
			err = writeOneOfEach(s)
		}
	case "fill":
		// Writes past this size fail half done, as they do on a full disk.
		_, _ = fmt.Sscan(rest, &n)
		signal.Ignore(syscall.SIGXFSZ)
		if err = syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: n, Max: n}); err == nil {
			err = writeOneOfEach(s)
		}
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

// writeOneOfEach prints a dot for each use of x that it has recorded.
func writeOneOfEach(s *Store) error {
	if _, err := s.Apply("x", "a", true); err != nil {
		return err
	}
	fmt.Print(".")
	c, err := s.Capture(Failure{Command: fmt.Sprintf("tool_%x", rand.Int32()), Output: "failed"})
	if err != nil {
		return err
	}
	shared, err := s.Share("a", nil, c)
	if err != nil {
		return err
	}
	_, err = s.Promote(shared[0].ID, L2)
	return err
}

func child(dir, job string) (cmd *exec.Cmd, stdout, stderr *bytes.Buffer) {
	self, _ := os.Executable()
	cmd, stdout, stderr = exec.Command(self), new(bytes.Buffer), new(bytes.Buffer)
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = dir, append(os.Environ(), childJob+"="+job), stdout, stderr
	return cmd, stdout, stderr
}

// whole checks that every file reads and that x keeps its text, and returns the uses of x.
func whole(t *testing.T, s *Store) int {
	t.Helper()
	if faults := s.faults(); len(faults) > 0 {
		t.Fatal(faults)
	}
	l, err := s.Find("x")
	check(t, err)
	equal(t, "content", l.Content, "A person wrote this.")
	return l.Quality().Applied
}

func gitStore(t *testing.T) *Store {
	s := newStore(t)
	git(t, s.dir, "init", "-q")
	plant(t, s, "x", Case{Content: "A person wrote this."}, L1)
	return s
}

func TestSixteenProcessesLoseNoUse(t *testing.T) {
	s := gitStore(t)
	var waits []func()
	for i := range 16 {
		cmd, _, stderr := child(s.dir, fmt.Sprintf("use agent%d 25", i))
		check(t, cmd.Start())
		waits = append(waits, func() {
			if err := cmd.Wait(); err != nil {
				t.Errorf("%v: %s", err, stderr)
			}
		})
	}
	for _, wait := range waits {
		wait()
	}
	equal(t, "uses", whole(t, s), 400)
}

func TestKillLeavesEveryFileWhole(t *testing.T) {
	s, random := gitStore(t), rand.New(rand.NewPCG(3, 4))
	uses := 0
	for kills := 0; kills < 40 || uses < 40; kills++ {
		cmd, stdout, stderr := child(s.dir, "churn")
		check(t, cmd.Start())
		time.Sleep(time.Duration(random.IntN(60_000+1000*kills)) * time.Microsecond)
		check(t, cmd.Process.Kill())
		_ = cmd.Wait()
		equal(t, "errors", stderr.String(), "")
		now := whole(t, s)
		if gained := now - uses; gained != stdout.Len() && gained != stdout.Len()+1 {
			t.Fatalf("%d uses were reported, and %d stored", stdout.Len(), gained)
		}
		uses = now
	}
	for line := range strings.Lines(git(t, s.dir, "status", "--porcelain", "-uall")) {
		if !strings.HasPrefix(line, "?? .terraphim/learnings/shared/") || !strings.HasSuffix(line, ".md\n") {
			t.Errorf("git sees %s", line)
		}
	}
}

func TestAFullDiskLeavesEveryFileWhole(t *testing.T) {
	s := gitStore(t)
	uses, refused := 0, 0
	for size := 0; size < 1200; size += 60 {
		cmd, stdout, stderr := child(s.dir, fmt.Sprint("fill ", size))
		if cmd.Run() != nil {
			refused++
			equal(t, stderr.String(), strings.Contains(stderr.String(), "file too large"), true)
		}
		uses += stdout.Len()
		equal(t, "uses", whole(t, s), uses)
	}
	equal(t, "some writes failed and some did not", refused > 3 && uses > 3, true)
}
