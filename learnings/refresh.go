package learnings

import (
	"errors"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"syscall"

	"github.com/terraphim/tkg/internal/sys/parallel"
	"github.com/terraphim/tkg/internal/sys/stamp"
)

// freshness is how hard the index looks for changes.
type freshness int

const (
	// everyFile sees every change, for one stat of each file.
	everyFile freshness = iota
	// changedFolders sees what tkg, git and most editors do, since they all create or rename files.
	// It misses a file that is overwritten in place.
	changedFolders
	// inHaste is changedFolders for a caller with a deadline. It reads hasteFiles files at most and
	// leaves the rest to later calls: one that is cut off every time would never save an index.
	inHaste
)

const hasteFiles = 12_000

// folders returns the folders of the root that may hold learnings.
func (r *root) folders() (names []string, faults []Fault) {
	folder, err := openFolder(r.dir)
	var entries []fs.DirEntry
	if folder != nil {
		entries, err = folder.ReadDir(-1)
		_ = folder.Close()
	}
	if err != nil {
		faults = append(faults, r.fault("", err))
	}
	for _, entry := range entries {
		switch name := entry.Name(); {
		case strings.HasPrefix(name, "."):
		case entry.IsDir():
			names = append(names, name)
		case entry.Type() == fs.ModeSymlink && !strings.HasSuffix(name, ".md"):
			faults = append(faults, r.fault(name, errSymlink))
		}
	}
	return names, faults
}

// files returns the markdown files of a folder, named from the root.
func (r *root) files(folder string) ([]string, error) {
	names, err := readNames(r.path(folder))
	names = slices.DeleteFunc(names, func(name string) bool { return strings.HasPrefix(name, ".") || !strings.HasSuffix(name, ".md") })
	for i, name := range names {
		names[i] = folder + "/" + name
	}
	return names, err
}

func folderOf(name string) string {
	folder, _, _ := strings.Cut(name, "/")
	return folder
}

// refresh brings the index up to date with the files, and saves it if anything changed.
func (ix *index) refresh(check freshness) {
	before := ix.folders
	changed := ix.checkFolders()
	changes := 0
	if check == everyFile || len(changed) > 0 {
		changes = ix.checkFiles(check, changed)
	}
	if changes > 0 || !maps.Equal(before, ix.folders) {
		ix.persist()
	}
	ix.heal()
}

// checkFolders restamps the folders, and returns the files now in each that has changed or gone.
func (ix *index) checkFolders() (changed map[string][]string) {
	before := ix.folders
	ix.folders, ix.folderFaults = map[string]stamp.Stamp{"": stamp.Of(ix.root.dir).Stamp}, nil
	names := slices.DeleteFunc(slices.Collect(maps.Keys(before)), func(name string) bool { return name == "" })
	changed = map[string][]string{}
	if !ix.folders[""].Same(before[""]) {
		for _, name := range names {
			changed[name] = nil
		}
		if names, ix.folderFaults = ix.root.folders(); len(ix.folderFaults) > 0 {
			ix.folders[""] = stamp.Unsure // so that the next run finds the faults too
		}
	}
	for i, info := range stamp.All(ix.root.dir, names) {
		name := names[i]
		if ix.folders[name] = info.Stamp; info.Stamp.Same(before[name]) {
			delete(changed, name)
			continue
		}
		var err error
		if changed[name], err = ix.root.files(name); err != nil {
			ix.folders[name], ix.folderFaults = stamp.Unsure, append(ix.folderFaults, ix.root.fault(name, err))
		}
	}
	return changed
}

// checkFiles reads the files that are new or have another stamp, and counts the changes.
func (ix *index) checkFiles(check freshness, changed map[string][]string) (changes int) {
	unseen := map[string]bool{}
	for _, names := range changed {
		for _, name := range names {
			unseen[name] = true
		}
	}
	rows := ix.table()
	names, numbers := make([]string, 0, len(rows)), make([]int, 0, len(rows))
	for number, row := range rows {
		_, relisted := changed[folderOf(row.name)]
		switch {
		case ix.dead[number]:
		case relisted && !unseen[row.name]:
			ix.dead[number] = true
			changes++
		case relisted || check == everyFile:
			delete(unseen, row.name)
			names, numbers = append(names, row.name), append(numbers, number)
		}
	}
	if ix.damaged() {
		return 0
	}
	names = append(names, slices.Sorted(maps.Keys(unseen))...)
	stamps := make([]stamp.Stamp, len(names))
	stamp.Each(ix.root.dir, names, func(i int, info stamp.Info) { stamps[i] = info.Stamp })
	var stale []int
	for i := range names {
		if i < len(numbers) {
			if stamps[i].Same(rows[numbers[i]].stamp) {
				continue
			}
			ix.dead[numbers[i]] = true
		}
		stale = append(stale, i)
	}
	if check == inHaste && len(stale) > hasteFiles {
		for _, i := range stale[hasteFiles:] {
			ix.folders[folderOf(names[i])] = stamp.Unsure
		}
		stale = stale[:hasteFiles]
	}
	documents := make([]*document, len(stale))
	stemmers := make([]stemmer, parallel.Workers())
	parallel.Each(len(stale), func(worker, job int) {
		if stemmers[worker] == nil {
			stemmers[worker] = stemmer{}
		}
		documents[job] = ix.root.readDocument(names[stale[job]], stamps[stale[job]], stemmers[worker])
	})
	for i, d := range documents {
		if stamps[stale[i]] != stamp.Absent {
			ix.add(d)
		}
	}
	return changes + len(stale)
}

func (r *root) readDocument(name string, seen stamp.Stamp, stems stemmer) *document {
	l, err := r.readLearning(name)
	if err == nil {
		return newDocument(name, seen, l, stems)
	}
	if _, passing := errors.AsType[syscall.Errno](err); passing {
		seen = stamp.Unsure // the system's refusal says nothing lasting about the file
	}
	return &document{row: row{name: name, stamp: seen, state: unreadable}, problem: r.fault(name, err).Problem}
}
