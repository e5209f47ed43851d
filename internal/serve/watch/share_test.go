package watch

import (
	"context"
	"errors"
	"net"
	"os"
	"path/filepath"
	"sync"
	"testing"

	"github.com/terraphim/tkg/internal/app/resident"
	"github.com/terraphim/tkg/internal/testutil/sandbox"
	"github.com/terraphim/tkg/searchcore"
)

// share starts a sharer with an engine of its own, which lasts until stop or the test's end.
func (f *fixture) share(sharer Sharer) (engine *resident.Engine, stop func()) {
	engine = resident.New(f.root)
	f.Cleanup(engine.Close)
	sandbox.Must(f, engine.Prepare(f.Context(), nil))
	ctx, cancel := context.WithCancel(context.Background())
	var sharing sync.WaitGroup
	sharing.Go(func() { sharer.Share(ctx, f.root, engine) })
	stop = func() {
		cancel()
		sharing.Wait()
	}
	f.Cleanup(stop)
	return engine, stop
}

func (f *fixture) ask() error {
	_, err := Ask(f.Context(), f.root, resident.Job{Names: &searchcore.Request{}})
	return err
}

func (f *fixture) eventuallyUses(what string, engine *resident.Engine) {
	f.Helper()
	before := engine.Status().Queries
	f.eventually("a search used "+what, func() bool { return f.ask() == nil && engine.Status().Queries > before })
}

func TestSharersTakeTurnsAndYieldToAWatcher(t *testing.T) {
	f := newFixture(t, "touch a")
	older, _ := f.share(Sharer{greeting{"tkg 0 0\n", environmentLine()}})
	first, stopFirst := f.share(NewSharer())
	f.eventuallyUses("the first sharer", first)
	second, _ := f.share(NewSharer())
	stopFirst()
	f.eventuallyUses("the second sharer", second)
	f.serve(func(*Server) {})
	sandbox.Must(t, f.ask())
	if f.engine.Status().Queries != 1 || older.Status().Queries != 0 {
		t.Error("the watcher was passed over, or another build was used")
	}
}

func TestASharerStandsInForAWatcherOfAnotherBuild(t *testing.T) {
	f := newFixture(t, "touch a")
	f.serve(func(s *Server) { s.greeting[0] = "tkg 0 0\n" })
	engine, _ := f.share(NewSharer())
	f.eventuallyUses("the sharer", engine)
	t.Setenv("GIT_CONFIG_COUNT", "0")
	if err := f.ask(); !errors.Is(err, resident.ErrDeclined) {
		t.Errorf("with other settings for git, got %v", err)
	}
}

func TestASuspendedSharerDelaysOneSearch(t *testing.T) {
	f := newFixture(t, "touch a")
	path := sharedSocketPath(f.root, ownGreeting())
	sandbox.Must(t, os.MkdirAll(filepath.Dir(path), 0o700))
	suspended, err := net.Listen("unix", path)
	sandbox.Must(t, err)
	defer suspended.Close()
	if err := f.ask(); !errors.Is(err, resident.ErrDeclined) || !isVacant(path) {
		t.Errorf("got %v, and the socket is vacant: %v", err, isVacant(path))
	}
}
