// Package app holds tkg's use cases, so that each rule is written once for the command line, MCP, the
// watcher and the hook. They hang from a Workspace, which knows where the work is done and for whom.
package app

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/terraphim/tkg/guard"
	"github.com/terraphim/tkg/internal/sys/project"
	"github.com/terraphim/tkg/internal/sys/worktree"
	"github.com/terraphim/tkg/internal/trust"
	"github.com/terraphim/tkg/kgbuild"
	"github.com/terraphim/tkg/learnings"
	"github.com/terraphim/tkg/rewrite"
	"github.com/terraphim/tkg/thesaurus"
)

// Workspace is one folder as seen by one command or request. Whatever costs time is read on first use
// and then kept, so a server opens a new one for each request.
type Workspace struct {
	// Dir is absolute.
	Dir string
	// Project is the nearest folder that holds .terraphim, and Repository the top of the git work tree.
	// Either may be empty.
	Project, Repository string
	// Role chooses the graph, and may be empty.
	Role string
	// Trust is the user's decision about the project. With an error it is usable, and never Trusted.
	Trust func() (trust.Status, error)
	// Guard judges commands under the user's rules, and the project's as far as it is trusted.
	Guard func() *guard.Guard

	env environment
}

// environment is what the user has set for agents' commands.
type environment struct {
	agent, rewriteMode, rewriteRole string
	rewriteCommits                  bool
	builtIn                         rewrite.BuiltInUse
}

// Open returns the workspace at dir, which is the working directory if empty.
func Open(dir, role string) (*Workspace, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	w := &Workspace{Dir: dir, Role: role, env: readEnvironment()}
	w.Project, _ = project.Find(dir)
	w.Repository, _ = worktree.Top(dir)
	w.Trust = sync.OnceValues(w.checkTrust)
	w.Guard = sync.OnceValue(func() *guard.Guard { return w.GuardWith(guard.Options{}) })
	return w, nil
}

func readEnvironment() environment {
	commits := strings.ToLower(os.Getenv("TKG_REWRITE_COMMITS"))
	return environment{
		agent:          os.Getenv("TERRAPHIM_AGENT"),
		rewriteMode:    strings.ToLower(strings.TrimSpace(os.Getenv("TERRAPHIM_REWRITE_MODE"))),
		rewriteRole:    os.Getenv("TERRAPHIM_REWRITE_ROLE"),
		rewriteCommits: slices.Contains([]string{"1", "true", "on", "yes"}, commits),
		builtIn:        rewrite.BuiltInByLockfile.Given(os.Getenv("TKG_BUILTIN_COMMANDS")),
	}
}

// Root is the nearer of the project and the repository, or Dir outside both.
func (w *Workspace) Root() string {
	if len(w.Repository) > len(w.Project) {
		return w.Repository
	}
	return cmp.Or(w.Project, w.Dir)
}

// SettingsDir is where agents look for the project's settings.
func (w *Workspace) SettingsDir() string { return cmp.Or(w.Repository, w.Dir) }

// Graph locates the role's graph. With no project, the error is kgbuild.ErrNoGraph.
func (w *Workspace) Graph() (kgbuild.Graph, error) { return kgbuild.Locate(w.Dir, w.Role) }

// Selection stands for the role's vocabulary.
func (w *Workspace) Selection() kgbuild.Selection { return kgbuild.Selection{Dir: w.Dir, Role: w.Role} }

// Vocabulary is nil if the graph is absent or broken. It is for work that goes on without one.
func (w *Workspace) Vocabulary() *thesaurus.Thesaurus {
	vocabulary, _ := kgbuild.Vocabulary(w.Selection()) // doctor reports a broken graph
	return vocabulary
}

// Store opens the learnings, all of which a person may see: AgentStore is for whatever reaches an agent.
// adjust may change the options that the environment gives.
func (w *Workspace) Store(adjust func(*learnings.Options)) (*learnings.Store, error) {
	options, err := learnings.OptionsFrom(os.LookupEnv)
	if err != nil {
		return nil, err
	}
	adjust(&options)
	return learnings.Open(w.Dir, options)
}

// Problem is a reason why something does not work as it should, and what to do about it.
type Problem struct {
	What   string `json:"what"`
	Remedy string `json:"remedy"`
}
