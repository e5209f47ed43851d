package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/terraphim/tkg/internal/sys/worktree"
	"github.com/terraphim/tkg/searchcore"
)

// How many results are kept, to be ranked again under other weights.
const (
	fileDepth       = 40
	definitionDepth = 100
)

// definition is the type of a record whose results are definitions.
const definition = "definition"

// record is a query's results, with their signals.
type record struct {
	Repository, Type string
	Query            searchcore.LabelledQuery
	Chunks           []searchcore.Chunk
}

type labelledQuery struct {
	searchcore.LabelledQuery
	Commit string `json:"commit"`
	// Definitions are the spans of the functions that answer it, if those are known.
	Definitions []searchcore.Target `json:"definitions"`
}

func recordSet(labels, checkouts string, out *json.Encoder) error {
	table, err := os.ReadFile(filepath.Join(labels, "repos.tsv"))
	if err != nil {
		return err
	}
	for _, line := range slices.Collect(strings.Lines(string(table)))[1:] {
		row := strings.Fields(line)
		name, folder := row[0], row[3]
		queries, err := readLines[labelledQuery](filepath.Join(labels, name+".jsonl"))
		for i := 0; i < len(queries) && err == nil; i++ {
			err = recordQuery(queries[i], filepath.Join(checkouts, name), folder, out)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func recordQuery(query labelledQuery, checkout, folder string, out *json.Encoder) error {
	if query.Commit != "" {
		if _, err := worktree.Git(checkout, nil, "checkout", "--quiet", "--detach", query.Commit, "--"); err != nil {
			return err
		}
	}
	trees, err := searchcore.Locate(filepath.Join(checkout, folder))
	if err != nil {
		return err
	}
	engine, err := searchcore.Open(trees[0], nil)
	if err != nil {
		return err
	}
	defer engine.Close()

	request := searchcore.Request{Query: query.Query, Limit: fileDepth, Explain: true}
	request.Haystack = searchcore.Code
	result, err := engine.Search(request)
	if err != nil {
		return err
	}
	name := filepath.Base(checkout)
	err = out.Encode(record{name, result.QueryType, query.LabelledQuery, result.Chunks})
	if err != nil || len(query.Definitions) == 0 {
		return err
	}
	request.Definitions, request.Limit = true, definitionDepth
	if result, err = engine.Search(request); err != nil {
		return err
	}
	return out.Encode(record{name, definition, searchcore.LabelledQuery{Relevant: query.Definitions}, result.Chunks})
}
