package main

import (
	"context"
	"errors"

	"github.com/urfave/cli/v2"

	"github.com/terraphim/tkg/internal/app"
	"github.com/terraphim/tkg/internal/app/resident"
	"github.com/terraphim/tkg/internal/serve/watch"
	"github.com/terraphim/tkg/kgbuild"
	"github.com/terraphim/tkg/searchcore"
)

// scopeFlags choose the files and the graph, for search and eval.
func scopeFlags() []cli.Flag {
	return []cli.Flag{
		&cli.StringSliceFlag{Name: "paths", KeepSpace: true,
			Usage: "search `PATH`, as an argument would", DefaultText: "."},
		&cli.StringFlag{Name: "haystack", Aliases: []string{"H"}, Value: "all",
			Usage: "search `KIND` of file: all, code or docs"},
		&cli.StringSliceFlag{Name: "glob", Aliases: []string{"g"}, KeepSpace: true,
			Usage: "search files that match `GLOB`; a leading ! excludes"},
		&cli.StringSliceFlag{Name: "type", Aliases: []string{"t"}, Usage: "search files in `LANG`, such as rust or py"},
		fileFlag("thesaurus", "take the graph from a thesaurus `FILE`"),
		graphRoleFlag(),
		fileFlag("role-config", "read the role from `FILE`"),
	}
}

func filterOf(c *cli.Context) searchcore.Filter {
	haystack := searchcore.Haystack(c.String("haystack"))
	return searchcore.Filter{Haystack: haystack, Globs: c.StringSlice("glob"), Types: c.StringSlice("type")}
}

// scopeOf returns the local files that a command was asked to search.
func scopeOf(c *cli.Context, w *app.Workspace, paths []string) (*app.Scope, error) {
	scope, err := w.Scope(filterOf(c), append(c.StringSlice("paths"), paths...)...)
	if err == nil {
		scope.Graph, scope.Resident, scope.Progress = graphSelection(c), askWatcher, indexProgress
		scope.Mining = miningProgress
	}
	return scope, err
}

func askWatcher(ctx context.Context, root string, job resident.Job) (*resident.Outcome, error) {
	outcome, err := watch.Ask(ctx, root, job)
	if errors.Is(err, watch.ErrOtherBuild) {
		remark("not using `tkg watch`, which is another build of tkg; restart it")
	}
	return outcome, err
}

func graphSelection(c *cli.Context) kgbuild.Selection {
	return kgbuild.Selection{
		Role: c.String("role"), RoleConfig: c.String("role-config"), Thesaurus: c.String("thesaurus"),
	}
}

func remarkOnNoGraph(c *cli.Context, why string) {
	if why != "" && c.String("role") != "" {
		remark("searching without a graph: %s", why)
	}
}
