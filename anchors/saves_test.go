package anchors

import (
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/terraphim/tkg/internal/testutil/sandbox"
	"github.com/terraphim/tkg/kgbuild"
)

var saves = flag.Int("saves", 150, "how many saves TestNoSaveIsLost makes")

// The ways in which programs save. Each adds line to the file at path.
var savers = []func(path, line string, pause time.Duration) error{
	func(path, line string, pause time.Duration) error { // as >> does, perhaps slowly
		file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
		if err != nil {
			return err
		}
		time.Sleep(pause)
		_, err = file.WriteString(line)
		return errors.Join(err, file.Close())
	},
	func(path, line string, _ time.Duration) error { // in place
		text, err := os.ReadFile(path)
		return errors.Join(err, os.WriteFile(path, append(text, line...), 0o644))
	},
	func(path, line string, _ time.Duration) error { // by a rename
		text, err := os.ReadFile(path)
		return errors.Join(err, os.WriteFile(path+"~", append(text, line...), 0o644), os.Rename(path+"~", path))
	},
}

func TestNoSaveIsLost(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux tells whether a writer still has a file open")
	}
	sandbox.Home(t)
	root := t.TempDir()
	path := filepath.Join(root, ".terraphim/kg/tool.md")
	random := rand.New(rand.NewPCG(1, 2))
	took, interrupted := 10*time.Millisecond, 0
	for round := range *saves {
		sandbox.Write(t, root, map[string]string{
			".terraphim/kg/tool.md": "anchors:: *Tool\n\n", "a.rs": fmt.Sprintf("pub struct N%dTool;\n", round),
		})
		line := fmt.Sprintf("Note %d.\n", round)
		delay := time.Duration(random.Int64N(int64(took)))
		pause := time.Duration(random.IntN(2)*random.IntN(2000)) * time.Microsecond
		saved := make(chan error)
		go func() {
			time.Sleep(delay)
			saved <- savers[round%len(savers)](path, line, pause)
		}()
		start := time.Now()
		_, err := Refresh(kgbuild.DefaultGraph(root), Options{})
		took = (7*took + time.Since(start)) / 8
		if errors.Is(err, ErrChanged) {
			interrupted++
		} else {
			sandbox.Must(t, err)
		}
		sandbox.Must(t, <-saved)
		text, err := os.ReadFile(path)
		if err != nil || strings.Count(string(text), line) != 1 || !strings.Contains(string(text), "anchors::") {
			t.Errorf("save %d left %q (%v)", round, text, err)
		}
	}
	t.Logf("%d saves; %d refreshes gave up", *saves, interrupted)
}
