// Package watch lets other processes search through a resident engine, over a socket.
package watch

import (
	"bufio"
	"cmp"
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/terraphim/tkg/internal/app/resident"
	"github.com/terraphim/tkg/internal/sys/parallel"
	"github.com/terraphim/tkg/internal/sys/safefile"
	"github.com/terraphim/tkg/internal/sys/socket"
)

const (
	// maxRequestBytes holds the longest query, though JSON may take six bytes for each of its own.
	maxRequestBytes = 8 << 20
	// lookEvery is how often a server makes sure that its tree and its socket are still there.
	lookEvery = time.Second
	// lockWait lets a server that is on its way out finish.
	lockWait = 200 * time.Millisecond
)

// Server holds the right to serve one tree on a socket that only the user can reach.
type Server struct {
	root, path string
	greeting   greeting
	unlock     func()
}

// Claim makes the caller the one server of the tree at root, until Close.
func Claim(root string) (*Server, error) {
	s := &Server{root: root, path: socketPath(root), greeting: ownGreeting()}
	return s, s.lock()
}

func (s *Server) makeFolder() error {
	dir := filepath.Dir(s.path)
	return errors.Join(os.MkdirAll(dir, 0o700), socket.CheckPrivate(dir))
}

func (s *Server) lock() error {
	if err := s.makeFolder(); err != nil {
		return err
	}
	unlock, err := safefile.Lock(s.path+".lock", lockWait)
	if _, failed := errors.AsType[*fs.PathError](err); failed {
		return err
	} else if err != nil {
		return fmt.Errorf("`tkg watch` is already running for %s", s.root)
	}
	s.unlock = unlock
	return nil
}

// Close gives up the claim.
func (s *Server) Close() {
	if s.unlock != nil {
		s.unlock()
		s.unlock = nil
	}
}

// Serve answers from engine until ctx ends or the tree is removed. It calls ready once it listens.
func (s *Server) Serve(ctx context.Context, engine *resident.Engine, ready func()) error {
	ready = sync.OnceFunc(ready)
	for {
		if err := s.listen(ctx, engine, ready); err != nil || ctx.Err() != nil {
			return err
		}
		s.Close() // the cache was cleared, and the lock went with it
		if err := s.lock(); err != nil {
			return err
		}
	}
}

// listen answers on a new socket. It returns nil when ctx ends or the socket's file is gone.
func (s *Server) listen(ctx context.Context, engine *resident.Engine, ready func()) error {
	var exchanges sync.WaitGroup
	defer exchanges.Wait()
	ctx, hangUp := context.WithCancel(ctx)
	defer hangUp()
	_ = os.Remove(s.path) // that of a server which was killed
	listener, err := net.ListenUnix("unix", &net.UnixAddr{Name: s.path, Net: "unix"})
	if err != nil {
		return err
	}
	defer listener.Close()
	ready()
	return s.accept(ctx, listener, func(conn net.Conn) {
		exchanges.Go(func() {
			defer conn.Close()
			defer context.AfterFunc(ctx, func() { _ = conn.Close() })()
			// A client that gets no reply searches by itself.
			_ = parallel.Catch(func() error { return s.answer(ctx, conn, engine) })
		})
	})
}

func (s *Server) accept(ctx context.Context, listener *net.UnixListener, handle func(net.Conn)) error {
	defer context.AfterFunc(ctx, func() { _ = listener.SetDeadline(time.Now()) })()
	own, _ := os.Lstat(s.path)
	for {
		_ = listener.SetDeadline(time.Now().Add(lookEvery))
		if ctx.Err() != nil { // only now, or the line above could undo its deadline
			return nil
		}
		conn, err := listener.Accept()
		if err == nil {
			handle(conn)
			continue
		} else if !errors.Is(err, os.ErrDeadlineExceeded) {
			return err
		}
		if _, err := os.Stat(s.root); errors.Is(err, fs.ErrNotExist) {
			return fmt.Errorf("%s is gone", s.root)
		}
		if now, _ := os.Lstat(s.path); !os.SameFile(now, own) {
			listener.SetUnlinkOnClose(false) // the file may be another server's
			return nil
		}
	}
}

func (s *Server) answer(ctx context.Context, conn net.Conn, engine *resident.Engine) error {
	_ = conn.SetDeadline(time.Now().Add(replyWait))
	in := bufio.NewReader(io.LimitReader(conn, maxRequestBytes))
	for i, refusal := range []byte{otherBuild, otherEnvironment} {
		if line, _ := in.ReadSlice('\n'); string(line) != s.greeting[i] {
			_, err := conn.Write([]byte{refusal})
			return err
		}
	}
	var question request
	_, err := conn.Write([]byte{accepted})
	if err := cmp.Or(err, gob.NewDecoder(in).Decode(&question)); err != nil {
		return err
	}
	ctx, cancel := context.WithCancel(ctx)
	go func() {
		_, _ = in.ReadByte() // it returns when the connection closes
		cancel()
	}()
	var answer reply
	if question.Job == nil {
		answer.Status = new(engine.Status())
	} else if outcome, err := engine.Run(ctx, question.Root, *question.Job); err == nil {
		answer.Outcome = outcome
	}
	out := bufio.NewWriterSize(conn, 16<<10)
	return errors.Join(gob.NewEncoder(out).Encode(answer), out.Flush())
}
