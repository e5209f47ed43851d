package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"code.gitea.io/sdk/gitea"
	"github.com/rogpeppe/go-internal/testscript"
	"github.com/tidwall/gjson"
	"go.yaml.in/yaml/v3"

	"github.com/terraphim/tkg/internal/testutil/giteatest"
)

// TestWikiScripts gives each script a repository of its own on a real Gitea, as $WIKI, the scheduled job's
// last two steps as install.sh and sync.sh, and these commands:
//
//	page NAME [OLD NEW]  prints the page whose name starts so, or edits it as a person would
//	learning             sets $ID to the id in the JSON that was last printed
//	commits              prints how many the wiki has
//	pulls                prints each pull request's title and branch
func TestWikiScripts(t *testing.T) {
	server := giteatest.Shared(t)
	install, sync := wikiJobScripts(t)
	params := scriptParams(t, "testdata/wiki")
	setUp := params.Setup
	params.Setup = func(env *testscript.Env) error {
		repo := server.NewRepo(t)
		env.Values["repo"] = repo
		env.Setenv("GITEA_URL", server.URL)
		env.Setenv("GITEA_TOKEN", server.Token)
		env.Setenv("WIKI", repo.FullName())
		env.Setenv("REMOTE", strings.Replace(server.URL, "//", "//tkg:"+server.Token+"@", 1)+"/"+repo.FullName()+".git")
		onlyTkg, _, _ := strings.Cut(env.Getenv("PATH"), ":")
		env.Setenv("PATH_WITHOUT_GIT", onlyTkg)
		return errors.Join(
			os.WriteFile(filepath.Join(env.WorkDir, "install.sh"), []byte(install), 0o600),
			os.WriteFile(filepath.Join(env.WorkDir, "sync.sh"), []byte(sync), 0o600),
			setUp(env),
		)
	}
	repoOf := func(ts *testscript.TestScript) *giteatest.Repo { return ts.Value("repo").(*giteatest.Repo) }
	params.Cmds["page"] = func(ts *testscript.TestScript, _ bool, args []string) {
		name := repoOf(ts).NameStarting(args[0])
		text := repoOf(ts).Page(name)
		if len(args) == 3 {
			repoOf(ts).Save(name, strings.Replace(text, args[1], args[2], 1))
		}
		_, err := io.WriteString(ts.Stdout(), text)
		ts.Check(err)
	}
	params.Cmds["learning"] = func(ts *testscript.TestScript, _ bool, _ []string) {
		ts.Setenv("ID", gjson.Get(ts.ReadFile("stdout"), "id").String())
	}
	params.Cmds["commits"] = func(ts *testscript.TestScript, _ bool, _ []string) {
		fmt.Fprintln(ts.Stdout(), repoOf(ts).Commits())
	}
	params.Cmds["pulls"] = func(ts *testscript.TestScript, _ bool, _ []string) {
		pulls, _, err := repoOf(ts).API.ListRepoPullRequests(giteatest.Owner, repoOf(ts).Name, gitea.ListPullRequestsOptions{})
		ts.Check(err)
		out := ts.Stdout()
		for _, pull := range pulls {
			fmt.Fprintln(out, pull.Title, pull.Head.Ref)
		}
	}
	testscript.Run(t, params)
}

func wikiJobScripts(t *testing.T) (install, sync string) {
	var workflow struct {
		Jobs struct {
			Sync struct{ Steps []struct{ Run string } }
		}
	}
	text, err := os.ReadFile("../../.github/workflows/wiki-sync.yml")
	if err := errors.Join(err, yaml.Unmarshal(text, &workflow)); err != nil {
		t.Fatal(err)
	}
	const asRunnersDo = "set -eo pipefail\n"
	steps := workflow.Jobs.Sync.Steps
	return asRunnersDo + steps[len(steps)-2].Run, asRunnersDo + steps[len(steps)-1].Run
}
