package watch

import (
	"bufio"
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/zeebo/xxh3"

	"github.com/terraphim/tkg/internal/app/resident"
	"github.com/terraphim/tkg/internal/sys/project"
	"github.com/terraphim/tkg/internal/sys/socket"
	"github.com/terraphim/tkg/internal/sys/worktree"
	"github.com/terraphim/tkg/searchcore"
)

// A connection carries one exchange. The client sends its build and its environment as two lines and
// then a request. The server answers the lines at once with one byte, and if that is `accepted`, a
// reply follows. The two are in gob, which unlike JSON keeps bytes that are not UTF-8. Only the lines
// and the byte are the same in every version.
const (
	accepted         = 'y'
	otherBuild       = 'v'
	otherEnvironment = 'e'
)

type request struct {
	Root string
	// Job is nil to ask for the status.
	Job *resident.Job
}

// reply has neither field if the job was declined or failed. The client then runs it and meets the error itself.
type reply struct {
	Outcome *resident.Outcome
	Status  *resident.Status
}

// greeting is a process's two lines.
type greeting [2]string

func ownGreeting() greeting { return greeting{buildLine(), environmentLine()} }

func socketFolder(root string) string { return filepath.Join(project.CacheDir(root), "watch") }

func socketPath(root string) string { return socket.Path(socketFolder(root), "socket") }

// sharedSocketPath differs by greeting, so that a Sharer which would refuse a client does not stand in
// the way of one that would not.
func sharedSocketPath(root string, g greeting) string {
	return socket.Path(socketFolder(root), fmt.Sprintf("%08x", uint32(xxh3.HashString(g[0]+g[1]))))
}

// buildLine tells one binary from another, which a version cannot: every local build is "(devel)".
var buildLine = sync.OnceValue(func() string {
	program, _ := os.Executable()
	info, err := os.Stat(program)
	if err != nil {
		return fmt.Sprintf("tkg process %d\n", os.Getpid()) // it matches no other
	}
	return fmt.Sprintf("tkg %d %d\n", info.Size(), info.ModTime().UnixNano())
})

// environmentLine stands for the variables that choose which files and which graph a search sees.
func environmentLine() string {
	roles := os.Getenv("TERRAPHIM_CONFIG")
	if roles != "" {
		roles, _ = filepath.Abs(roles) // the two processes may be in different folders
	}
	variables := append(worktree.Steering(), roles)
	return fmt.Sprintf("%016x\n", xxh3.HashString(strings.Join(variables, "\x00")))
}

const (
	// greetingWait is how long a server may take to show that it is not suspended.
	greetingWait = 500 * time.Millisecond
	// replyWait allows for a server that has a branch switch to index first.
	replyWait = 20 * time.Second
)

// ErrOtherBuild says that the server is another tkg binary. It wraps resident.ErrDeclined.
var ErrOtherBuild = fmt.Errorf("%w: it is another build of tkg", resident.ErrDeclined)

var (
	errOtherEnvironment = errors.New("it was started with other settings for HOME or git")
	errSuspended        = errors.New("it does not answer, and may be suspended")
)

// Ask is the resident.Runner that uses the tree's Server, or else a Sharer. Every error wraps resident.ErrDeclined.
func Ask(ctx context.Context, root string, job resident.Job) (*resident.Outcome, error) {
	question := request{Root: root, Job: &job}
	answer, watcherErr := exchange(ctx, socketPath(root), question)
	err := watcherErr
	if err != nil && !errors.Is(err, os.ErrDeadlineExceeded) { // one long wait is enough
		answer, err = exchangeWithSharer(ctx, question)
	}
	if err != nil && errors.Is(watcherErr, ErrOtherBuild) {
		return nil, watcherErr
	} else if err != nil || answer.Outcome == nil {
		return nil, resident.ErrDeclined
	}
	if result := answer.Outcome.Ranked; result != nil { // gob makes empty lists nil, and JSON would show that
		result.Chunks = append([]searchcore.Chunk{}, result.Chunks...)
		result.Concepts = append([]searchcore.Concept{}, result.Concepts...)
	}
	return answer.Outcome, nil
}

// AskStatus describes the engine of the tree's Server.
func AskStatus(ctx context.Context, root string) (resident.Status, error) {
	return statusOf(exchange(ctx, socketPath(root), request{Root: root}))
}

// AskSharedStatus describes the engine of the Sharer that Ask would use.
func AskSharedStatus(ctx context.Context, root string) (resident.Status, error) {
	return statusOf(exchangeWithSharer(ctx, request{Root: root}))
}

func statusOf(answer reply, err error) (resident.Status, error) {
	if err != nil {
		return resident.Status{}, err
	}
	return *answer.Status, nil
}

func exchangeWithSharer(ctx context.Context, question request) (reply, error) {
	path := sharedSocketPath(question.Root, ownGreeting())
	answer, err := exchange(ctx, path, question)
	if errors.Is(err, errSuspended) {
		// Ctrl-Z stops an agent's servers too, and only one search should wait. It listens again when it wakes.
		_ = os.Remove(path)
	}
	return answer, err
}

func exchange(ctx context.Context, path string, question request) (answer reply, err error) {
	if err := socket.CheckPrivate(filepath.Dir(path)); err != nil {
		return answer, err
	}
	conn, err := net.DialUnix("unix", nil, &net.UnixAddr{Name: path, Net: "unix"})
	if err != nil {
		return answer, err
	}
	defer conn.Close()
	defer context.AfterFunc(ctx, func() { _ = conn.Close() })()
	_ = conn.SetDeadline(time.Now().Add(greetingWait))
	out, in := bufio.NewWriter(conn), bufio.NewReader(conn)
	_, _ = out.WriteString(buildLine() + environmentLine())
	// A server that refuses may hang up before all is sent, and its reason is still there to read.
	sendErr := errors.Join(gob.NewEncoder(out).Encode(question), out.Flush())
	switch verdict, err := in.ReadByte(); {
	case verdict == otherBuild:
		return answer, ErrOtherBuild
	case verdict == otherEnvironment:
		return answer, errOtherEnvironment
	case errors.Is(err, os.ErrDeadlineExceeded):
		return answer, errSuspended
	case err != nil || sendErr != nil:
		return answer, errors.Join(sendErr, err)
	}
	_ = conn.SetDeadline(time.Now().Add(replyWait))
	err = gob.NewDecoder(in).Decode(&answer)
	return answer, err
}
