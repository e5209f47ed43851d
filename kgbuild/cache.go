package kgbuild

import (
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"github.com/zeebo/xxh3"

	"github.com/terraphim/tkg/internal/sys/cachefile"
	"github.com/terraphim/tkg/internal/sys/project"
	"github.com/terraphim/tkg/internal/sys/stamp"
)

// ParseVersion changes whenever the same markdown would parse differently, so it can key a cache.
const ParseVersion = "concepts 4"

// Cached returns what derive makes of the folder's concepts, calling it only when a file has changed
// since the last time. format names the kind and version of the result. A missing folder is ErrNoGraph.
func (f Folder) Cached(format string, derive func([]*Concept) ([]byte, error)) ([]byte, error) {
	return f.cachedWith(format, Version{}, nil, afterParsing(derive))
}

func afterParsing(derive func([]*Concept) ([]byte, error)) func([]File) ([]byte, error) {
	return func(files []File) ([]byte, error) {
		concepts, err := ParseAll(files)
		if err != nil {
			return nil, err
		}
		return derive(concepts)
	}
}

// Version stands for the state of some files.
type Version struct {
	Name string
	// Covers, if set, reports whether the file at a path from the root is one of them, and so needs no
	// check of its own. It is called after derive.
	Covers func(path string) bool
}

// CachedAt is Cached for a result that also depends on the graph's other files, and on whatever version stands for.
// derive is given the concept files unparsed.
func (g Graph) CachedAt(format string, version Version, derive func([]File) ([]byte, error)) ([]byte, error) {
	others := []string{g.Thesaurus, LockFile, SettingsFile}
	return g.cachedWith(format+" "+g.Thesaurus+" "+g.Name, version, others, derive)
}

func (f Folder) cachedWith(
	format string, version Version, others []string, derive func([]File) ([]byte, error),
) ([]byte, error) {
	key := fmt.Sprintf("folder %q %t %s", f.Dir, f.Trusted, format)
	return cached(f.Root, key, version.Name, func() ([]byte, []string, error) {
		found, err := f.scan()
		if err != nil {
			return nil, nil, err
		}
		derived, err := derive(found.files)
		inputs := slices.Concat(found.seen, others)
		if version.Covers != nil {
			inputs = slices.DeleteFunc(inputs, version.Covers)
		}
		return derived, inputs, err
	})
}

// cached returns compute's result, which depends only on version and on the paths it lists, relative to root.
// Its file holds those paths, a stamp for each, and the result.
func cached(root, key, version string, compute func() (result []byte, inputs []string, err error)) ([]byte, error) {
	file := filepath.Join(project.CacheDir(root), fmt.Sprintf("graph-%016x", xxh3.HashString(key)))
	if in, ok := cachefile.Map(file, ParseVersion+version); ok && unchanged(root, in) {
		return in.Blob(), nil
	}
	start := time.Now()
	result, inputs, err := compute()
	if err != nil {
		return nil, err
	}
	var out cachefile.Encoder
	out.Strings(inputs)
	for _, input := range inputs {
		now := stamp.Since(filepath.Join(root, input), start).Stamp
		if now == stamp.Unsure {
			return result, nil
		}
		out.Uint64(uint64(now))
	}
	out.Blob(result)
	cachefile.Save(file, ParseVersion+version, &out)
	return result, nil
}

func unchanged(root string, in *cachefile.Decoder) bool {
	inputs := in.Strings()
	for i, info := range stamp.All(root, inputs) {
		if info.Kind == stamp.Other { // perhaps a symlink, and then its target is what counts
			info = stamp.Of(filepath.Join(root, inputs[i]))
		}
		if !info.Stamp.Same(stamp.Stamp(in.Uint64())) {
			return false
		}
	}
	return in.OK()
}
