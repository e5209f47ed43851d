package codemap

import (
	"encoding/json"
	"fmt"
	"path/filepath"

	"github.com/zeebo/xxh3"

	"github.com/terraphim/tkg/anchors"
	"github.com/terraphim/tkg/internal/code/symbols"
	"github.com/terraphim/tkg/internal/sys/cachefile"
	"github.com/terraphim/tkg/internal/sys/project"
)

// cacheRevision goes up whenever what is cached, or how a map follows from it, changes.
const cacheRevision = "codemap 1 "

// cache is two files for each graph: the finished map, which is all that is read while nothing changes,
// and the facts that it came from.
type cache struct {
	path, format string
	graph        uint64
}

func cacheOf(source Source) cache {
	name := fmt.Sprintf("map-%016x", xxh3.HashString(source.id))
	return cache{filepath.Join(project.CacheDir(source.root), name), cacheRevision + symbols.Version(), source.version}
}

// loadMap returns this graph's last map, and the fingerprint of the files then. That is 0 if there is none.
func (c cache) loadMap() (*Map, uint64) {
	in, found := cachefile.Load(c.path, c.format)
	if !found || in.Uint64() != c.graph {
		return nil, 0
	}
	fingerprint := in.Uint64()
	var m Map
	if json.Unmarshal(in.Blob(), &m) != nil {
		return nil, 0
	}
	return &m, fingerprint
}

func (c cache) save(f facts, m *Map, fingerprint uint64) {
	data, _ := json.Marshal(m) // it holds only strings and numbers
	var out cachefile.Encoder
	out.Uint64(c.graph)
	out.Uint64(fingerprint)
	out.String(string(data))
	cachefile.Save(c.path, c.format, &out)
	cachefile.Save(c.path+"-facts", c.format, encodeFacts(f))
}

func encodeFacts(f facts) *cachefile.Encoder {
	out := &cachefile.Encoder{}
	out.Uint64(f.graph)
	out.Uint64(f.vocabulary)
	out.Uint64(f.goCode)
	out.Int(len(f.versions))
	for _, version := range f.versions {
		out.Uint64(version)
	}
	out.Int(len(f.definitions))
	for _, id := range f.definitions {
		out.String(id.Name)
		out.String(id.Kind)
		out.String(id.File)
		out.String(id.Concept)
		out.Strings(id.Implements)
		out.Int(id.Line)
		for _, flag := range flagsOf(&id) {
			out.Bool(*flag)
		}
	}
	out.Int(len(f.readings))
	for _, r := range f.readings {
		out.String(r.path)
		out.String(r.goPackage)
		out.Int(int(r.role))
		out.Int(r.size)
		out.Int(len(r.notes))
		for _, n := range r.notes {
			out.String(n.name)
			out.String(n.qualifier)
			out.String(n.in)
			out.Int(int(n.kind))
			out.Int(n.line)
			out.Int(n.count)
		}
	}
	return out
}

// loadFacts returns the last facts, which may be of another version of the graph, or none.
func (c cache) loadFacts() facts {
	in, found := cachefile.Load(c.path+"-facts", c.format)
	if !found {
		return facts{}
	}
	f := facts{graph: in.Uint64(), vocabulary: in.Uint64(), goCode: in.Uint64()}
	f.versions = make([]uint64, in.Count())
	for i := range f.versions {
		f.versions[i] = in.Uint64()
	}
	f.definitions = make([]anchors.Identifier, in.Count())
	for i := range f.definitions {
		id := anchors.Identifier{Name: in.String(), Kind: in.String(), File: in.String(), Concept: in.String()}
		id.Implements = in.Strings()
		id.Line = in.Int()
		for _, flag := range flagsOf(&id) {
			*flag = in.Bool()
		}
		f.definitions[i] = id
	}
	f.readings = make([]reading, in.Count())
	for i := range f.readings {
		r := reading{path: in.String(), goPackage: in.String(), role: role(in.Int()), size: in.Int()}
		r.notes = make([]note, in.Count())
		for k := range r.notes {
			r.notes[k] = note{in.String(), in.String(), in.String(), noteKind(in.Int()), in.Int(), in.Int()}
		}
		f.readings[i] = r
	}
	return f
}

func flagsOf(id *anchors.Identifier) [4]*bool {
	return [4]*bool{&id.Public, &id.Test, &id.Vendored, &id.Generated}
}
