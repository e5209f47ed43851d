package resident

import (
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"syscall"

	"github.com/zeebo/xxh3"

	"github.com/terraphim/tkg/internal/sys/project"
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
	Job *Job
}

// reply has neither field if the job was declined or failed. The client then runs it and meets the error itself.
type reply struct {
	Outcome *Outcome
	Status  *Status
}

// maxSocketPath fits sun_path on every system.
const maxSocketPath = 103

// socketPath is in the tree's cache, unless that lies too deep for a socket.
func socketPath(root string) string {
	cache := project.CacheDir(root)
	if path := filepath.Join(cache, "watch", "socket"); len(path) <= maxSocketPath {
		return path
	}
	return fmt.Sprintf("/tmp/tkg-%d/%016x", os.Getuid(), xxh3.HashString(cache))
}

// checkPrivate makes sure that nobody else can reach, or have made, a socket in dir.
func checkPrivate(dir string) error {
	info, err := os.Lstat(dir)
	if err != nil {
		return err
	}
	if owner, ok := info.Sys().(*syscall.Stat_t); !ok || int(owner.Uid) != os.Getuid() || !info.IsDir() || info.Mode().Perm()&0o077 != 0 {
		return fmt.Errorf("%s is not a folder that only you can use; remove it", dir)
	}
	return nil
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
	hash := xxh3.New()
	for _, name := range []string{
		"HOME", "XDG_CONFIG_HOME", "TERRAPHIM_CONFIG", "GIT_DIR", "GIT_INDEX_FILE", "GIT_WORK_TREE", "GIT_CONFIG_GLOBAL",
	} {
		_, _ = hash.WriteString(os.Getenv(name) + "\x00")
	}
	return fmt.Sprintf("%016x\n", hash.Sum64())
}
