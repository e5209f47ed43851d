// Package wikisync publishes proven learnings to a Gitea wiki, and pulls them back.
//
// A sync fetches the wiki's newest commit, plans against it, and pushes every change as one commit.
// It keeps no state: all that it must know is in the pages. So any number of machines and projects
// can share a wiki, and none undoes another's work or a person's edit. It needs no git program.
package wikisync

import (
	"slices"
	"strings"
	"time"

	"github.com/terraphim/tkg/internal/sys/parallel"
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

// Change is an action on one page. ID and Title are empty for the index.
type Change struct {
	Action Action `json:"action"`
	Page   string `json:"page"`
	ID     string `json:"id,omitempty"`
	Title  string `json:"title,omitempty"`
}

// Report is what a sync or a pull did, or would do.
type Report struct {
	// URL is the index page's. A Change's page lies beside it.
	URL string `json:"url"`
	// Changes are in order of page name, and then the index.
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

// NeedsPerson reports whether any of the changes does.
func (r *Report) NeedsPerson() bool {
	return slices.ContainsFunc(r.Changes, func(c Change) bool { return c.Action.NeedsPerson() })
}

func (r *remote) newReport() *Report {
	return &Report{URL: r.server.JoinPath(r.owner, r.name, "wiki", IndexPage).String(), Changes: []Change{}}
}

// add records an action on a learning. The empty action is no change.
func (r *Report) add(action Action, l *learnings.Learning) {
	if action == "" {
		r.Unchanged++
		return
	}
	r.Changes = append(r.Changes, Change{Action: action, Page: PageName(l.ID), ID: l.ID, Title: l.Title})
}

// A slot is all that is known under one page name. Any field may be empty.
type slot struct {
	file      string
	local     *learnings.Learning
	taken     bool   // the wiki has a file of this name
	page      *page  // that file, if it is tkg's
	other     string // its text, if not
	tombstone *learnings.Learning
}

// slots pairs the wiki's pages and tombstones with the public forms of the local learnings, in order of name.
func (r *remote) slots(s *snapshot, local []*learnings.Learning) []*slot {
	byFile := map[string]*slot{}
	var slots []*slot
	slotFor := func(file string) *slot {
		if byFile[file] == nil {
			byFile[file] = &slot{file: file}
			slots = append(slots, byFile[file])
		}
		return byFile[file]
	}
	for _, entries := range []folder{s.top, s.tombstones} {
		for name := range entries {
			if strings.HasPrefix(name, pagePrefix) && strings.HasSuffix(name, pageExtension) {
				slotFor(name)
			}
		}
	}
	for _, l := range local {
		if file := PageName(l.ID) + pageExtension; byFile[file] != nil || l.Published() {
			if at := slotFor(file); at.local == nil {
				at.local = l
			} else {
				at.local = learnings.Merge(at.local, l)
			}
		}
	}
	slices.SortFunc(slots, func(a, b *slot) int { return strings.Compare(a.file, b.file) })
	secrets := r.secrets()
	parallel.Each(len(slots), func(_, i int) { slots[i].load(s, secrets) })
	return slots
}

func (at *slot) load(s *snapshot, secrets []string) {
	belongs := func(l *learnings.Learning) bool { return PageName(l.ID)+pageExtension == at.file }
	if at.local != nil {
		at.local = at.local.Public().Redacted(secrets...)
	}
	if entry, ok := s.top[at.file]; ok {
		text := s.read(entry)
		at.taken, at.page = true, parsePage(text)
		if at.page == nil || !belongs(at.page.learning) {
			at.page, at.other = nil, text
		}
	}
	if entry, ok := s.tombstones[at.file]; ok {
		if l, err := learnings.Parse([]byte(s.read(entry))); err == nil && belongs(l) {
			at.tombstone = l
		}
	}
}
