package rank

import (
	"path"
	"slices"
	"strings"

	"github.com/terraphim/tkg/searchcore/internal/index"
	"github.com/terraphim/tkg/searchcore/internal/query"
)

// ownPlace is a place of the query that lies in the project.
type ownPlace struct {
	query.Place
	strength float32
}

// addPlaces credits the files that the query points to by a path or a frame.
func (m *matches) addPlaces() {
	m.places = map[int32][]ownPlace{}
	if len(m.Places) == 0 {
		return
	}
	byName := m.filesByName()
	depth := 0 // among the project's own frames
	for _, place := range m.Places {
		if place.Depth == 0 {
			depth = 0
		}
		files, parts := m.resolve(place, byName[path.Base(place.Path)])
		strength, s := 1/float32(len(files)), namedPath
		switch {
		case len(files) == 0:
			continue
		case place.Depth >= 0:
			strength, s = strength/sqrt(float32(1+depth)), inTrace
			depth++
		case m.Type != query.Report && !strings.ContainsAny(m.Text, " \t"):
			strength, s = 1, isPlace
		case parts == 1 && place.Line == 0: // it may be a project's name, such as Node.js
			strength *= sqrt(m.corpus.rarity(len(m.counter.fit(index.Terms(stemOf(place.Path)))))) / 2
		}
		for _, file := range files {
			m.raise(s, file, strength)
			m.places[file] = append(m.places[file], ownPlace{place, strength})
		}
	}
}

// stemOf returns a file's name without its extension, or its folder's if it stands for that.
func stemOf(file string) string {
	dir, name := path.Split(strings.TrimSuffix(file, path.Ext(file)))
	if dir != "" && standsForFolder(name) {
		return path.Base(dir)
	}
	return name
}

// filesByName returns the files under each name that the query could mean.
func (m *matches) filesByName() map[string][]int32 {
	byName := map[string][]int32{}
	for _, place := range m.Places {
		byName[path.Base(place.Path)] = nil
	}
	for file := range m.corpus.Files.All() {
		name := path.Base(m.corpus.path(file))
		if files, wanted := byName[name]; wanted {
			byName[name] = append(files, file)
		}
	}
	return byName
}

// resolve returns those of files whose paths end most like a place's, and in how many parts they agree.
func (m *matches) resolve(place query.Place, files []int32) (best []int32, most int) {
	for _, file := range files {
		own := m.corpus.path(file)
		parts := commonEnding(own, place.Path)
		all := 1 + strings.Count(place.Path, "/")
		isEnough := parts == all || parts >= 2 || parts == 1+strings.Count(own, "/")
		if place.Installed { // the project's own package may be installed too
			isEnough = parts == all || parts == all-1 && m.isPackage(file, place.Path)
		}
		switch {
		case !isEnough || parts < max(1, most):
		case parts > most:
			best, most = []int32{file}, parts
		default:
			best = append(best, file)
		}
	}
	return best, most
}

// isPackage reports whether a file has the name of the package that an installed path starts with. A
// crate or gem is installed under its name and version, which its repository's paths lack.
func (m *matches) isPackage(file int32, installed string) bool {
	folder, _, _ := strings.Cut(installed, "/")
	version := strings.IndexFunc(folder, func(r rune) bool { return r == '.' || r == '@' })
	if version < 0 {
		return false
	}
	terms := index.Terms(strings.TrimRight(folder[:version], "-0123456789"))
	return slices.ContainsFunc(m.counter.fit(terms), func(fit estimate) bool { return fit.file == file })
}

func commonEnding(a, b string) (parts int) {
	for a != "." && b != "." && a != "/" && b != "/" && path.Base(a) == path.Base(b) {
		a, b, parts = path.Dir(a), path.Dir(b), parts+1
	}
	return parts
}

// lineOffset returns where a line starts, counting from 1, if text has so many.
func lineOffset(text string, line int) (offset int, found bool) {
	for content := range strings.Lines(text) {
		line--
		if line == 0 {
			return offset, true
		}
		offset += len(content)
	}
	return 0, false
}
