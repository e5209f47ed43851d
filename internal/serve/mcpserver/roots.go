//nolint:staticcheck // the protocol has deprecated roots, and clients still use them
package mcpserver

import (
	"context"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/terraphim/tkg/internal/app"
	"github.com/terraphim/tkg/internal/app/resident"
	"github.com/terraphim/tkg/internal/sys/safefile"
	"github.com/terraphim/tkg/internal/sys/worktree"
	"github.com/terraphim/tkg/searchcore"
)

// An agent can move into another work tree while its server runs. Its client then changes its roots.

// rootsWait is how long a client may take to list its roots.
const rootsWait = 2 * time.Second

// rootsKey names the question in a tool's result, which is how servers ask from protocol 2026-07-28 on.
const rootsKey, asksInResults = "roots", "2026-07-28"

func (o Options) start() string {
	if o.Dir == "" && safefile.Exists(o.ProjectDir) {
		return o.ProjectDir
	}
	return o.Dir
}

// moveTo serves the project around dir from now on.
func (s *server) moveTo(dir string) error {
	resolved, err := safefile.Real(dir)
	if err != nil {
		return err
	}
	if info, err := os.Stat(resolved); err != nil || !info.IsDir() {
		return fmt.Errorf("%s is not a folder", dir)
	}
	workspace, err := app.Open(resolved, s.Role)
	if err != nil {
		return err
	}
	// The tree that is indexed is larger than the project if that is part of a repository.
	trees, err := searchcore.Locate(workspace.Root())
	if err != nil {
		return err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.home == workspace.Root() {
		return nil
	}
	s.leave()
	engine := resident.New(trees[0].Root)
	ctx, stop := context.WithCancel(context.Background())
	var sharing sync.WaitGroup
	if workspace.Repository != "" { // outside git, the folder could be all of the user's home
		sharing.Go(func() {
			err := engine.Prepare(ctx, nil) // the first search meets an error again
			if err == nil && s.Share != nil {
				s.Share(ctx, trees[0].Root, engine)
			}
		})
	}
	s.home, s.engine = workspace.Root(), engine
	s.leave = func() {
		stop() // a client that has left expects a quick exit
		sharing.Wait()
		engine.Close()
	}
	return nil
}

func (s *server) close() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.leave()
}

// follow moves to the client's root, if that has changed.
func (s *server) follow(ctx context.Context, request *mcp.CallToolRequest) {
	if s.Dir != "" {
		return
	}
	s.roots.mu.Lock()
	defer s.roots.mu.Unlock()
	earlier := s.roots.dirs
	if !s.roots.update(ctx, request) {
		return
	}
	s.mu.RLock()
	home := s.home
	s.mu.RUnlock()
	if dir := chooseRoot(home, earlier, s.roots.dirs); dir != "" {
		_ = s.moveTo(dir) // a root that cannot be served leaves the server where it is
	}
}

// chooseRoot returns the folder to move to, or "" to stay. Clients also list folders that the agent
// merely may read, so another work tree of the same clone counts for most.
func chooseRoot(home string, earlier, dirs []string) string {
	clone, inClone := worktree.FindClone(home)
	isOtherWorktree := func(dir string) bool {
		other, found := worktree.FindClone(dir)
		return inClone && found && other.Is(clone) && other.Top != clone.Top
	}
	isHere := func(dir string) bool {
		holds := safefile.Within(dir, home) || safefile.Within(home, dir)
		return holds && !isOtherWorktree(dir)
	}
	isStillListed := slices.ContainsFunc(dirs, isHere)
	for _, dir := range dirs {
		isNew := earlier != nil && !slices.Contains(earlier, dir)
		if isOtherWorktree(dir) && (isNew || !isStillListed) {
			other, _ := worktree.FindClone(dir)
			if same := filepath.Join(other.Top, clone.Within(home)); dir == other.Top && safefile.Exists(same) {
				return same // the project may be a part of the repository
			}
			return dir
		}
	}
	if isStillListed || len(dirs) == 0 {
		return ""
	}
	return dirs[0]
}

// clientRoots are the folders in which the client says that its agent works.
type clientRoots struct {
	mu   sync.Mutex
	dirs []string
	// known is set while the client would have said so if they had changed.
	known atomic.Bool
}

func (r *clientRoots) changed(context.Context, *mcp.RootsListChangedRequest) { r.known.Store(false) }

func hasRoots(request *mcp.CallToolRequest) bool {
	capabilities := request.ClientCapabilities()
	return capabilities != nil && capabilities.RootsV2 != nil
}

// mustAsk reports whether the call has to be answered with askForRoots first.
func (r *clientRoots) mustAsk(request *mcp.CallToolRequest) bool {
	return hasRoots(request) && request.ProtocolVersion() >= asksInResults && request.Params.InputResponses == nil
}

func askForRoots() *mcp.CallToolResult {
	return &mcp.CallToolResult{InputRequests: mcp.InputRequestMap{rootsKey: &mcp.ListRootsParams{}}}
}

// update learns the roots, and reports whether they differ from before.
func (r *clientRoots) update(ctx context.Context, request *mcp.CallToolRequest) bool {
	listed, _ := request.Params.InputResponses[rootsKey].(*mcp.ListRootsResult)
	if listed == nil && hasRoots(request) && !r.known.Load() {
		r.known.Store(request.ClientCapabilities().RootsV2.ListChanged)
		limited, cancel := context.WithTimeout(ctx, rootsWait)
		defer cancel()
		var err error
		listed, err = request.Session.ListRoots(limited, nil)
		if err != nil {
			r.known.Store(ctx.Err() == nil) // a client that does not answer is not asked on every call
		}
	}
	if listed == nil {
		return false
	}
	dirs := []string{}
	for _, root := range listed.Roots {
		address, err := url.Parse(root.URI)
		if err != nil || address.Scheme != "file" || !filepath.IsAbs(address.Path) {
			continue
		}
		if dir, err := safefile.Real(address.Path); err == nil {
			dirs = append(dirs, dir)
		}
	}
	changed := !slices.Equal(dirs, r.dirs)
	r.dirs = dirs
	return changed
}
