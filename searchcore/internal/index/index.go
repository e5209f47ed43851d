package index

import (
	"cmp"
	"context"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"

	"github.com/terraphim/tkg/internal/sys/parallel"
	"github.com/terraphim/tkg/internal/sys/stamp"
	"github.com/terraphim/tkg/internal/sys/worktree"
)

// MaxFileSize is the largest file that is searched.
const MaxFileSize = 64 << 20

const (
	// maxSegmentText bounds a builder's memory, which is about a quarter of the text it has seen.
	maxSegmentText = 192 << 20
	// These bound how much text a worker takes at a time. Less than the least makes a single segment.
	leastJobText, mostJobText = 512 << 10, 24 << 20
	// An update rebuilds small segments along with the changed files, so that they do not pile up.
	alwaysRebuilt = 64 << 10
	neverRebuilt  = 4 << 20
	maxSegments   = 64
)

// Source is where an index gets text.
type Source struct {
	// Root is the absolute path of the tree. With none, the index is kept in memory only.
	Root string
	// Read returns a file's content, in buf if it likes. It is called concurrently.
	Read func(buf []byte, path string) ([]byte, error)
	// Covers reports whether a path lies in the part of the tree that Sync is given. What the index
	// knows about other parts is kept for other searches.
	Covers func(path string) bool
	// Progress, if set, hears how many bytes have been indexed.
	Progress func(done, total int64)
}

// Index describes the files last given to Sync. Queries may run at once, but not beside Sync.
type Index struct {
	Files []worktree.File
	Docs  []Doc // parallel to Files

	Source
	segments []*segment
	swept    bool
}

// Open loads what is cached about a tree. The index is empty until Sync.
func Open(source Source) *Index {
	x := &Index{Source: source}
	if source.Root != "" {
		x.segments = loadSegments(source.Root)
	}
	return x
}

// Close releases the index's memory maps.
func (x *Index) Close() {
	for _, s := range x.segments {
		s.close()
	}
	*x = Index{Source: x.Source}
}

// DiskSize is the size of the index's segments that are on disk.
func (x *Index) DiskSize() (size int64) {
	for _, s := range x.segments {
		if s.file != nil {
			size += s.file.info.Size()
		}
	}
	return size
}

// Damaged reports whether a segment has proved damaged. If so, what was read may be incomplete,
// and the next Sync rebuilds it.
func (x *Index) Damaged() bool { return slices.ContainsFunc(x.segments, (*segment).isDamaged) }

func (s *segment) isDamaged() bool { return s.damaged.Load() || s.file != nil && s.file.overwritten() }

func (x *Index) drop(unwanted func(*segment) bool) {
	x.segments = slices.DeleteFunc(x.segments, func(s *segment) bool {
		gone := unwanted(s)
		if gone {
			s.discard()
		}
		return gone
	})
}

// Sync makes the index describe files, which are sorted by path, reading only those it does not
// know. The index keeps the slice. Once ctx is done, the index is incomplete until the next Sync.
func (x *Index) Sync(ctx context.Context, files []worktree.File) {
	x.drop((*segment).isDamaged)
	for i := range files {
		if files[i].Stamp == stamp.Unsure {
			files[i].Stamp = stamp.Stamp(rand.Uint64() | 2) // one that no later scan will give
		}
	}
	x.Files, x.Docs = files, slices.Grow(x.Docs[:0], len(files))[:len(files)]
	known := make([]bool, len(files))
	uses := make([]use, len(x.segments))
	for i, s := range x.segments {
		uses[i] = x.claim(s, known)
	}
	var staleBytes int64
	for i, file := range files {
		if !known[i] {
			staleBytes += file.Size + 1
		}
	}
	retired := worthRebuilding(uses, staleBytes)
	for s := range retired {
		for _, file := range s.files {
			if file >= 0 {
				known[file] = false
			}
		}
	}
	for _, s := range x.build(ctx, known) {
		x.claim(s, known)
		x.segments = append(x.segments, s)
	}
	x.drop(func(s *segment) bool { return retired[s] })
}

// use is how much of a segment is still wanted.
type use struct {
	segment    *segment
	live, dead int
	liveBytes  int64
	elsewhere  bool // it has documents outside the part of the tree in hand
}

// claim ties a segment's documents to the files they describe, unless another segment already does.
func (x *Index) claim(s *segment, known []bool) use {
	u := use{segment: s}
	next := 0
	for doc := range s.files {
		path := s.path(doc)
		at, found := x.seek(next, path)
		s.files[doc], next = -1, at
		switch {
		case found && !known[at] && x.Files[at].Stamp == s.stamp(doc):
			s.files[doc], known[at], x.Docs[at] = int32(at), true, s.doc(doc)
			u.live++
			u.liveBytes += x.Files[at].Size
			next++
		case found || x.Covers(path):
			u.dead++
		default:
			u.elsewhere = true
		}
	}
	return u
}

// seek finds path in Files[from:]. A segment's documents mostly follow one another there.
func (x *Index) seek(from int, path string) (int, bool) {
	if from == len(x.Files) || x.Files[from].Path >= path {
		return from, from < len(x.Files) && x.Files[from].Path == path
	}
	byPath := func(f worktree.File, path string) int { return strings.Compare(f.Path, path) }
	at, found := slices.BinarySearchFunc(x.Files[from:], path, byPath)
	return from + at, found
}

// worthRebuilding picks the segments to replace: those mostly dead, and, smallest first, those no
// larger than the work already in hand, which keeps their number logarithmic.
func worthRebuilding(uses []use, work int64) map[*segment]bool {
	slices.SortFunc(uses, func(a, b use) int { return cmp.Compare(a.liveBytes, b.liveBytes) })
	retired := map[*segment]bool{}
	for _, u := range uses {
		crowded := len(uses)-len(retired) > maxSegments
		small := u.liveBytes <= work+alwaysRebuilt && (u.liveBytes <= neverRebuilt || crowded)
		if !u.elsewhere && (u.live == 0 || work > 0 && (small || u.dead > 2*u.live)) {
			retired[u.segment] = true
			work += u.liveBytes
		}
	}
	return retired
}

// jobsFor cuts up the files that are not known. Jobs are long at first, since neighbouring files share
// words that two workers would both have to learn, and shorter later, so that the workers end together.
func (x *Index) jobsFor(known []bool) (jobs [][]worktree.File, total int64) {
	for i, file := range x.Files {
		if !known[i] {
			total += file.Size
		}
	}
	left, room := total, int64(-1)
	for i, file := range x.Files {
		if known[i] {
			continue
		}
		if room < 0 {
			jobs, room = append(jobs, nil), min(max(left/int64(4*parallel.Workers()), leastJobText), mostJobText)
		}
		jobs[len(jobs)-1] = append(jobs[len(jobs)-1], file)
		left, room = left-file.Size, room-file.Size
	}
	return jobs, total
}

// build indexes the files that are not known. Each worker makes its own segments, so nothing is merged.
func (x *Index) build(ctx context.Context, known []bool) []*segment {
	jobs, total := x.jobsFor(known)
	if len(jobs) == 0 {
		return nil
	}
	var (
		mu       sync.Mutex
		segments []*segment
		done     int64
	)
	builders, buffers := make([]builder, parallel.Workers()), make([][]byte, parallel.Workers())
	flush := func(b *builder) {
		s := storeSegment(x.Root, b.finish())
		mu.Lock()
		defer mu.Unlock()
		segments = append(segments, s)
	}
	parallel.Each(len(jobs), func(worker, job int) {
		b := &builders[worker]
		var size int64
		for _, file := range jobs[job] {
			if ctx.Err() != nil {
				return
			}
			data, err := x.Read(buffers[worker], file.Path)
			b.add(file, data, err)
			size += file.Size
			if err == nil {
				buffers[worker] = data
			}
			// Many workers share the bound that two have, so that memory does not grow with the cores.
			if b.textBytes > 2*maxSegmentText/max(2, min(len(builders), 8)) {
				flush(b)
			}
		}
		mu.Lock()
		defer mu.Unlock()
		done += size
		if x.Progress != nil {
			x.Progress(done, total)
		}
	})
	parallel.Each(len(builders), func(_, i int) {
		if builders[i].docCount() > 0 {
			flush(&builders[i])
		}
	})
	if !x.swept && x.Root != "" {
		x.swept = true
		sweep(x.Root)
	}
	return segments
}
