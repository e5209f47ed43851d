package wikisync

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"code.gitea.io/sdk/gitea"
)

// gitUser goes with the token in git's basic authentication. Gitea takes any name.
const gitUser = "tkg"

// A remote is a repository that has a wiki. Its API is in this file and its git side in git.go.
type remote struct {
	*client
	api         *gitea.Client
	owner, name string
	repo        *gitea.Repository
}

// connect checks that the repository exists and has a wiki.
func connect(ctx context.Context, w Wiki) (*remote, error) {
	c, err := newClient(w)
	if err != nil {
		return nil, err
	}
	r := &remote{client: c}
	r.owner, r.name, _ = strings.Cut(strings.TrimSuffix(strings.TrimSpace(w.Repo), ".git"), "/")
	if !isRepoName(r.owner) || !isRepoName(r.name) {
		return nil, errors.New("the repository must be given as OWNER/NAME")
	}
	r.api, err = gitea.NewClient(c.server.String(), gitea.SetHTTPClient(c.http), gitea.SetToken(c.token),
		gitea.SetContext(ctx), gitea.SetGiteaVersion(""))
	if err != nil {
		return nil, err
	}
	if err := c.retry.Do(ctx, r.lookUp); err != nil {
		return nil, err
	}
	switch {
	case !r.repo.HasWiki || r.repo.ExternalWiki != nil:
		return nil, fmt.Errorf("%w in %s; turn on the built-in wiki in the repository's settings", ErrWikiOff, r)
	case r.repo.ObjectFormatName == "sha256":
		return nil, fmt.Errorf("%s is a SHA-256 repository, which go-git cannot read; use the wiki of a SHA-1 one", r)
	}
	return r, nil
}

func isRepoName(name string) bool {
	const allowed = "abcdefghijklmnopqrstuvwxyz0123456789-_."
	return strings.Trim(name, ".") != "" && strings.Trim(strings.ToLower(name), allowed) == ""
}

func (r *remote) String() string { return r.owner + "/" + r.name }

func (r *remote) lookUp() (err error) {
	r.repo, _, err = r.api.GetRepo(r.owner, r.name)
	_, notJSON := errors.AsType[*json.SyntaxError](err)
	switch notFound := r.status() == http.StatusNotFound; {
	case notFound && r.hasNoAPI():
		return r.notGitea()
	case notFound:
		return fmt.Errorf("%w: %s at %s, or it is private and the token may not see it", ErrNoRepository, r, r.server)
	case err != nil && !notJSON:
		return r.explain(err)
	case notJSON || r.repo.Owner == nil || !isRepoName(r.repo.Owner.UserName) || !isRepoName(r.repo.Name):
		return r.notGitea()
	}
	r.owner, r.name = r.repo.Owner.UserName, r.repo.Name // it may have been renamed
	return nil
}

// hasNoAPI tells a wrong URL from a missing repository, since both give 404.
func (r *remote) hasNoAPI() bool {
	_, _, err := r.api.ServerVersion()
	return err != nil && r.status() == http.StatusNotFound
}

func (r *remote) notGitea() error {
	return fmt.Errorf("%s does not answer as Gitea does; give the URL of its home page, with no repository or /api/v1",
		r.server)
}

// checkWritable asks whether the token may write to the wiki. The repository's record gives only
// the user's rights to the code, and says nothing of the token's scopes. So it offers a page with
// no title, which Gitea turns down with 400 only after checking both.
func (r *remote) checkWritable() error {
	switch {
	case r.token == "":
		return errors.New("publishing needs a token with the scope write:repository")
	case r.repo.Archived:
		return fmt.Errorf("%w, so the wiki of %s is read-only", ErrArchived, r)
	case r.repo.Mirror:
		return fmt.Errorf("%w: %s is a mirror, so its wiki is read-only", ErrNoRights, r)
	}
	return r.createPage(gitea.CreateWikiPageOptions{})
}

// createPage takes 400 as success: the server would have written, had the title been free and valid.
func (r *remote) createPage(page gitea.CreateWikiPageOptions) error {
	_, _, err := r.api.CreateWikiPage(r.owner, r.name, page)
	if err == nil || r.status() == http.StatusBadRequest {
		return nil
	}
	err = r.explain(err)
	if errors.Is(err, ErrNoRights) {
		return fmt.Errorf("the token's user cannot write to the wiki of %s: %w", r, err)
	}
	return err
}

// hasNoPage reports whether the wiki is yet to be created, which its first page does.
func (r *remote) hasNoPage() bool {
	first := gitea.ListWikiPagesOptions{ListOptions: gitea.ListOptions{Page: 1, PageSize: 2}}
	_, _, err := r.api.ListWikiPages(r.owner, r.name, first)
	return err != nil && r.status() == http.StatusNotFound
}

// createWiki writes an empty front page, since git cannot reach a wiki that has no page. Another
// publisher may just have done so.
func (r *remote) createWiki() error {
	return r.createPage(gitea.CreateWikiPageOptions{
		Title:         homePage,
		ContentBase64: base64.StdEncoding.EncodeToString([]byte(contents{}.home())),
		Message:       "Start the wiki",
	})
}
