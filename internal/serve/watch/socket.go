package watch

import (
	"fmt"
	"os"
	"sync"

	"github.com/zeebo/xxh3"

	"github.com/terraphim/tkg/internal/app/resident"
	"github.com/terraphim/tkg/internal/sys/project"
	"github.com/terraphim/tkg/internal/sys/socket"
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
		"HOME", "XDG_CONFIG_HOME", "TERRAPHIM_CONFIG", "GIT_DIR", "GIT_INDEX_FILE", "GIT_WORK_TREE", "GIT_CONFIG_GLOBAL",
	} {
		_, _ = hash.WriteString(os.Getenv(name) + "\x00")
	}
	return fmt.Sprintf("%016x\n", hash.Sum64())
}
