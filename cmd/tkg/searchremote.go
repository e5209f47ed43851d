package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"

	"github.com/urfave/cli/v2"

	"github.com/terraphim/tkg/internal/app"
	"github.com/terraphim/tkg/internal/remote/answer"
	"github.com/terraphim/tkg/internal/remote/zoekt"
	"github.com/terraphim/tkg/internal/text/words"
	"github.com/terraphim/tkg/searchcore"
)

// remoteFlags are those of search that use the network.
func remoteFlags() []cli.Flag {
	return []cli.Flag{
		switchFlag("send the best passages, redacted, to a language model, and print its answer", "answer"),
		switchFlag("as --answer, even when the search found too little", "force-rlm"),
		textFlag("llm-url", "ask the OpenAI-compatible API at `URL`, with the key in $TKG_LLM_API_KEY"),
		textFlag("llm-model", "ask the model `NAME`"),
		textFlag("zoekt", "search the repositories of the zoekt-webserver at `URL`"),
		&cli.StringSliceFlag{Name: "repo", KeepSpace: true, Usage: "with --zoekt, search only the repository `NAME`"},
	}
}

func wantsAnswer(c *cli.Context) bool { return c.Bool("answer") || c.Bool("force-rlm") }

func checkRemoteFlags(c *cli.Context, ranked bool) error {
	switch {
	case wantsAnswer(c) && c.Bool("search-only"):
		return errors.New("--search-only cannot be combined with --answer or --force-rlm")
	case wantsAnswer(c) && (!ranked || c.Bool("files-with-matches")):
		return errors.New("an answer needs a ranked search; leave out -F, -e, -l and --files")
	case c.IsSet("repo") && !c.IsSet("zoekt"):
		return errors.New("--repo needs --zoekt; name a local repository by its path")
	}
	return nil
}

func searcherOf(c *cli.Context, w *app.Workspace, paths []string) (app.Searcher, error) {
	if !c.IsSet("zoekt") {
		return scopeOf(c, w, paths)
	}
	client, err := zoekt.NewClient(c.String("zoekt"), os.Getenv("TKG_ZOEKT_TOKEN"))
	scope := &zoekt.Scope{Client: client, Repos: c.StringSlice("repo"), Filter: filterOf(c), Graph: graphSelection(c)}
	scope.Filter.Paths = append(c.StringSlice("paths"), paths...)
	return scope, cmp.Or(scope.Filter.Check(), err)
}

// addAnswer asks a model if the flags, the user's settings and the result allow.
func addAnswer(c *cli.Context, result *searchcore.Result, query string, scope app.Searcher) error {
	choice := answer.Choice{URL: c.String("llm-url"), Model: c.String("llm-model"), RoleConfig: c.String("role-config")}
	if choice.RoleConfig != "" && !answer.IsUsersOwn(choice.RoleConfig) {
		remark("not using any model settings in %s: a repository's files never choose where its text is sent",
			words.QuoteIfNeeded(choice.RoleConfig))
	}
	endpoint, err := answer.FindEndpoint(choice)
	switch {
	case errors.Is(err, answer.ErrNoEndpoint):
		remark("no answer: %v", err)
		return nil
	case err != nil:
		return err
	case result.Confidence == 0 && !c.Bool("force-rlm"):
		remark("no model was asked, since %s; --force-rlm asks anyway", result.SufficiencyExplanation)
		return nil
	}
	return endpoint.Add(c.Context, result, query, scope.Read)
}

// answer prints a model's answer, its citations and how they fared.
func (p *searchPrinter) answer(result *searchcore.Result) error {
	if len(result.Chunks) > 0 {
		p.write("\n")
	}
	heading := fmt.Sprintf("answer (confidence %.2f; %s)", result.Answer.Confidence, result.SufficiencyExplanation)
	p.write(p.styled(faintStyle, heading), "\n", words.Printable(result.Answer.Answer), "\n")
	for _, citation := range result.Answer.Citations {
		p.write("  ", p.place(citation.Source, citation.Line), "  ", words.Printable(citation.Excerpt), "\n")
	}
	return p.Flush()
}
