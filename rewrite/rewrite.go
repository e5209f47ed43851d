// Package rewrite puts the graph's preferred terms in the place of their synonyms: in prose, in the
// commands of a shell line, or in a commit message. Prose is matched word by word. A command is
// parsed, and changed only where a concept file says that the new one means the same.
package rewrite

import (
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/terraphim/tkg/internal/sys/project"
	"github.com/terraphim/tkg/internal/sys/safefile"
	"github.com/terraphim/tkg/internal/sys/worktree"
	"github.com/terraphim/tkg/kgbuild"
)

// CommandRole is the role that stands for the command vocabulary: the project's, over the user's,
// over the built-in set.
const CommandRole = "Terraphim Engineer"

// BuiltInUse says when the built-in bun and uv concepts apply.
type BuiltInUse int

// The uses.
const (
	BuiltInAlways BuiltInUse = iota
	// BuiltInByLockfile applies a concept only where a lockfile shows that the project uses its tool.
	BuiltInByLockfile
	BuiltInNever
)

// Given returns the use, or BuiltInNever if the value of TKG_BUILTIN_COMMANDS turns the set off.
func (use BuiltInUse) Given(setting string) BuiltInUse {
	if slices.Contains([]string{"off", "0", "false", "no"}, strings.ToLower(setting)) {
		return BuiltInNever
	}
	return use
}

// Options choose the vocabulary. The zero value is the whole command vocabulary, as seen from the
// working directory.
type Options struct {
	// Dir stands for the working directory.
	Dir string
	// Role names the graph to use instead of the command vocabulary. Empty means CommandRole.
	Role string
	// Thesaurus is a thesaurus file to use instead of any role.
	Thesaurus string
	// NoProject leaves out the project's commands and roles, as is right until the user trusts it.
	NoProject bool
	// NoClone leaves out CloneFolder.
	NoClone bool
	BuiltIn BuiltInUse
}

// Result is a rewritten text, in the form of Terraphim's JSON.
type Result struct {
	Result   string `json:"result"`
	Original string `json:"original"`
	// Replacements counts the matches, or the commands, that were changed.
	Replacements int  `json:"replacements"`
	Changed      bool `json:"changed"`
}

// Unchanged is the result of leaving text alone.
func Unchanged(text string) Result { return Result{Result: text, Original: text} }

// Rewriter holds one vocabulary. It reads the files on first use and then keeps them, so make a new
// one to see an edit. It is safe for concurrent use. With an error, its methods return Unchanged.
type Rewriter struct {
	options Options
	terms   func() (vocabulary, error)
	layers  func() ([]layer, error)
}

// New returns a Rewriter. It reads nothing yet.
func New(options Options) *Rewriter {
	if dir, err := filepath.Abs(options.Dir); err == nil {
		options.Dir = dir
	}
	r := &Rewriter{options: options}
	r.terms, r.layers = sync.OnceValues(options.loadTerms), sync.OnceValues(options.loadLayers)
	return r
}

// IsCommandRole reports whether role names the command vocabulary.
func IsCommandRole(role string) bool {
	return role == "" || strings.EqualFold(role, CommandRole) || strings.EqualFold(role, "TerraEng")
}

// ProjectFolder is the command vocabulary of the project at root.
func ProjectFolder(root string) kgbuild.Folder {
	return kgbuild.Folder{Root: root, Dir: project.DirName + "/commands"}
}

// CloneFolder holds the corrections that the user has promoted in the clone around dir, for all its work
// trees and branches. It lies in the user's state folder. It reports false until the clone is registered.
func CloneFolder(dir string) (kgbuild.Folder, bool) {
	clone, inClone := worktree.FindClone(dir)
	if !inClone {
		return kgbuild.Folder{}, false
	}
	root, _ := project.Find(dir)
	if len(root) < len(clone.Top) {
		root = clone.Top
	}
	key := clone.Key(root)
	home := filepath.Join(project.UserStateDir(), "commands", key)
	return kgbuild.Folder{Root: home, Dir: ".", Trusted: true}, key != ""
}

// UserFolder is the user's own command vocabulary.
func UserFolder() kgbuild.Folder {
	root := filepath.Join(project.ConfigHome(), "terraphim", "docs", "src", "kg")
	return kgbuild.Folder{Root: root, Dir: ".", Trusted: true}
}

func (o Options) usesCommands() bool { return o.Thesaurus == "" && IsCommandRole(o.Role) }

func (o Options) selection() kgbuild.Selection {
	if o.NoProject && o.Thesaurus == "" {
		o.Dir = "/" // from here, only the user's own roles are found
	}
	return kgbuild.Selection{Dir: o.Dir, Role: o.Role, Thesaurus: o.Thesaurus}
}

// folders returns the command folders that exist, the one with most authority first.
func (o Options) folders() (folders []kgbuild.Folder) {
	var candidates []kgbuild.Folder
	if root, found := project.Find(o.Dir); found && !o.NoProject {
		candidates = append(candidates, ProjectFolder(root))
	}
	if folder, found := CloneFolder(o.Dir); found && !o.NoClone {
		candidates = append(candidates, folder)
	}
	for _, folder := range append(candidates, UserFolder()) {
		if safefile.Exists(folder.Abs(folder.Dir)) {
			folders = append(folders, folder)
		}
	}
	return folders
}

// loadTerms returns the vocabulary for prose.
func (o Options) loadTerms() (layers vocabulary, err error) {
	if !o.usesCommands() {
		terms, err := kgbuild.Vocabulary(o.selection())
		return vocabulary{terms}, err
	}
	for _, folder := range o.folders() {
		terms, err := folder.Vocabulary(CommandRole)
		if err != nil && !errors.Is(err, kgbuild.ErrNoGraph) {
			return nil, err
		}
		layers = append(layers, terms)
	}
	var concepts []*kgbuild.Concept
	for _, file := range builtInFiles() {
		if o.admits(itemTexts(file.parsed().List(directiveLockfiles)), o.Dir) {
			concepts = append(concepts, file.parsed())
		}
	}
	terms, _ := kgbuild.Compile(CommandRole, concepts)
	return append(layers, terms), nil
}

// loadLayers returns the vocabulary for commands, without the built-in set.
func (o Options) loadLayers() (layers []layer, err error) {
	var folders []kgbuild.Folder
	if o.usesCommands() {
		folders = o.folders()
	} else if folder, ok := kgbuild.FolderOf(o.selection()); ok {
		folders = append(folders, folder)
	} else {
		terms, err := kgbuild.Vocabulary(o.selection())
		return []layer{thesaurusLayer(terms)}, err
	}
	for _, folder := range folders {
		concepts, err := folderLayer(folder)
		if err != nil && !errors.Is(err, kgbuild.ErrNoGraph) {
			return nil, err
		}
		layers = append(layers, concepts)
	}
	return layers, nil
}
