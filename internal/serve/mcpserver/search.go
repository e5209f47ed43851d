package mcpserver

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/terraphim/tkg/internal/app"
	"github.com/terraphim/tkg/internal/sys/safefile"
	"github.com/terraphim/tkg/internal/text/words"
	"github.com/terraphim/tkg/searchcore"
)

const (
	// defaultLines is the limit of an exact search, whose results are a line each.
	defaultLines = 50
	maxLimit     = 1000
	maxContext   = 100
)

type searchInput struct {
	Query      string   `json:"query" jsonschema:"words, an identifier, a whole issue or stack trace, or the text or pattern to match"`
	Mode       string   `json:"mode,omitempty" jsonschema:"ranked (default); definitions to rank functions and types; literal or regex for every matching line; files to match file names loosely"`
	Paths      []string `json:"paths,omitempty" jsonschema:"files or folders to search, from the project's top"`
	Globs      []string `json:"globs,omitempty" jsonschema:"such as *.rs; a leading ! excludes"`
	Limit      int      `json:"limit,omitempty" jsonschema:"most results: default 10, or 50 lines for literal and regex"`
	Context    int      `json:"context,omitempty" jsonschema:"lines to add on each side"`
	IgnoreCase bool     `json:"ignore_case,omitempty" jsonschema:"for literal and regex"`
	MaxTokens  int      `json:"max_tokens,omitempty" jsonschema:"budget for the result: default 2000"`
}

func searchSchema() *jsonschema.Schema {
	schema, _ := jsonschema.For[searchInput](nil) // it fails only on types that JSON lacks
	schema.Properties["mode"].Enum = []any{"ranked", "definitions", "literal", "regex", "files"}
	for _, list := range []string{"paths", "globs"} { // some models' APIs refuse a choice of types
		schema.Properties[list].Types, schema.Properties[list].Type = nil, "array"
	}
	return schema
}

func (s *server) search(call call, in searchInput) (string, error) {
	switch {
	case in.Limit < 0 || in.Limit > maxLimit:
		return "", fmt.Errorf("limit must be from 1 to %d", maxLimit)
	case in.Context < 0 || in.Context > maxContext:
		return "", fmt.Errorf("context must be from 0 to %d", maxContext)
	case in.Query == "" && in.Mode != "files":
		return "", errors.New("the query is empty")
	}
	paths, err := s.confine(in.Paths)
	if err != nil {
		return "", err
	}
	scope, err := call.workspace.Scope(searchcore.Filter{Globs: in.Globs}, paths...)
	if err != nil {
		return "", err
	}
	defer scope.Close()
	scope.Resident = s.engine.Run
	scope.Mining = func() (func(done, total int), func()) { return call.progress, func() {} }
	show, mode := showRanked, app.Ranked
	switch in.Mode {
	case "literal", "regex":
		show, mode = showExact, app.Exact
	case "files":
		show, mode = showFiles, app.FileNames
	}
	out := newPage(in.MaxTokens)
	stats, err := show(call, scope, in, out)
	if err != nil || stats.ChunksReturned > 0 {
		if mode == app.Exact && stats.SkippedText() {
			out.heading(app.PassedOver(stats, false))
		}
		return out.finish(app.IsCut(mode, stats)), err
	}
	why := app.WhyEmpty(scope, mode, stats, app.OptionNames{
		Filters: "paths and globs", IgnoreCase: "ignore_case", Exact: "mode literal", Ranked: "mode ranked",
	})
	if passedOver := app.PassedOver(stats, false); passedOver != "" {
		return sentence(why) + " " + sentence(passedOver), nil
	}
	return sentence(why), nil
}

// confine resolves paths, none of which may lead out of the project or into git's own folder.
func (s *server) confine(paths []string) ([]string, error) {
	targets := make([]string, len(paths))
	for i, given := range paths {
		full := given
		if !filepath.IsAbs(full) {
			full = filepath.Join(s.home, given)
		}
		target, err := safefile.Inside(s.home, full)
		if err != nil {
			return nil, fmt.Errorf("%q is not in the project", given)
		}
		isGit := func(name string) bool { return strings.EqualFold(name, ".git") }
		if slices.ContainsFunc(strings.Split(strings.TrimPrefix(target, s.home), "/"), isGit) {
			return nil, fmt.Errorf("%q is git's own, and is not searched", given)
		}
		if _, err := os.Stat(target); errors.Is(err, fs.ErrNotExist) {
			return nil, fmt.Errorf("%q does not exist; paths start at %s, and patterns go in globs", given, s.home)
		}
		targets[i] = target
	}
	return targets, nil
}

func showExact(ctx context.Context, scope *app.Scope, in searchInput, out *page) (searchcore.Stats, error) {
	request := searchcore.GrepRequest{
		Patterns: []string{in.Query}, Literal: in.Mode == "literal", IgnoreCase: in.IgnoreCase,
		Before: in.Context, After: in.Context, Limit: cmp.Or(in.Limit, defaultLines), Definitions: true,
	}
	return scope.Grep(ctx, request, func(file searchcore.FileMatches) error {
		chunks := file.Chunks(in.Context, in.Context)
		for i, chunk := range chunks {
			entry := ""
			if i == 0 || chunk.Definition != chunks[i-1].Definition {
				entry = words.QuoteIfNeeded(chunk.Source)
				if chunk.Definition != "" {
					entry += " in " + chunk.Definition
				}
				entry += "\n"
			}
			out.add(entry + numbered(chunk.Lines(false)))
		}
		return nil
	})
}

func showFiles(ctx context.Context, scope *app.Scope, in searchInput, out *page) (searchcore.Stats, error) {
	request := searchcore.Request{Query: in.Query, Limit: cmp.Or(in.Limit, searchcore.DefaultLimit)}
	matches, stats, err := scope.FindFiles(ctx, request)
	for _, match := range matches {
		out.add(words.QuoteIfNeeded(match.Path) + "\n")
	}
	return stats, err
}
