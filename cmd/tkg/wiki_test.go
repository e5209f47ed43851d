package main

import (
	"io"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/tidwall/gjson"

	"github.com/terraphim/tkg/internal/testutil/giteatest"
)

// TestWikiScripts gives each script a wiki of its own on a real Gitea, as $WIKI, and two commands:
// `page NAME [OLD NEW]` prints a page, or edits it as a person would, and `learning` sets $ID to the
// id in the JSON that was last printed.
func TestWikiScripts(t *testing.T) {
	server := giteatest.Shared(t)
	params := scriptParams(t, "testdata/wiki")
	setUp := params.Setup
	params.Setup = func(env *testscript.Env) error {
		repo := server.NewRepo(t)
		env.Values["repo"] = repo
		env.Setenv("GITEA_URL", server.URL)
		env.Setenv("GITEA_TOKEN", server.Token)
		env.Setenv("WIKI", repo.FullName())
		onlyTkg, _, _ := strings.Cut(env.Getenv("PATH"), ":")
		env.Setenv("PATH_WITHOUT_GIT", onlyTkg)
		return setUp(env)
	}
	params.Cmds["page"] = func(ts *testscript.TestScript, _ bool, args []string) {
		repo := ts.Value("repo").(*giteatest.Repo)
		text := repo.Page(args[0])
		if len(args) == 3 {
			repo.Save(args[0], strings.Replace(text, args[1], args[2], 1))
		}
		_, err := io.WriteString(ts.Stdout(), text)
		ts.Check(err)
	}
	params.Cmds["learning"] = func(ts *testscript.TestScript, _ bool, _ []string) {
		ts.Setenv("ID", gjson.Get(ts.ReadFile("stdout"), "id").String())
	}
	testscript.Run(t, params)
}
