package guard

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/terraphim/tkg/internal/sys/safefile"
)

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
	return coversHome || whole == "" || matchesAny(p.lists.Roots, whole) ||
		slices.ContainsFunc(p.lists.System, func(dir string) bool {
			covers, _ := overlap(whole, withoutPrivate(underHome(dir, s.home)))
			return covers
		})
}

func (p *places) weighSystem(s spot) weight {
	isGitSetting := strings.Contains(s.path, "/.git/hooks/") || strings.Contains(s.path, "/.git/info/")
	switch {
	case p.vital(s):
		return s.weight(Block, "the system or the home directory depends on %s")
	case strings.Contains(s.path+"/", "/.git/") && !strings.HasSuffix(s.path, ".lock") && !isGitSetting:
		if s.temp() == "" && !anyComponent(p.lists.Build, strings.TrimPrefix(s.path, s.project)) {
			return s.weight(Ask, "%s is part of a git repository's own data")
		}
	case safefile.Within(s.project, s.path), s.temp() != "", p.isCache(s):
	case p.inSystem(s) && (s.remote || hasGlob(s.path) || safefile.Exists(s.path)):
		return s.weight(Ask, "%s belongs to the system or holds the user's keys or settings")
	}
	return weight{}
}

// temp returns the temp folder that the spot lies in. The project and home are never temp, even
// when they lie in one.
func (s spot) temp() string {
	for _, dir := range s.temps {
		inHome := safefile.Within(s.home, s.path) && (!safefile.Within(s.home, dir) || dir == s.home)
		if safefile.Within(dir, s.path) && !safefile.Within(s.project, s.path) && !inHome {
			return dir
		}
	}
	return ""
}

func (p *places) isCache(s spot) bool {
	holds := func(dir string) bool { return safefile.Within(underHome(dir, s.home), s.path) }
	return slices.ContainsFunc(p.lists.Caches, holds)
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
	case safefile.Within(s.project, s.path):
		return p.weighInProject(s, fileIsCheap)
	case temp == s.path:
		return s.weight(Block, "%s is the temp folder itself, which every program shares")
	case temp != "" && (reachesProject || reachesHome && !safefile.Within(s.home, temp)):
		return s.weight(Block, "%s can reach into the project or the home directory")
	case temp != "" && strings.Trim(strings.TrimPrefix(s.path, temp), "/*") == "":
		return s.weight(Ask, "%s takes in the temp files of every program")
	case temp != "":
		return p.weighLinks(s, s.weight(Allow, "%s is inside a temp folder"))
	case p.isCache(s) && !safefile.Within(s.home, s.path):
		return s.weight(Allow, "%s is a package cache")
	case p.isCache(s):
		return s.weight(Ask, "%s is a cache in the home directory")
	case anyComponent(p.lists.Build, filepath.Base(strings.TrimSuffix(s.path, "/*"))) && !p.inSystem(s):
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
		s.path = target(match)
		if s.path != match && !hasGlob(s.path) {
			found = heavier(found, p.weighLoss(s, false))
		}
	}
	return found
}
