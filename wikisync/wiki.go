// Package wikisync publishes proven learnings and a glossary to a Gitea wiki, and pulls them back.
//
// A sync fetches the wiki's newest commit, plans against it, and pushes every change as one commit.
// It keeps no state: all that it must know is in the pages. So any number of machines and projects
// can share a wiki, and none undoes another's work or a person's edit. It needs no git program.
package wikisync

import (
	"cmp"
	"slices"
	"time"

	"github.com/terraphim/tkg/learnings"
)

// Wiki says where a wiki is. It is safe for concurrent use.
type Wiki struct {
	// URL is the Gitea server's. There is no default.
	URL string
	// Repo is OWNER/NAME.
	Repo string
	// Token needs the scope write:repository to sync. Reading a public wiki needs none.
	Token string
	// Timeout bounds each request. Zero means DefaultTimeout.
	Timeout time.Duration
	// RetryPause is the longest first pause before a retry. Later ones double. Zero means half a second.
	RetryPause time.Duration
}

// Action is what happens to a page or, in a pull, to a stored learning.
type Action string

// The actions. The last three need a person.
const (
	Create   Action = "create"
	Update   Action = "update"
	Withdraw Action = "withdraw"
	// Merge is a pull in which both sides had changed, and both are kept.
	Merge Action = "merge"
	// Behind is a page that is newer than the stored learning. Its text stays.
	Behind Action = "behind"
	// Edited is a page that a person has changed. It stays until that is pulled.
	Edited Action = "edited"
	// Foreign is a page that tkg cannot read as its own, under a name that tkg needs. It stays.
	Foreign Action = "foreign"
	// TooLarge is a learning that would pass learnings.MaxFileSize, or whose page would pass MaxPageSize.
	TooLarge Action = "too-large"
)

// NeedsPerson reports whether a page was left as it is for a reason that no later sync will cure.
func (a Action) NeedsPerson() bool { return a == Edited || a == Foreign || a == TooLarge }

// Change is an action on one page. It has the ID of a learning or the name of a Concept, with its Title, or
// none of these for a page that only lists others.
type Change struct {
	Action  Action `json:"action"`
	Page    string `json:"page"`
	ID      string `json:"id,omitempty"`
	Concept string `json:"concept,omitempty"`
	Title   string `json:"title,omitempty"`
}

// Report is what a sync or a pull did, or would do.
type Report struct {
	// URL is the index page's, or with a glossary the front page's. A Change's page lies beside it.
	URL string `json:"url"`
	// Changes are those of learnings in order of id, then of concepts, and then of the lists.
	Changes   []Change `json:"changes"`
	Unchanged int      `json:"unchanged"`
	// Commit is the one that a sync pushed, if any.
	Commit string `json:"commit,omitempty"`
	// Unreadable are the files of the store that were passed over.
	Unreadable []learnings.Fault `json:"unreadable,omitempty"`
}

// Count returns the number of learnings with that action.
func (r *Report) Count(action Action) (n int) {
	for _, change := range r.Changes {
		if change.Action == action && change.ID != "" {
			n++
		}
	}
	return n
}

// CountConcepts is Count for concepts.
func (r *Report) CountConcepts(action Action) (n int) {
	for _, change := range r.Changes {
		if change.Action == action && change.Concept != "" {
			n++
		}
	}
	return n
}

// NeedsPerson reports whether any of the changes does.
func (r *Report) NeedsPerson() bool {
	return slices.ContainsFunc(r.Changes, func(c Change) bool { return c.Action.NeedsPerson() })
}

func (r *remote) newReport(glossary *Glossary) *Report {
	start := IndexPage
	if glossary != nil {
		start = homePage
	}
	return &Report{URL: r.server.JoinPath(r.owner, r.name, "wiki", start).String(), Changes: []Change{}}
}

// add records an action on a learning, whose page has that name. The empty action is no change.
func (r *Report) add(action Action, l *learnings.Learning, name string) {
	if action == "" {
		r.Unchanged++
		return
	}
	r.Changes = append(r.Changes, Change{Action: action, Page: cmp.Or(name, titledName(l)), ID: l.ID, Title: l.Title})
}
