package wikisync

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/terraphim/tkg/internal/sys/parallel"
	"github.com/terraphim/tkg/learnings"
)

// A slot is all that is known of one learning. Any field but id may be empty.
type slot struct {
	id    string
	local *learnings.Learning
	// name is that of the wiki's page for it, which is page if tkg can read it and otherwise has the text other.
	name  string
	page  *page
	other string
	// former holds the text under each other name that the page has had.
	former    map[string]string
	tombstone *learnings.Learning
}

// A wikiFile is a page with a name such as tkg gives to learnings.
type wikiFile struct {
	name, text string
	// id is that of the learning whose page this is, or was. It is empty if the page does not say.
	id   string
	page *page
}

// slots pairs the wiki's pages and tombstones with the public forms of the local learnings, in order of id.
func (r *remote) slots(s *snapshot, local []*learnings.Learning) []*slot {
	byID := map[string]*slot{}
	slotFor := func(id string) *slot {
		if byID[id] == nil {
			byID[id] = &slot{id: id, former: map[string]string{}}
		}
		return byID[id]
	}
	unread := map[string]wikiFile{}
	for _, file := range s.learningFiles() {
		if file.id == "" {
			unread[cmp.Or(tagIn(file.name), file.name)] = file
		} else {
			slotFor(file.id).add(file)
		}
	}
	for name, entry := range s.tombstones {
		if l, err := learnings.Parse([]byte(s.read(entry))); err == nil && fileOf(PageName(l.ID)) == name {
			slotFor(l.ID).tombstone = l
		}
	}
	for _, l := range local {
		file := cmp.Or(unread[tagOf(l.ID)], unread[PageName(l.ID)])
		if byID[l.ID] == nil && !l.Published() && file.name == "" {
			continue
		}
		at := slotFor(l.ID)
		// Under a former name, a person may write what they like.
		if at.page == nil {
			at.name, at.other = file.name, file.text
		}
		if at.local != nil {
			l = learnings.Merge(at.local, l)
		}
		at.local = l
	}

	slots := slices.SortedFunc(maps.Values(byID), func(a, b *slot) int { return strings.Compare(a.id, b.id) })
	secrets := r.secrets()
	parallel.Each(len(slots), func(_, i int) {
		if at := slots[i]; at.local != nil {
			at.local = at.local.Public().Redacted(secrets...)
		}
	})
	return slots
}

// learningFiles reads them, in order of name.
func (s *snapshot) learningFiles() []wikiFile {
	var files []wikiFile
	for file := range s.top {
		name := nameOfFile(file)
		if fileOf(name) == file && (strings.HasPrefix(name, pagePrefix) || tagIn(name) != "") {
			files = append(files, wikiFile{name: name})
		}
	}
	slices.SortFunc(files, func(a, b wikiFile) int { return strings.Compare(a.name, b.name) })
	parallel.Each(len(files), func(_, i int) { files[i].read(s) })
	return files
}

func (f *wikiFile) read(s *snapshot) {
	f.text, _ = s.page(f.name)
	var id string
	p := parsePage(f.text)
	if p != nil {
		id, p.name = p.learning.ID, f.name
	} else if _, record, intact := unseal(f.text, movedMark); intact {
		id = unescaper().Replace(strings.TrimSpace(record))
	}
	// A copy that a person made under some other name is theirs.
	if id != "" && (f.name == PageName(id) || tagIn(f.name) == tagOf(id)) {
		f.id, f.page = id, p
	}
}

// add takes in a file. Of two pages for one learning, as an older tkg may leave, one that a person edited
// leads, or else the newer. The other is then a former name, unless it too holds an edit.
func (at *slot) add(file wikiFile) {
	next := file.page
	if next == nil {
		at.former[file.name] = file.text
		return
	}
	if at.page == nil || next.leads(at.page) {
		at.page, next = next, at.page
		at.name = at.page.name
	}
	if next != nil && !next.isEdited() {
		at.former[next.name] = ""
	}
}

func (p *page) leads(other *page) bool {
	return !other.isEdited() && (p.isEdited() || p.learning.UpdatedAt.After(other.learning.UpdatedAt))
}

// isForeign reports whether the learning's name is taken by a page that tkg cannot read.
func (at *slot) isForeign() bool { return at.name != "" && at.page == nil }

// nameFor returns the name of the page that will show l. It changes only with the title, so that a person can
// rename a page by hand, as long as they keep its tag.
func (at *slot) nameFor(l *learnings.Learning) string {
	if at.page != nil && tagIn(at.name) != "" && at.page.learning.Title == l.Title {
		return at.name
	}
	return titledName(l)
}

// write adds a sync's outcome to the draft, and points the page's former names to its present one.
func (at *slot) write(o outcome, d draft) {
	former := maps.Clone(at.former)
	if at.page != nil {
		former[at.name] = ""
	}
	switch {
	case o.action == Withdraw:
		for name := range former {
			d.top[fileOf(name)] = ""
		}
	case o.page != nil && at.local != nil:
		delete(former, o.page.name)
		for name, text := range former {
			if moved := movedPage(o.page); tidy(text) != tidy(moved) {
				d.top[fileOf(name)] = moved
			}
		}
	}
	if o.newPage != "" {
		d.top[fileOf(o.page.name)] = o.newPage
	}
	if o.newTombstone != "" || o.newPage != "" && at.tombstone != nil {
		d.tombstones[fileOf(PageName(at.id))] = o.newTombstone
	}
}
