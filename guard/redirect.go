package guard

import (
	"path/filepath"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/terraphim/tkg/internal/text/shell"
)

// redirection is a file that takes a statement's output.
type redirection struct {
	path    string
	appends bool
}

// redirect judges each file that is written to as the command `> FILE` or `>> FILE`, sets the
// scope's input, and returns where the output goes.
func (w *walker) redirect(redirects []*syntax.Redirect, sc *scope, st *state) (saved []redirection) {
	for _, r := range redirects {
		var stdin string
		w.variants(*sc, st, func(e *expander) outcome {
			target := e.text(r.Word, shell.Bare)
			switch r.Op {
			case syntax.Hdoc, syntax.DashHdoc:
				stdin = concat(stdin, e.hereDocument(r))
			case syntax.WordHdoc:
				stdin = concat(stdin, target+"\n")
			case syntax.RdrIn:
				stdin = concat(stdin, w.content(target, e.lookUp("PWD")))
			case syntax.DplIn:
			default:
				if target == "/dev/null" || r.Op == syntax.DplOut && strings.Trim(target, "0123456789-") == "" {
					break
				}
				operator, appends := ">", r.Op == syntax.AppOut || r.Op == syntax.AppAll
				if appends {
					operator = ">>"
				}
				w.consult([]string{operator, "--", target}, e.site())
				if r.N == nil || r.N.Value == "1" {
					saved = append(saved, redirection{absolute(e.lookUp("PWD"), target), appends})
				}
			}
			return outcome{}
		})
		if r.Op == syntax.Hdoc || r.Op == syntax.DashHdoc || r.Op == syntax.WordHdoc || r.Op == syntax.RdrIn {
			sc.stdin = stdin
		}
	}
	for _, to := range saved {
		if !to.appends {
			sc.stdout = to.path
		}
	}
	sc.captured = sc.captured || len(saved) > 0
	return saved
}

func (e *expander) hereDocument(r *syntax.Redirect) string {
	if r.Hdoc != nil && shell.IsVerbatim(e.sc.source, r) {
		return r.Hdoc.Lit()
	}
	return e.text(r.Hdoc, shell.HereDocument)
}

// save remembers what a file will hold, in case the same command line goes on to run it.
func (w *walker) save(to redirection, content string) {
	path := filepath.Clean(to.path)
	if to.appends {
		content = concat(w.written[path], content)
	}
	w.written[path] = content
}

// content returns what a file holds if the command line itself fills it, and else nothing.
func (w *walker) content(path, dir string) string {
	if content, ok := strings.CutPrefix(path, pipeFile); ok {
		return content
	}
	// A file that some program generates is like any other script on disk.
	if content := w.written[filepath.Clean(absolute(dir, path))]; content != unknown {
		return content
	}
	return ""
}
