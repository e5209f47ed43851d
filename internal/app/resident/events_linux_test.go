package resident

import (
	"os"
	"path/filepath"
	"testing"

	"golang.org/x/sys/unix"
)

// The watch limit belongs to the whole user, so a closed queue, which refuses every watch, stands in for it.
func TestRefusedWatchFallsBackToFullChecks(t *testing.T) {
	f := newFixture(t, "true")
	f.engine.turn <- struct{}{}
	f.engine.tree.queue.Close()
	<-f.engine.turn
	f.write("new/a", "needle")
	f.expect("needle", "new/a")
	if f.engine.Status().NoEvents == "" {
		t.Error("the status does not say that there are no events")
	}
	f.write("new/b", "needle")
	f.expect("needle", "new/a new/b")
}

func TestWriteThroughAMemoryMap(t *testing.T) {
	f := newFixture(t, "echo haycock > mapped")
	f.expect("needles", "")
	file, err := os.OpenFile(filepath.Join(f.root, "mapped"), os.O_RDWR, 0)
	if err != nil {
		t.Fatal(err)
	}
	data, err := unix.Mmap(int(file.Fd()), 0, 7, unix.PROT_WRITE|unix.PROT_READ, unix.MAP_SHARED)
	if err != nil {
		t.Fatal(err)
	}
	copy(data, "needles")
	_, _ = unix.Munmap(data), file.Close()
	f.expect("needles", "mapped")
}
