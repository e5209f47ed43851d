package propose

import (
	"maps"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"sync"

	"github.com/terraphim/tkg/internal/sys/safefile"
	"github.com/terraphim/tkg/internal/sys/worktree"
)

// dropBrands takes the project's name off the front of names and files, and likewise any prefix that a
// large share of the types or functions have.
func (c *code) dropBrands() {
	const share, fewest = 0.25, 30
	c.brands = projectNames(c.root, c.manual)
	maps.Copy(c.brands, c.outerFolders())
	for _, types := range []bool{true, false} {
		total, first := 0, map[string]int{}
		for _, n := range c.names {
			if n.isType() == types {
				total++
				first[n.parts[0].word]++
			}
		}
		for word, count := range first {
			if count >= fewest && float64(count) > share*float64(total) && !isFiller(word) {
				c.brands[word] = true
			}
		}
	}
	for _, n := range c.names {
		n.parts = c.unbranded(n.parts)
	}
	for _, f := range c.files {
		f.parts = c.unbranded(f.parts)
		f.subject = withoutRole(f.parts)
	}
}

// outerFolders returns the keys of the folders that hold most of a sizeable project, as com/acme/shop does.
func (c *code) outerFolders() map[string]bool {
	const fewest = 20
	held, outer := map[string]int{}, map[string]bool{}
	for _, f := range c.files {
		for dir := path.Dir(f.path); dir != "."; dir = path.Dir(dir) {
			held[dir]++
		}
	}
	for dir, files := range held {
		key := keyOfText(path.Base(dir))
		if files >= fewest && 4*files >= 3*len(c.files) && !isFiller(key) {
			outer[key] = true
		}
	}
	return outer
}

func (c *code) unbranded(parts []part) []part {
	if len(parts) > 1 && c.brands[parts[0].word] {
		return parts[1:]
	}
	return parts
}

// manifests give a project's name.
var manifests = []string{"go.mod", "package.json", "composer.json", "Cargo.toml", "pyproject.toml", "CMakeLists.txt"}

var manifestName = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?m)^(?:module |\s*"?name"?\s*[:=]\s*"|project\()(?:\S*/)?([\w-]{3,})`)
})

// projectNames returns the keys of the names that the project gives itself. Its folder's name is not
// one, since that differs between clones.
func projectNames(root string, m manual) map[string]bool {
	names := map[string]bool{}
	add := func(text string) {
		if key := keyOfText(text); !isFiller(key) {
			names[key] = true
		}
	}
	title, _, _ := strings.Cut(strings.TrimSpace(m.title), ":")
	title, _, _ = strings.Cut(title, " [")
	if !strings.Contains(title, " ") {
		add(title)
	}
	for _, file := range worktree.Stat(root, manifests) {
		text, _ := safefile.ReadText(filepath.Join(root, file.Path), maxPageBytes)
		if match := manifestName().FindSubmatch(text); match != nil {
			add(strings.TrimSuffix(strings.TrimSuffix(string(match[1]), "-monorepo"), "-root"))
		}
	}
	return names
}
