package guard

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/terraphim/tkg/internal/project"
	"github.com/terraphim/tkg/internal/worktree"
)

// pathChecks name the ways in which a pattern can weigh a path:
//
//	tree     what deleting it and all beneath would cost
//	content  the same, where a plain file counts too
//	many     as tree, but only for a sweep: a bare *, a ** or a list that is not known
//	system   whether the system, the home directory or a repository depends on it
//	disk     whether it is a device that stores data
//	file     whether it names files that are there now
const pathChecks = "tree content many system disk file"

// places knows the folders that matter around a command: home, the project and temp. It finds
// them only when a rule asks about a path.
type places struct {
	rules *rulebook
	start string
	// made and filled are the paths that the command line itself creates, and moves or links to.
	made, filled pathSet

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
	p.located, p.lists = true, p.rules.paths()
	if home := os.Getenv("HOME"); filepath.IsAbs(home) {
		p.home = realPath(home)
	}
	for _, dir := range append(slices.Clip(p.lists.Temp), os.Getenv("TMPDIR")) {
		if dir = underHome(dir, p.home); filepath.IsAbs(dir) && realPath(dir) != "/" {
			p.temps = append(p.temps, realPath(dir))
		}
	}
	// A repository of dotfiles does not make all of home one project.
	start := realPath(p.start)
	top, _ := worktree.Top(start)
	root, _ := project.Find(start)
	for _, dir := range []string{top, root, start} {
		if dir != "" && !within(dir, p.home) && !slices.Contains(p.temps, dir) && dir != "/" && (dir == top || !p.vital(spot{path: dir}) && !p.inSystem(spot{path: dir})) {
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

func (p *places) willExist(dir string) bool { return p.made[dir] || !isUnknown(dir) && exists(dir) }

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
	switch whole := absolute(dir, path); {
	case strings.HasPrefix(path, pipeFile):
		return weight{}
	case check == "file":
		return weighFile(path, whole, remote)
	case check == "many" && !strings.Contains(path, "**") && !strings.Contains(path, anyList) && filepath.Base(path) != "*":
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
		if !within("/dev", s.path) && !within("/dev", realPath(s.path)) || slices.ContainsFunc(p.lists.NotDisks, func(glob string) bool {
			return globMatches(glob, s.path) || globMatches(glob, filepath.Clean(path))
		}) {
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

func weighFile(path, whole string, remote bool) weight {
	info, err := os.Stat(whole)
	switch {
	case hasGlob(path), path == "." || path == ".." || strings.HasSuffix(path, "/") || strings.HasPrefix(path, "./") || strings.HasPrefix(path, ":"):
		return weight{ceiling: Block}
	case remote || err != nil:
		return weight{}
	case info.IsDir():
		return weight{Ask, display(path) + " is a folder, and may be a branch as well"}
	}
	return weight{ceiling: Block}
}

// weighUnknown weighs a path whose start is not known.
func (p *places) weighUnknown(check, path, dir string, remote bool) weight {
	if check == "disk" || check == "system" {
		return weight{}
	}
	found := heavier(weight{Ask, display(path) + " cannot be known before the command runs"}, p.weighEmptied(path, dir, remote))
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
	if emptied == "" || isUnknown(absolute(dir, emptied)) || !p.vital(p.spot(emptied, dir, remote)) {
		return weight{}
	}
	return weight{Block, fmt.Sprintf("if its variable is empty, %s is %s", display(path), display(emptied))}
}

// inSystem reports whether the spot can be, or lie in, one of the system's files or folders.
func (p *places) inSystem(s spot) bool {
	return slices.ContainsFunc(p.lists.System, func(dir string) bool {
		_, reaches := overlap(withoutPrivate(s.path), withoutPrivate(underHome(dir, s.home)))
		return reaches
	})
}

// withoutPrivate undoes macOS's keeping of /etc and /var in /private.
func withoutPrivate(path string) string {
	if rest, ok := strings.CutPrefix(path, "/private/"); ok {
		return "/" + rest
	}
	return path
}

// vital reports whether the spot is the whole of the system, the home directory or a system folder.
func (p *places) vital(s spot) bool {
	whole := strings.TrimSuffix(strings.TrimSuffix(s.path, "/*"), "/**")
	coversHome, _ := overlap(whole, s.home)
	whole = withoutPrivate(whole)
	return coversHome || whole == "" || slices.ContainsFunc(p.lists.Roots, func(glob string) bool { return globMatches(glob, whole) }) ||
		slices.ContainsFunc(p.lists.System, func(dir string) bool {
			covers, _ := overlap(whole, withoutPrivate(underHome(dir, s.home)))
			return covers
		})
}

func (p *places) weighSystem(s spot) weight {
	switch {
	case p.vital(s):
		return s.weight(Block, "the system or the home directory depends on %s")
	case strings.Contains(s.path+"/", "/.git/") && !strings.HasSuffix(s.path, ".lock") && !strings.Contains(s.path, "/.git/hooks/") && !strings.Contains(s.path, "/.git/info/"):
		if s.temp() == "" && !anyComponent(p.lists.Build, strings.TrimPrefix(s.path, s.project)) {
			return s.weight(Ask, "%s is part of a git repository's own data")
		}
	case within(s.project, s.path), s.temp() != "", p.isCache(s):
	case p.inSystem(s) && (s.remote || hasGlob(s.path) || exists(s.path)):
		return s.weight(Ask, "%s belongs to the system or holds the user's keys or settings")
	}
	return weight{}
}

// temp returns the temp folder that the spot lies in. The project and home are never temp, even
// when they lie in one.
func (s spot) temp() string {
	for _, dir := range s.temps {
		inHome := within(s.home, s.path) && (!within(s.home, dir) || dir == s.home)
		if within(dir, s.path) && !within(s.project, s.path) && !inHome {
			return dir
		}
	}
	return ""
}

func (p *places) isCache(s spot) bool {
	return slices.ContainsFunc(p.lists.Caches, func(dir string) bool {
		dir = underHome(dir, s.home)
		return within(dir, s.path)
	})
}

// weighLoss says what deleting the spot would cost.
func (p *places) weighLoss(s spot, fileIsCheap bool) weight {
	coversProject, reachesProject := overlap(s.path, s.project)
	_, reachesHome := overlap(s.path, s.home)
	switch temp := s.temp(); {
	case p.vital(s):
		return s.weight(Block, "the system or the home directory depends on %s")
	case coversProject:
		return s.weight(Block, "%s holds the whole project")
	case within(s.project, s.path):
		return p.weighInProject(s, fileIsCheap)
	case temp == s.path:
		return s.weight(Block, "%s is the temp folder itself, which every program shares")
	case temp != "" && (reachesProject || reachesHome && !within(s.home, temp)):
		return s.weight(Block, "%s can reach into the project or the home directory")
	case temp != "" && strings.Trim(strings.TrimPrefix(s.path, temp), "/*") == "":
		return s.weight(Ask, "%s takes in the temp files of every program")
	case temp != "":
		return p.weighLinks(s, s.weight(Allow, "%s is inside a temp folder"))
	case p.isCache(s) && !within(s.home, s.path):
		return s.weight(Allow, "%s is a package cache")
	case p.isCache(s):
		return s.weight(Ask, "%s is a cache in the home directory")
	case anyComponent(p.lists.Build, filepath.Base(s.path)) && !p.inSystem(s):
		return s.weight(Ask, "%s is named like build output, but is outside the project")
	}
	return s.weight(Block, "%s is outside the project and not in a temp folder")
}

// weighLinks catches a glob that passes through a symlink to somewhere else.
func (p *places) weighLinks(s spot, found weight) weight {
	dir := filepath.Dir(s.path)
	if s.remote || !hasGlob(dir) || strings.Contains(dir, "**") {
		return found
	}
	matches, _ := filepath.Glob(s.path) // a malformed glob matches nothing
	for _, match := range matches {
		if s.path = target(match); s.path != match && !hasGlob(s.path) {
			found = heavier(found, p.weighLoss(s, false))
		}
	}
	return found
}
