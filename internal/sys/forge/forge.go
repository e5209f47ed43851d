// Package forge says where a project's files can be read on the web, going by its git remote.
package forge

import (
	"cmp"
	"errors"
	"net/url"
	"strings"

	"github.com/terraphim/tkg/internal/sys/worktree"
)

// Source is an address that ends in a slash, and that a file's path from the project's root completes.
// It is empty if none is known.
type Source string

// Parse checks an address that a user gave.
func Parse(address string) (Source, error) {
	u, err := url.Parse(address)
	if err != nil || !isWeb(u) || u.User != nil || u.RawQuery != "" || u.Fragment != "" {
		return "", errors.New("give the http or https address of the project's folder, with no password or query")
	}
	return Source(strings.TrimSuffix(u.String(), "/") + "/"), nil
}

func isWeb(u *url.URL) bool { return (u.Scheme == "http" || u.Scheme == "https") && u.Host != "" }

// Find returns the source of the project at the absolute path root. gitea, which may be empty, is the
// address of a server that is known to be a Gitea.
func Find(root, gitea string) Source {
	top, prefix, err := worktree.Prefix(root)
	if err != nil {
		return ""
	}
	git := func(args ...string) string {
		out, err := worktree.Git(top, nil, args...)
		if err != nil {
			return ""
		}
		return strings.TrimSpace(string(out))
	}
	// A branch that has not been pushed has no address, so the remote's main branch stands in.
	tracked := cmp.Or(git("rev-parse", "--abbrev-ref", "@{upstream}"), git("rev-parse", "--abbrev-ref", "origin/HEAD"))
	remote, branch, _ := strings.Cut(tracked, "/")
	if branch == "" {
		remote, branch = "origin", git("branch", "--show-current")
	}
	at := revision{"branch", branch}
	if branch == "" {
		at = revision{"commit", git("rev-parse", "--verify", "--quiet", "HEAD")}
	}
	return sourceOf(git("remote", "get-url", "--", remote), gitea, at, prefix)
}

type revision struct{ kind, name string }

func sourceOf(remote, gitea string, at revision, folder string) Source {
	u := webAddress(remote)
	if u == nil || at.name == "" {
		return ""
	}
	server, err := url.Parse(gitea)
	onServer := err == nil && server.Hostname() == u.Hostname()
	if onServer && !strings.HasPrefix(remote, "http") { // ssh knows neither the web's port nor its sub-path
		u.Scheme, u.Host, u.Path = server.Scheme, server.Host, strings.TrimSuffix(server.Path, "/")+u.Path
	}
	var view string
	switch host := u.Hostname(); {
	case onServer, host == "codeberg.org", strings.Contains(host, "gitea"), strings.Contains(host, "forgejo"):
		view = "/src/" + at.kind + "/"
	case strings.Contains(host, "github"):
		view = "/blob/"
	case strings.Contains(host, "gitlab"):
		view = "/-/blob/"
	default:
		return ""
	}
	u.Path += view + at.name + "/" + folder
	return Source(u.String())
}

// webAddress returns a remote's repository as a browser would reach it, without any password, or nil.
func webAddress(remote string) *url.URL {
	if host, path, isShort := strings.Cut(remote, ":"); isShort && !strings.HasPrefix(path, "//") {
		remote = "ssh://" + host + "/" + strings.TrimPrefix(path, "/")
	}
	u, err := url.Parse(remote)
	if err != nil || u.Host == "" {
		return nil
	}
	web := &url.URL{Scheme: u.Scheme, Host: u.Host, Path: strings.TrimSuffix(strings.TrimSuffix(u.Path, "/"), ".git")}
	if !isWeb(u) {
		web.Scheme, web.Host = "https", u.Hostname()
	}
	return web
}
