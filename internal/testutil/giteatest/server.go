// Package giteatest runs a real Gitea for tests and benchmarks, on loopback with SQLite, and a
// proxy that injects faults in front of it.
package giteatest

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"sync"
	"testing"
	"time"

	"github.com/terraphim/tkg/internal/testutil/testneed"
)

// Owner is the user who owns every repository.
const Owner = "dev"

// Server is a running Gitea.
type Server struct {
	URL string
	// Token is Owner's, and may write.
	Token string

	dir      string
	lifeline io.Closer // the server stops when this pipe closes, as it does when the test binary ends
}

const config = `I_AM_BEING_UNSAFE_RUNNING_AS_ROOT = true
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = %[1]d
ROOT_URL = http://127.0.0.1:%[1]d/
DISABLE_SSH = true
OFFLINE_MODE = true
[database]
DB_TYPE = sqlite3
SQLITE_JOURNAL_MODE = WAL
[security]
INSTALL_LOCK = true
[cron.update_checker]
ENABLED = false
[log]
LEVEL = Warn
`

const supervise = `gitea web >web.log 2>&1 & read -r _; kill -9 $!; wait; rm -rf "$GITEA_WORK_DIR"`

var shared = sync.OnceValues(start)

// Shared returns the test binary's one server, and starts it on first use. Without gitea on PATH it
// skips the test, or fails it under CI=true.
func Shared(t testing.TB) *Server {
	t.Helper()
	testneed.Program(t, "install it, or install micromamba and run `make test`", "gitea")
	server, err := shared()
	if err != nil {
		t.Fatalf("starting Gitea: %v", err)
	}
	return server
}

func start() (*Server, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	port := listener.Addr().(*net.TCPAddr).Port
	defer listener.Close()
	s := &Server{URL: fmt.Sprintf("http://127.0.0.1:%d", port)}
	if s.dir, err = os.MkdirTemp("", "tkg-gitea-"); err != nil {
		return nil, err
	}
	conf := filepath.Join(s.dir, "custom", "conf")
	if err := errors.Join(os.MkdirAll(conf, 0o700), os.WriteFile(filepath.Join(conf, "app.ini"), fmt.Appendf(nil, config, port), 0o600)); err != nil {
		return nil, err
	}
	if _, err := s.admin("migrate"); err != nil {
		return nil, err
	}
	if err := s.addUser(Owner); err != nil {
		return nil, err
	}
	if s.Token, err = s.newToken(Owner, "write:repository,write:user,write:misc"); err != nil {
		return nil, err
	}
	web := s.command("sh", "-c", supervise)
	if s.lifeline, err = web.StdinPipe(); err != nil {
		return nil, err
	}
	if err := errors.Join(listener.Close(), web.Start()); err != nil {
		return nil, err
	}
	return s, s.awaitHealth()
}

func (s *Server) awaitHealth() error {
	client := http.Client{Timeout: 5 * time.Second}
	for deadline := time.Now().Add(2 * time.Minute); time.Now().Before(deadline); time.Sleep(100 * time.Millisecond) {
		if response, err := client.Get(s.URL + "/api/healthz"); err == nil {
			response.Body.Close()
			if response.StatusCode == http.StatusOK {
				return nil
			}
		}
	}
	log, _ := os.ReadFile(filepath.Join(s.dir, "web.log"))
	return fmt.Errorf("no answer in two minutes:\n%s", log)
}

func (s *Server) command(program string, args ...string) *exec.Cmd {
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Env = s.dir, []string{"PATH=" + os.Getenv("PATH"), "USER=" + os.Getenv("USER"), "HOME=" + s.dir, "GITEA_WORK_DIR=" + s.dir}
	return cmd
}

// admin runs the gitea command and returns what it printed.
func (s *Server) admin(args ...string) (string, error) {
	var stderr bytes.Buffer
	cmd := s.command("gitea", args...)
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("gitea %s: %w\n%s%s", args, err, out, &stderr)
	}
	return string(out), nil
}

func (s *Server) addUser(name string) error {
	_, err := s.admin("admin", "user", "create", "--username", name, "--email", name+"@example.invalid", "--random-password", "--must-change-password=false")
	return err
}

func (s *Server) newToken(user, scopes string) (string, error) {
	out, err := s.admin("admin", "user", "generate-access-token", "--username", user, "--token-name", uniqueName("token"), "--scopes", scopes, "--raw")
	// Gitea's log shares the output, and its lines may come before or after the token.
	token := regexp.MustCompile(`\b[0-9a-f]{40}\b`).FindString(out)
	if err == nil && token == "" {
		err = fmt.Errorf("gitea printed no token:\n%s", out)
	}
	return token, err
}

// NewToken returns a token of Owner's with these comma-separated scopes.
func (s *Server) NewToken(t testing.TB, scopes string) string {
	t.Helper()
	token, err := s.newToken(Owner, scopes)
	check(t, err)
	return token
}

// NewStranger returns a token with every repository scope, of a user who owns nothing.
func (s *Server) NewStranger(t testing.TB) string {
	t.Helper()
	name := uniqueName("user")
	check(t, s.addUser(name))
	token, err := s.newToken(name, "write:repository")
	check(t, err)
	return token
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
