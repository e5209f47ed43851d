package wikisync

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/terraphim/tkg/learnings"
)

func fullLearning(t testing.TB) *learnings.Learning {
	data, err := os.ReadFile("testdata/learning.md")
	check(t, err)
	return must(learnings.Parse(data))
}

func TestPublishThenPullLosesNoField(t *testing.T) {
	w, repo := newWiki(t)
	sent := fullLearning(t)
	author, laptop := newMachine(t, sent), newMachine(t)
	laptop.pull(w)
	author.sync(w, "create full")
	author.pull(w)

	w.Token = "" // the wiki is public
	status := must(w.Status(t.Context(), nil, nil))
	wantChanges(t, status.Sync)
	wantChanges(t, status.Pull, "create full")
	laptop.pull(w, "create full")
	laptop.pull(w)
	got := laptop.get("full")
	got.WikiBase = ""
	wantEqual(t, "file", string(must(got.Marshal())), string(must(sent.Marshal())))

	w.Token = repo.Server.Token
	laptop.sync(w)
	wantEqual(t, "commits", repo.Commits(), 2)
}

func TestAnEditedPageStaysUntilItIsPulled(t *testing.T) {
	w, repo := newWiki(t)
	ci, laptop := newMachine(t, proven("a"), proven("b")), newMachine(t)
	ci.sync(w, "create a", "create b")

	// A browser saves with CRLF, which alone is no edit.
	withCRLF := func(text string) string { return strings.ReplaceAll(text, "\n", "\r\n") }
	edited := withCRLF(strings.Replace(repo.Page(nameFor("a")), "make all\n```\n", "make -j all\n```\n\nNeeds GNU make.\n", 1))
	repo.Save(nameFor("a"), edited)
	repo.Save(nameFor("b"), withCRLF(repo.Page(nameFor("b"))))
	must(ci.Apply("a", "bot", true))
	must(ci.Apply("b", "bot", true))
	wantEqual(t, "needs a person", ci.sync(w, "edited a", "update b").NeedsPerson(), true)
	wantEqual(t, "page", repo.Page(nameFor("a")), edited)
	newMachine(t, proven("c")).sync(w, "create c") // not this project's concern

	laptop.pull(w, "create a", "create b", "create c")
	laptop.sync(w, "update a")
	wantIn(t, shown(repo.Page(nameFor("a"))), "make -j all", "## Notes\n\n```text\nNeeds GNU make.")
	ci.sync(w, "update a")
	ci.pull(w, "update a", "create c")
	got := ci.get("a")
	wantEqual(t, "fixes", strings.Join(got.Fixes(), ","), "make -j all")
	wantEqual(t, "variants", len(got.Variants), 0)
	wantEqual(t, "uses", got.Quality().Applied, 1)
	ci.sync(w)
}

func TestAnEditOnBothSidesKeepsBoth(t *testing.T) {
	w, repo := newWiki(t)
	m := newMachine(t, proven("a"))
	m.sync(w, "create a")
	repo.Save(nameFor("a"), strings.Replace(repo.Page(nameFor("a")), "make all", "from the wiki", 1))
	must(m.Correct("a", "from the laptop"))
	m.sync(w, "edited a")
	m.pull(w, "merge a")
	m.pull(w)
	m.sync(w, "update a")
	wantEqual(t, "fixes", strings.Join(slices.Sorted(slices.Values(m.get("a").Fixes())), ","), "from the laptop,from the wiki")
	wantIn(t, shown(repo.Page(nameFor("a"))), "from the wiki", "from the laptop")
}

func TestAnOversizedEditStopsNoOtherPull(t *testing.T) {
	w, repo := newWiki(t)
	m := newMachine(t, proven("a"))
	newMachine(t, proven("a"), proven("b")).sync(w, "create a", "create b")
	repo.Save(nameFor("a"), strings.Repeat("x", learnings.MaxFileSize)+"\n"+repo.Page(nameFor("a")))
	m.pull(w, "too-large a", "create b")
}

func TestRivalChangesAreBothKeptAndAReaderFollows(t *testing.T) {
	w, repo := newWiki(t)
	one, two, reader := newMachine(t, proven("a")), newMachine(t, proven("a")), newMachine(t)
	one.editByHand("a", "make all", "first fix")
	two.editByHand("a", "make all", "second fix")
	one.sync(w, "create a")
	reader.pull(w, "create a")
	two.sync(w, "update a")

	reader.pull(w, "update a")
	wantEqual(t, "the reader's fixes", strings.Join(reader.get("a").Fixes(), ","), "second fix")
	one.sync(w, "behind a")
	one.pull(w, "merge a")
	one.sync(w, "update a")
	wantIn(t, shown(repo.Page(nameFor("a"))), "first fix", "second fix")
	two.pull(w, "update a")
	wantEqual(t, "fixes", strings.Join(two.get("a").Fixes(), ","), "second fix,first fix")
}

func TestAPullVouchesForTheWikiAndNotForTheClone(t *testing.T) {
	w, _ := newWiki(t)
	newMachine(t, proven("a"), proven("b")).sync(w, "create a", "create b")
	clone, planted := newMachine(t), proven("a")
	planted.Fix = "make planted"
	shared := filepath.Join(clone.Dir(), "shared")
	check(t, os.MkdirAll(shared, 0o700))
	check(t, os.WriteFile(filepath.Join(shared, "builder-learning-a.md"), must(planted.Marshal()), 0o600))
	clone.pull(w, "merge a", "create b")

	project := filepath.Dir(filepath.Dir(clone.Dir()))
	seen, _ := must(learnings.Open(project, learnings.Options{Scope: learnings.ProjectOnly, ForAgent: true})).List()
	wantEqual(t, "learnings that an agent sees", len(seen), 1)
	wantEqual(t, "which", seen[0].ID, "learning-b")
}
