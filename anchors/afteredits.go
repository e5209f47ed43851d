package anchors

import (
	"fmt"
	"slices"
	"sync"

	"github.com/zeebo/xxh3"

	"github.com/terraphim/tkg/internal/code/symbols"
	"github.com/terraphim/tkg/internal/sys/cachefile"
	"github.com/terraphim/tkg/kgbuild"
	"github.com/terraphim/tkg/thesaurus"
)

// lastRefresh is the cached outcome of a refresh of the graph's files as they are now.
type lastRefresh struct {
	rules []kgbuild.Rule
	// claims is the hash of what those rules took from the code then.
	claims     uint64
	vocabulary []byte
}

// vocabularyAfterEdits returns the refreshed vocabulary's flat form. Most edits change nothing that a rule
// takes, and finding that out needs no concept to be parsed.
func vocabularyAfterEdits(v *checkedView, options Options) ([]byte, error) {
	cache := refreshCacheOf(v)
	load := sync.OnceValues(func() (*state, error) { return loadSoundState(v.graph, v) })
	last, found := cache.load()
	if !found {
		now, err := load()
		if err != nil {
			return nil, err
		}
		last.rules = now.rules
	}
	taken, err := assign(v.graph, v, last.rules, options)
	if err != nil {
		return nil, err
	}
	defer taken.code.close()
	claims := taken.hash()
	if found && claims == last.claims {
		return last.vocabulary, nil
	}

	var gathering sync.WaitGroup
	gathering.Go(taken.gather)
	now, err := load()
	gathering.Wait()
	if err != nil {
		return nil, err
	}
	plan, err := now.planConcepts(taken, options)
	if err != nil {
		return nil, err
	}
	flat := plan.vocabulary.Bytes()
	// Whether a mangled rule stops a refresh depends on names that no rule takes.
	if !slices.ContainsFunc(now.ruled, func(c *kgbuild.Concept) bool { return c.Mangled() > 0 }) {
		cache.save(lastRefresh{now.rules, claims, flat})
	}
	return flat, nil
}

// refreshCache is a file whose format stands for the content of all the graph's files.
type refreshCache struct{ path, format string }

func refreshCacheOf(v *checkedView) refreshCache {
	name := fmt.Sprintf("refreshed-%016x", xxh3.HashString(v.graph.Dir+"\x00"+v.graph.Name))
	format := fmt.Sprint(cacheRevision, symbols.Version(), kgbuild.ParseVersion, thesaurus.Format, v.graphHash())
	return refreshCache{tablePath(v.graph.Root, name), format}
}

func (c refreshCache) load() (lastRefresh, bool) {
	in, found := cachefile.Load(c.path, c.format)
	if !found {
		return lastRefresh{}, false
	}
	return lastRefresh{rules: decodeRules(in.Blob()), claims: in.Uint64(), vocabulary: in.Blob()}, true
}

func (c refreshCache) save(last lastRefresh) {
	var out cachefile.Encoder
	out.Blob(encodeRules(last.rules))
	out.Uint64(last.claims)
	out.Blob(last.vocabulary)
	cachefile.Save(c.path, c.format, &out)
}
