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
	"sync"
	"time"

	"github.com/zeebo/xxh3"

	"github.com/terraphim/tkg/internal/app/resident"
	"github.com/terraphim/tkg/internal/sys/project"
	"github.com/terraphim/tkg/internal/sys/socket"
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

func socketPath(root string) string { return socket.Path(project.CacheDir(root), "watch") }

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
	hash := xxh3.New()
	for _, name := range []string{
		"HOME", "XDG_CONFIG_HOME", "TERRAPHIM_CONFIG",
		"GIT_DIR", "GIT_INDEX_FILE", "GIT_WORK_TREE", "GIT_CONFIG_GLOBAL",
	} {
		_, _ = hash.WriteString(os.Getenv(name) + "\x00")
	}
	return fmt.Sprintf("%016x\n", hash.Sum64())
}

const (
	// greetingWait is how long a server may take to show that it is not suspended.
	greetingWait = 500 * time.Millisecond
	// replyWait allows for a server that has a branch switch to index first.
	replyWait = 20 * time.Second
)

// ErrOtherBuild says that the server is another tkg binary. It wraps resident.ErrDeclined.
var ErrOtherBuild = fmt.Errorf("%w: it is another build of tkg", resident.ErrDeclined)

// Ask is the resident.Runner that uses the tree's Server. Every error wraps resident.ErrDeclined.
func Ask(ctx context.Context, root string, job resident.Job) (*resident.Outcome, error) {
	answer, err := exchange(ctx, request{Root: root, Job: &job})
	if errors.Is(err, ErrOtherBuild) {
		return nil, err
	} else if err != nil || answer.Outcome == nil {
		return nil, resident.ErrDeclined
	}
	if result := answer.Outcome.Ranked; result != nil { // gob makes empty lists nil, and JSON would show that
		result.Chunks = append([]searchcore.Chunk{}, result.Chunks...)
		result.Concepts = append([]searchcore.Concept{}, result.Concepts...)
	}
	return answer.Outcome, nil
}

// AskStatus describes the engine that serves the tree at root.
func AskStatus(ctx context.Context, root string) (resident.Status, error) {
	answer, err := exchange(ctx, request{Root: root})
	if err != nil {
		return resident.Status{}, err
	}
	return *answer.Status, nil
}

func exchange(ctx context.Context, question request) (answer reply, err error) {
	path := socketPath(question.Root)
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
	switch greeting, err := in.ReadByte(); {
	case greeting == otherBuild:
		return answer, ErrOtherBuild
	case greeting == otherEnvironment:
		return answer, errors.New("it was started with other settings for HOME or git")
	case err != nil || sendErr != nil:
		return answer, errors.Join(sendErr, err)
	}
	_ = conn.SetDeadline(time.Now().Add(replyWait))
	return answer, gob.NewDecoder(in).Decode(&answer)
}
