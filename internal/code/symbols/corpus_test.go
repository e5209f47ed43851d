package symbols

import (
	"flag"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/terraphim/tkg/internal/code/lang"
	"github.com/terraphim/tkg/internal/code/outline"
)

var corpus = flag.String("corpus", "", "compare the engines on this folder, in place of the samples")

// eachSample calls check with each file of the samples, which are in every mined language, and of this layer's source.
func eachSample(t *testing.T, check func(path, source string)) {
	dirs := []string{"..", "../../../testdata/repos"}
	if *corpus != "" {
		dirs = []string{*corpus}
	}
	for _, dir := range dirs {
		err := filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
			if err != nil || !entry.Type().IsRegular() || !Reads(path) {
				return err
			}
			source, err := os.ReadFile(path)
			check(path, string(source))
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
	}
}

// Search ranks by the outline, so it must know whatever can become an anchor.
func TestOutlineHasWhatIsMined(t *testing.T) {
	grammars, total := map[string]bool{}, 0
	eachSample(t, func(path, source string) {
		var shape outline.Outline
		shape.Scan(source, lang.LanguageOf(path))
		for _, s := range mine(t, path, source).Symbols {
			grammars[lang.LanguageOf(path).Refine(source).Mining.Grammar] = true
			total++
			named := func(d outline.Definition) bool {
				return d.Name.In(source) == strings.Trim(s.Name, "#?!=") && d.Kind != lang.Scope
			}
			// An impl or a component has no line that defines it, and C's outline skips the insides of functions.
			exempt := s.Kind == lang.Impl || s.Kind == lang.Component || !s.Public && s.Kind.IsType() && filepath.Ext(path) == ".c"
			if !exempt && !slices.ContainsFunc(shape.Definitions, named) {
				t.Errorf("%s:%d: no %s in the outline: %s", path, s.Line, describe(s), strings.Split(source, "\n")[s.Line-1])
			}
		}
	})
	t.Logf("%d definitions", total)
	if *corpus == "" && len(grammars) != len(bindings) {
		t.Errorf("each grammar needs a file in testdata; there are only %v", grammars)
	}
}

func TestCutEqualsWholeParse(t *testing.T) {
	eachSample(t, func(path, source string) {
		doc, err := read(path, []byte(source))
		if doc.Mining == nil || err != nil {
			return
		}
		language := doc.Language
		want, clean := outlineOf(t, language, doc.source)
		if got, _ := outlineOf(t, language, cut(language, doc.source, focus{})); clean && got != want {
			t.Errorf("%s: after the cut\n%s\nbut whole\n%s", path, got, want)
		}
	})
}
