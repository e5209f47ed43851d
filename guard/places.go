package guard

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/terraphim/tkg/internal/sys/project"
	"github.com/terraphim/tkg/internal/sys/safefile"
	"github.com/terraphim/tkg/internal/sys/worktree"
)

// pathChecks name the ways in which a pattern can weigh a path:
//
//	tree              what deleting it and all beneath would cost
//	content           what losing the content of a file that is there would cost
//	many              as tree, but only for a sweep: a bare *, a ** or a list that is not known
//	system            whether the system, the home directory or a repository depends on it
//	disk              whether it is a device that stores data
//	secret            whether it is a file that git has no copy of, named like secrets or a database
//	data              as secret, and also an ignored file in a folder with such a name
//	hook              whether it is one of git's hooks
//	tracked           whether git would read it as tracked files, and not as a branch
//	default-branch    whether a push to it goes to the default branch
//	default-upstream  the same for a push that names no branch, so it takes no operand
var pathChecks = []string{
	"tree", "content", "many", "system", "disk", "secret", "data", "hook", "tracked", "default-branch",
	defaultUpstream,
}

const defaultUpstream = "default-upstream"

// places knows the folders that matter around a command: home, the project and temp. It finds
// them only when a rule asks about a path.
type places struct {
	guard *Guard
	// made and filled are the paths that the command line itself creates, and moves or links to.
	made, filled map[string]bool
	// switches has what it has switched to, by the top of each work tree.
	switches map[string]switched

	located bool
	lists   pathLists
	home    string
	project string
	temps   []string
	git     gitView
}

func (p *places) locate() {
	if p.located {
		return
	}
	p.located, p.lists = true, p.guard.rules.paths()
	if filepath.IsAbs(p.guard.home) {
		p.home = safefile.Resolve(p.guard.home)
	}
	for _, dir := range append(slices.Clip(p.lists.Temp), p.guard.temp) {
		if dir := underHome(dir, p.home); filepath.IsAbs(dir) && safefile.Resolve(dir) != "/" {
			p.temps = append(p.temps, safefile.Resolve(dir))
		}
	}
	// A repository of dotfiles does not make all of home one project.
	start := safefile.Resolve(p.guard.dir)
	top, _ := worktree.Top(start)
	root, _ := project.Find(start)
	for _, dir := range []string{top, root, start} {
		shared := dir == "" || dir == "/" || safefile.Within(dir, p.home) || slices.Contains(p.temps, dir)
		if !shared && (dir == top || !p.vital(spot{path: dir}) && !p.inSystem(spot{path: dir})) {
			p.project = dir
			break
		}
	}
}

func underHome(path, home string) string {
	if rest, ok := strings.CutPrefix(path, "~/"); ok && home != "" {
		return filepath.Join(home, rest)
	}
	return path
}

func (p *places) willExist(dir string) bool {
	return p.made[dir] || !isUnknown(dir) && safefile.Exists(dir)
}

// spot is a path or glob that a command names, on this machine or another.
type spot struct {
	// path is absolute and clean, and has no unknown parts: they have become *.
	path string
	// shown is how the command spells it.
	shown         string
	remote        bool
	home, project string
	temps         []string
}

func (s spot) weight(ceiling Decision, format string) weight {
	return weight{ceiling, fmt.Sprintf(format, s.shown)}
}

func (p *places) spot(path, dir string, remote bool) spot {
	s := spot{path: replaceUnknown(absolute(dir, path), "*"), shown: display(path), remote: remote}
	if remote {
		s.path, s.home, s.temps = filepath.Clean(s.path), remoteHome, p.lists.Temp
	} else {
		s.path, s.home, s.project, s.temps = target(s.path), p.home, p.project, p.temps
	}
	return s
}

// weigh applies one of the pathChecks to a path, which is relative to dir.
func (p *places) weigh(check, path, dir string, remote bool) weight {
	sweeps := strings.Contains(path, "**") || strings.Contains(path, anyList) || filepath.Base(path) == "*"
	switch whole := absolute(dir, path); {
	case strings.HasPrefix(path, pipeFile):
		return weight{}
	case check == "tracked":
		return p.weighPathspec(path, whole, remote)
	case check == "default-branch":
		return p.weighRefspec(path, dir, remote)
	case check == defaultUpstream:
		return p.weighUpstream(dir, remote)
	case check == "secret", check == "data":
		return p.weighPrecious(whole, check == "data", remote)
	case check == "hook":
		return weighHook(whole, remote)
	case check == "content" && !remote && !isUnknown(whole) && !hasGlob(whole) && !isFile(whole):
		return weight{}
	case check == "many" && !sweeps:
		return weight{}
	case len(whole) > maxPath:
		return weight{Ask, "a path is too long to look up"}
	}
	p.locate()
	if !filepath.IsAbs(absolute(dir, path)) {
		return p.weighUnknown(check, path, dir, remote)
	}
	s := p.spot(path, dir, remote)
	switch check {
	case "disk":
		isDevice := safefile.Within("/dev", s.path) || safefile.Within("/dev", safefile.Resolve(s.path))
		if !isDevice || matchesAny(p.lists.NotDisks, s.path) || matchesAny(p.lists.NotDisks, filepath.Clean(path)) {
			return weight{}
		}
		return s.weight(Block, "%s is a device")
	case "system":
		return p.weighSystem(s)
	}
	found := p.weighLoss(s, check != "content")
	if check == "many" && !strings.Contains(path, "**") && !p.vital(s) {
		found.ceiling = min(found.ceiling, Ask)
	}
	if found.ceiling < Block && strings.Contains(path, unknown) {
		found = heavier(found, p.weighEmptied(path, dir, remote))
	}
	return found
}

// weighUnknown weighs a path whose start is not known.
func (p *places) weighUnknown(check, path, dir string, remote bool) weight {
	if check == "disk" || check == "system" {
		return weight{}
	}
	found := weight{Ask, display(path) + " cannot be known before the command runs"}
	found = heavier(found, p.weighEmptied(path, dir, remote))
	if strings.Contains(path, anyList) {
		found = weight{Block, "the names come from input that cannot be known beforehand"}
	}
	if check == "many" {
		found.ceiling = Ask
	}
	return found
}

// weighEmptied weighs what a path becomes when its variables turn out to be empty: "$DIR"/ is /.
func (p *places) weighEmptied(path, dir string, remote bool) weight {
	emptied := strings.ReplaceAll(path, unknown, "")
	if emptied == "" || isUnknown(absolute(dir, emptied)) {
		return weight{}
	}
	if s := p.spot(emptied, dir, remote); !p.vital(s) && !safefile.Within(strings.TrimSuffix(s.path, "/*"), s.project) {
		return weight{}
	}
	return weight{Block, fmt.Sprintf("if its variable is empty, %s is %s", display(path), display(emptied))}
}
