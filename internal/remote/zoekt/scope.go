// Package zoekt searches the repositories of a zoekt-webserver. Zoekt only finds candidates: they are
// fetched whole, and searchcore ranks and cuts them as it would local files.
package zoekt

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"sync"

	"github.com/terraphim/tkg/kgbuild"
	"github.com/terraphim/tkg/searchcore"
)

const (
	// MaxFiles is the most files that one query fetches.
	MaxFiles = 1000
	// maxNamed is the most paths that a search by file name fetches.
	maxNamed = 10_000
)

// Scope is the files on a server that a search looks at. A result's source is its repository's name,
// a slash and its path. A Scope runs one search at a time.
type Scope struct {
	Client *Client
	// Repos are whole names, or their last parts. None means all.
	Repos []string
	// Filter's Paths and Globs apply within each repository.
	Filter searchcore.Filter
	Graph  kgbuild.Selection

	texts   map[string][]byte
	noGraph string
}

// NoGraph says why the last ranked search had no vocabulary, if it had none.
func (s *Scope) NoGraph() string { return s.noGraph }

// Read returns a file that the last search fetched.
func (s *Scope) Read(source string) ([]byte, error) {
	if text, fetched := s.texts[source]; fetched {
		return text, nil
	}
	return nil, fs.ErrNotExist
}

// Search is searchcore's ranked search, over what Zoekt finds for the query's words and their graph.
func (s *Scope) Search(ctx context.Context, request searchcore.Request) (*searchcore.Result, error) {
	var err error
	request.Vocabulary, err = kgbuild.Vocabulary(s.Graph)
	if errors.Is(err, kgbuild.ErrNoGraph) {
		s.noGraph = err.Error()
	} else if err != nil {
		return nil, err
	}
	leads, err := searchcore.LeadsOf(request.Query, request.Vocabulary)
	if err != nil {
		return nil, err
	}
	asks := asksFor(leads, min(max(request.Limit, searchcore.DefaultLimit), MaxFiles-filesPerAsk))
	fetched, err := s.fetch(ctx, "case:no", asks...)
	if err != nil {
		return nil, err
	}
	defer fetched.engine.Close()
	result, err := fetched.engine.SearchContext(ctx, request)
	if err == nil {
		fetched.count(&result.Stats)
	}
	return result, err
}

// Grep is searchcore's exact search, over at most MaxFiles files.
func (s *Scope) Grep(
	ctx context.Context, request searchcore.GrepRequest, found func(searchcore.FileMatches) error,
) (searchcore.Stats, error) {
	expression, ignoreCase, err := request.Expression()
	if err != nil {
		return searchcore.Stats{}, err
	}
	mode, files := "case:yes", MaxFiles
	if ignoreCase {
		mode = "case:no"
	}
	// Zoekt's word boundaries are not ours, so it is not told of them, and may give files that do not match.
	hasBoundaries := request.WholeWords || strings.Contains(strings.ToLower(strings.Join(request.Patterns, "")), `\b`)
	if request.Limit > 0 && !hasBoundaries {
		files = min(files, request.Limit+filesPerAsk)
	}
	fetched, err := s.fetch(ctx, mode, ask{query: atom("content:", expression), files: files})
	if err != nil {
		return searchcore.Stats{}, err
	}
	defer fetched.engine.Close()
	stats, err := fetched.engine.Grep(ctx, request, found)
	fetched.countListing(&stats)
	return stats, err
}

// FindFiles is searchcore's search by file name, over paths within each repository.
func (s *Scope) FindFiles(
	ctx context.Context, request searchcore.Request,
) ([]searchcore.FileMatch, searchcore.Stats, error) {
	if len(request.Query) > searchcore.MaxPatternBytes {
		return nil, searchcore.Stats{}, fmt.Errorf("the limit on a query is %d bytes", searchcore.MaxPatternBytes)
	}
	loose, exact := []string{atom("file:", ".")}, []string{atom("file:", ".")}
	for piece := range strings.FieldsSeq(request.Query) {
		letters := strings.Split(piece, "")
		for i, letter := range letters {
			letters[i] = quoteMeta(letter)
		}
		loose, exact = append(loose, atom("file:", strings.Join(letters, ".*"))), append(exact, literal("file:", piece))
	}
	fetched, err := s.fetch(ctx, "case:no",
		ask{query: allOf(exact), files: maxNamed, namesOnly: true},
		ask{query: allOf(loose), files: maxNamed, namesOnly: true})
	if err != nil {
		return nil, searchcore.Stats{}, err
	}
	defer fetched.engine.Close()
	matches, stats, err := fetched.engine.FindFiles(ctx, request)
	fetched.countListing(&stats)
	return matches, stats, err
}

// candidates are the files that some queries found.
type candidates struct {
	engine *searchcore.Engine
	// cut says that more files matched than were fetched, and gap why some that match may be unknown.
	cut     bool
	gap     string
	skipped int
}

func (c *candidates) count(stats *searchcore.Stats) {
	stats.Truncated, stats.Partial = stats.Truncated || c.cut, c.gap
	stats.FilesSkipped += c.skipped
	stats.FilesBinary += c.skipped
}

// countListing is count for a search that promises every match.
func (c *candidates) countListing(stats *searchcore.Stats) {
	if c.cut && !stats.Truncated {
		c.gap = cmp.Or(c.gap, "more files match than are fetched from Zoekt at once; narrow the search")
	}
	c.count(stats)
}

// notIndexed starts what Zoekt stores in place of a file that is binary or too large.
const notIndexed = "NOT-INDEXED: "

// fetch runs the queries at once. It fails only if all do.
func (s *Scope) fetch(ctx context.Context, caseMode string, asks ...ask) (*candidates, error) {
	takes, err := s.Filter.Takes()
	if err != nil {
		return nil, err
	}
	restriction, parts := s.restriction(), s.parts()
	results, errs := make([]*found, len(asks)), make([]error, len(asks))
	var requests sync.WaitGroup
	for i, a := range asks {
		a.query = caseMode + " " + restriction + " " + a.query
		requests.Go(func() { results[i], errs[i] = s.Client.search(ctx, a) })
	}
	requests.Wait()
	if len(errs) > 0 && !slices.Contains(errs, nil) {
		return nil, errs[0]
	}
	var c candidates
	s.texts = map[string][]byte{}
	skipped := map[string]bool{}
	for i, result := range results {
		if result == nil {
			c.gap = "a query failed: " + errs[i].Error()
			continue
		}
		c.cut, c.gap = c.cut || result.FileCount > len(result.Files), cmp.Or(c.gap, result.gap())
		for _, f := range result.Files {
			isUnder := func(part string) bool { return strings.HasPrefix(f.FileName+"/", part+"/") }
			switch _, seen := s.texts[f.source()]; {
			case seen, !takes(f.FileName), len(parts) > 0 && !slices.ContainsFunc(parts, isUnder):
			case bytes.HasPrefix(f.Content, []byte(notIndexed)):
				skipped[f.source()] = true
			default:
				s.texts[f.source()] = f.Content
			}
		}
	}
	c.engine, c.skipped = searchcore.OpenDocuments(s.texts), len(skipped)
	return &c, nil
}
