package main

import (
	"errors"
	"os"
	"path/filepath"

	"github.com/urfave/cli/v2"

	"github.com/terraphim/tkg/internal/serve/resident"
	"github.com/terraphim/tkg/kgbuild"
	"github.com/terraphim/tkg/searchcore"
	"github.com/terraphim/tkg/thesaurus"
)

// scopeFlags choose the files and the graph, for search and eval.
func scopeFlags() []cli.Flag {
	return []cli.Flag{
		&cli.StringSliceFlag{Name: "paths", KeepSpace: true, Usage: "search `PATH`, as an argument would", DefaultText: "."},
		&cli.StringFlag{Name: "haystack", Aliases: []string{"H"}, Value: "all", Usage: "search `KIND` of file: all, code or docs"},
		&cli.StringSliceFlag{Name: "glob", Aliases: []string{"g"}, KeepSpace: true, Usage: "search files that match `GLOB`; a leading ! excludes"},
		&cli.StringSliceFlag{Name: "type", Aliases: []string{"t"}, Usage: "search files in `LANG`, such as rust or py"},
		&cli.StringFlag{Name: "thesaurus", Usage: "take the graph from a thesaurus `FILE`", TakesFile: true},
		&cli.StringFlag{Name: "role", Usage: "use the graph of the role `NAME`"},
		&cli.StringFlag{Name: "role-config", Usage: "read the role from `FILE`", TakesFile: true},
	}
}

func filterOf(c *cli.Context) (searchcore.Filter, error) {
	filter := searchcore.Filter{Haystack: searchcore.Haystack(c.String("haystack")), Globs: c.StringSlice("glob"), Types: c.StringSlice("type")}
	return filter, filter.Check()
}

// scopeOf returns the local files that a command was asked to search.
func scopeOf(c *cli.Context, paths []string) (*resident.Scope, error) {
	s := &resident.Scope{Graph: graphSelection(c), Resident: askWatcher, Progress: indexProgress}
	var err error
	if s.Filter, err = filterOf(c); err == nil {
		s.Filter.Dir, err = realWorkingDir()
	}
	if err == nil {
		s.Trees, err = searchcore.Locate(s.Filter.Dir, append(c.StringSlice("paths"), paths...)...)
	}
	return s, err
}

func realWorkingDir() (string, error) {
	dir, err := os.Getwd()
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(dir)
}

func askWatcher(root string, job resident.Job) (*resident.Outcome, error) {
	outcome, err := resident.Ask(root, job)
	if errors.Is(err, resident.ErrOtherBuild) {
		remark("not using `tkg watch`, which is another build of tkg; restart it")
	}
	return outcome, err
}

func graphSelection(c *cli.Context) kgbuild.Selection {
	return kgbuild.Selection{Role: c.String("role"), RoleConfig: c.String("role-config"), Thesaurus: c.String("thesaurus")}
}

// searchGraph returns nil if there is no graph.
func searchGraph(c *cli.Context) (*thesaurus.Thesaurus, error) {
	vocabulary, err := kgbuild.Vocabulary(graphSelection(c))
	if errors.Is(err, kgbuild.ErrNoGraph) {
		remarkOnNoGraph(c, err.Error())
		return nil, nil
	}
	return vocabulary, err
}

func remarkOnNoGraph(c *cli.Context, why string) {
	if c.String("role") != "" {
		remark("searching without a graph: %s", why)
	}
}
