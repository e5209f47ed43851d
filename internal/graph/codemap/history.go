package codemap

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/zeebo/xxh3"

	"github.com/terraphim/tkg/internal/sys/cachefile"
	"github.com/terraphim/tkg/internal/sys/worktree"
)

const (
	mostCommits   = 5
	shortIDLength = 10
)

// Commit is a commit that changed a concept's files. Date is as 2006-01-02, in UTC.
type Commit struct {
	ID      string `json:"id"`
	Date    string `json:"date"`
	Subject string `json:"subject"`
}

// LatestCommits returns the last few commits to the files that define a concept, or to its own file if it
// has no definitions.
func LatestCommits(ctx context.Context, source Source, concept *Concept) ([]Commit, error) {
	commits := []Commit{}
	history := worktree.HistoryVersion(source.root)
	if history == "" {
		return commits, nil
	}
	files := map[string]bool{concept.File: len(concept.Definitions) == 0}
	for _, definition := range concept.Definitions {
		files[definition.File] = true
	}
	// Loading the log takes longer than the rest of a card, so each concept's part of it is kept.
	path := fmt.Sprintf("%s-commits/%016x", cacheOf(source).path, xxh3.HashString(concept.Name))
	format := fmt.Sprint(cacheRevision, history, files)
	if in, cached := cachefile.Load(path, format); cached {
		codec{in: in}.commits(&commits)
		return commits, nil
	}

	log, err := worktree.Log(ctx, source.root, nil)
	if err != nil {
		return nil, err
	}
	isOurs := func(file string) bool { return files[file] }
	for _, commit := range log {
		if len(commits) < mostCommits && slices.ContainsFunc(commit.Paths, isOurs) {
			date := time.Unix(commit.Time, 0).UTC().Format(time.DateOnly)
			commits = append(commits, Commit{commit.ID[:shortIDLength], date, commit.Subject})
		}
	}
	var out cachefile.Encoder
	codec{out: &out}.commits(&commits)
	cachefile.Save(path, format, &out)
	return commits, nil
}
