package propose

import (
	"maps"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/terraphim/tkg/anchors"
	"github.com/terraphim/tkg/internal/graph/usage"
	"github.com/terraphim/tkg/internal/sys/safefile"
)

// narrowing returns the items of an anchors-in:: line, if one is needed to keep a rule out of examples
// and the like.
func narrowing(t *topic, taken []anchors.Identifier) []string {
	aside := map[string]bool{}
	for _, id := range taken {
		if place := usage.SidePlace(id.File); place != "" {
			aside[place] = true
		}
	}
	var globs []string
	if home := commonFolder(homesOf(t.members)); home != "." && len(aside) > 0 {
		top, _, _ := strings.Cut(home, "/") // a deeper one would lose the anchors when the code moves
		globs = append(globs, placeGlob(top, taken))
		maps.DeleteFunc(aside, func(place string, _ bool) bool { return !safefile.Within(top, place) })
	}
	for _, place := range slices.Sorted(maps.Keys(aside)) {
		globs = append(globs, "!"+placeGlob(place, taken))
	}
	return globs
}

func commonFolder(files []*file) string {
	dir := path.Dir(files[0].path)
	for _, f := range files {
		for dir != "." && !safefile.Within(dir, f.path) {
			dir = path.Dir(dir)
		}
	}
	return dir
}

// placeGlob matches a file, or all in a folder. A character that means something in a rule becomes "?".
func placeGlob(place string, ids []anchors.Identifier) string {
	glob := strings.Map(func(r rune) rune {
		isUnprintable := !unicode.IsGraphic(r) || r == unicode.ReplacementChar
		if isUnprintable || unicode.IsSpace(r) || strings.ContainsRune("*[]{},!`\\", r) {
			return '?'
		}
		return r
	}, place)
	if slices.ContainsFunc(ids, func(id anchors.Identifier) bool { return id.File == place }) {
		return glob
	}
	return glob + "/**"
}
