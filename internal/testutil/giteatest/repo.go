package giteatest

import (
	"encoding/base64"
	"fmt"
	"net/url"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"code.gitea.io/sdk/gitea"
)

var serial atomic.Int64

func uniqueName(kind string) string { return fmt.Sprint(kind, serial.Add(1)) }

// Repo is a public repository, seen and changed as a person would: not through tkg.
type Repo struct {
	Server *Server
	Name   string
	API    *gitea.Client
	t      testing.TB
}

// NewRepo creates a repository whose wiki has no page yet.
func (s *Server) NewRepo(t testing.TB) *Repo {
	t.Helper()
	api, err := gitea.NewClient(s.URL, gitea.SetToken(s.Token), gitea.SetGiteaVersion(""))
	check(t, err)
	created, _, err := api.CreateRepo(gitea.CreateRepoOption{Name: uniqueName("kb")})
	check(t, err)
	return &Repo{Server: s, Name: created.Name, API: api, t: t}
}

// FullName is OWNER/NAME.
func (r *Repo) FullName() string { return Owner + "/" + r.Name }

// PageURL is where a browser finds a page.
func (r *Repo) PageURL(name string) string {
	return r.Server.URL + "/" + r.FullName() + "/wiki/" + name
}

// Configure changes the repository's settings.
func (r *Repo) Configure(settings gitea.EditRepoOption) {
	r.t.Helper()
	_, _, err := r.API.EditRepo(Owner, r.Name, settings)
	check(r.t, err)
}

// Page returns a page's text as the API serves it, or "" if there is no such page.
func (r *Repo) Page(name string) string {
	r.t.Helper()
	page, response, err := r.API.GetWikiPage(Owner, r.Name, unescaped(name))
	if response != nil && response.StatusCode == 404 {
		return ""
	}
	check(r.t, err)
	text, err := base64.StdEncoding.DecodeString(page.ContentBase64)
	check(r.t, err)
	return string(text)
}

// NameStarting returns the name of the first page that starts with prefix, or else prefix.
func (r *Repo) NameStarting(prefix string) string {
	for file := range strings.Lines(r.Git("ls-tree", "--name-only", "HEAD")) {
		if name := strings.ReplaceAll(strings.TrimSuffix(file, ".md\n"), " ", "+"); strings.HasPrefix(name, prefix) {
			return name
		}
	}
	return prefix
}

// unescaped is a name as the SDK wants it, since that escapes it again.
func unescaped(name string) string {
	plain, _ := url.PathUnescape(name)
	return plain
}

func pageOptions(name, text string) gitea.CreateWikiPageOptions {
	title, keepsDashes := strings.CutSuffix(name, ".-")
	if !keepsDashes {
		title = strings.ReplaceAll(title, "-", " ")
	}
	title, _ = url.QueryUnescape(title)
	return gitea.CreateWikiPageOptions{Title: title, ContentBase64: base64.StdEncoding.EncodeToString([]byte(text))}
}

// Create adds a page with one API call.
func (r *Repo) Create(name, text string) {
	r.t.Helper()
	_, _, err := r.API.CreateWikiPage(Owner, r.Name, pageOptions(name, text))
	check(r.t, err)
}

// Save writes a page, whether or not it exists.
func (r *Repo) Save(name, text string) {
	r.t.Helper()
	_, _, err := r.API.EditWikiPage(Owner, r.Name, unescaped(name), pageOptions(name, text))
	check(r.t, err)
}

// Git runs git on the server's own copy of the wiki, and returns its output, or "" if it fails.
func (r *Repo) Git(args ...string) string {
	dir := filepath.Join(r.Server.dir, "data", "gitea-repositories", Owner, r.Name+".wiki.git")
	out, _ := exec.Command("git", append([]string{"--git-dir", dir}, args...)...).Output()
	return string(out)
}

// Commits counts the commits that the wiki shows.
func (r *Repo) Commits() int { return strings.Count(r.Git("rev-list", "HEAD"), "\n") }
