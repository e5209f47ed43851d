package learnings

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/terraphim/tkg/internal/sys/parallel"
	"github.com/terraphim/tkg/learnings/internal/format"
)

// A flatRecord is a capture or a correction. Both lie directly in their folder, named by their id,
// so they are found by listing it and need no index.
type flatRecord interface {
	anyRecord
	identity() (id string, seen *Sighting)
	marshal(format.Masker) ([]byte, error)
}

// flatKind reads and writes one kind of flatRecord.
type flatKind[R flatRecord] struct {
	noun, filePrefix string
	parse            func([]byte) (R, error)
}

func (s *Store) newSighting(tags ...string) Sighting {
	source := "Global"
	if s.captureRoots[0].project != "" {
		source = "Project"
	}
	return Sighting{Count: 1, Source: source, CapturedAt: now(), WorkingDir: Printable(s.dir), Tags: tags}
}

// names returns the files in r whose ids start with prefix, sorted.
func (k flatKind[R]) names(r *root, prefix string) ([]string, error) {
	names, err := r.names(".")
	prefix = k.filePrefix + prefix
	names = slices.DeleteFunc(names, func(name string) bool {
		return !strings.HasPrefix(name, prefix) || !strings.HasSuffix(name, ".md")
	})
	slices.Sort(names)
	return names, err
}

func (k flatKind[R]) read(r *root, name string) (record R, err error) {
	data, err := r.read(name)
	if err == nil {
		record, err = k.parse(data)
	}
	if err != nil {
		return record, r.fault(name, err)
	}
	_, seen := record.identity()
	seen.Path = r.path(name)
	return record, nil
}

func (k flatKind[R]) list(s *Store) (all []R, faults []Fault) {
	listed := map[string]bool{} // a move that was cut short leaves two copies
	for _, r := range s.captureRoots {
		names, err := k.names(r, "")
		if err != nil {
			faults = append(faults, r.fault("", err))
		}
		records, errs := make([]R, len(names)), make([]error, len(names))
		parallel.Each(len(names), func(_, i int) { records[i], errs[i] = k.read(r, names[i]) })
		for i, record := range records {
			if errs[i] != nil {
				faults = append(faults, r.fault(names[i], errs[i]))
			} else if !listed[names[i]] && s.mayShow(r, record) {
				all = append(all, record)
				listed[names[i]] = true
			}
		}
	}
	slices.SortStableFunc(all, func(a, b R) int {
		_, seenA := a.identity()
		_, seenB := b.identity()
		return seenB.LastSeen().Compare(seenA.LastSeen())
	})
	return all, faults
}

func (k flatKind[R]) find(s *Store, prefix string) (record R, in *root, err error) {
	if prefix == "" {
		return record, nil, notFound(k.noun, prefix)
	}
	for _, r := range s.captureRoots {
		names, err := k.names(r, prefix)
		if err != nil {
			return record, nil, err
		}
		if exact := k.filePrefix + prefix + ".md"; slices.Contains(names, exact) {
			names = []string{exact}
		}
		for i := range names {
			names[i] = strings.TrimSuffix(strings.TrimPrefix(names[i], k.filePrefix), ".md")
		}
		if len(names) > 1 {
			return record, nil, ambiguous(prefix, names)
		}
		if len(names) == 1 {
			record, err = k.read(r, k.filePrefix+names[0]+".md")
			if err == nil && !s.mayShow(r, record) {
				return *new(R), nil, errUntrusted(prefix)
			}
			return record, r, err
		}
	}
	return record, nil, notFound(k.noun, prefix)
}

// add stores fresh, or counts a repeat of the record whose id has the same stem.
func (k flatKind[R]) add(s *Store, stem string, fresh R) (stored R, err error) {
	r := s.captureRoots[0]
	unlock, err := r.lock(s.options.LockWait)
	if err != nil {
		return stored, err
	}
	defer unlock()
	names, err := k.names(r, stem)
	if err != nil {
		return stored, err
	}
	for _, name := range names {
		if old, err := k.read(r, name); err == nil && s.mayShow(r, old) {
			_, seen := old.identity()
			seen.Count, seen.RepeatedAt = seen.Count+1, now()
			return old, k.write(r, name, old, r.isLocal(old))
		}
	}
	id, _ := fresh.identity()
	name := k.filePrefix + id + ".md"
	if _, err := os.Lstat(r.path(name)); err == nil {
		return stored, fmt.Errorf("%s is in the way; move it", r.path(name))
	}
	if err := r.markUnconfined(id); err != nil {
		return stored, err
	}
	return fresh, k.write(r, name, fresh, true)
}

func (k flatKind[R]) update(s *Store, prefix string, edit func(R)) (record R, err error) {
	record, r, err := k.find(s, prefix)
	if err != nil {
		return record, err
	}
	unlock, err := r.lock(s.options.LockWait)
	if err != nil {
		return record, err
	}
	defer unlock()
	_, seen := record.identity()
	name := filepath.Base(seen.Path)
	if record, err = k.read(r, name); err != nil {
		return record, err
	}
	local := r.isLocal(record)
	edit(record)
	return record, k.write(r, name, record, local)
}

func (k flatKind[R]) write(r *root, name string, record R, local bool) error {
	data, err := record.marshal(format.NewMasker())
	if err != nil {
		return r.fault(name, err)
	}
	if local {
		r.markLocal(record)
	}
	_, seen := record.identity()
	seen.Path = r.path(name)
	return r.write(name, data)
}
