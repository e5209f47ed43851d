package wikisync

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/terraphim/tkg/kgbuild"
	"github.com/terraphim/tkg/learnings"
)

func glossaryOf(project string, names ...string) *Glossary {
	g := &Glossary{Project: project}
	for _, name := range names {
		g.Concepts = append(g.Concepts, Concept{Name: name, Title: name, Description: "About " + name + " in " + project + "."})
	}
	return g
}

// syncGlossary takes lines such as "create Glossary" for every change.
func syncGlossary(t *testing.T, w Wiki, g *Glossary, want ...string) {
	t.Helper()
	var got []string
	for _, c := range must(w.Sync(t.Context(), nil, SyncOptions{Glossary: g})).Changes {
		got = append(got, fmt.Sprint(c.Action, " ", c.Page))
	}
	if !slices.Equal(got, want) {
		t.Fatalf("changes: got %q, want %q", got, want)
	}
}

func TestProjectsAndPeopleShareAGlossary(t *testing.T) {
	w, repo := newWiki(t)
	people := map[string]string{"Home": "Welcome", "Glossary": "Our words", "Concept%3A-cart": "Ours"}
	for name, text := range people {
		repo.Save(name, text)
	}
	const list = "Glossary-of-concepts"
	syncGlossary(t, w, glossaryOf("shop", "cart", "user"), "create Concept%3A-cart-in-shop", "create Concept%3A-user", "create "+list)
	syncGlossary(t, w, glossaryOf("blog", "user"), "create Concept%3A-user-in-blog", "update "+list)
	syncGlossary(t, w, glossaryOf("shop", "cart", "user"))
	syncGlossary(t, w, nil)
	syncGlossary(t, w, glossaryOf("shop", "cart"), "withdraw Concept%3A-user", "update "+list)
	syncGlossary(t, w, glossaryOf("blog", "user"))
	wantIn(t, repo.Page(list), "## blog", "About user in blog.", "## shop", "About cart in shop.")
	for name, text := range people {
		wantEqual(t, name, repo.Page(name), text)
	}
}

func TestTheFrontPageIsKeptUntilAPersonEditsIt(t *testing.T) {
	w, repo := newWiki(t)
	newMachine(t, proven("a")).sync(w, "create a")
	wantIn(t, repo.Page(homePage), "[Build a]("+nameFor("a")+")")
	edited := "Welcome.\n\n" + repo.Page(homePage)
	repo.Save(homePage, edited)
	newMachine(t, proven("b")).sync(w, "create b")
	wantEqual(t, "Home", repo.Page(homePage), edited)
}

func TestAWithdrawnLearningLeavesItsConceptsPage(t *testing.T) {
	w, repo := newWiki(t)
	l := proven("a")
	l.Keywords = []string{"cart"}
	must(w.Sync(t.Context(), []*learnings.Learning{l}, SyncOptions{Glossary: glossaryOf("shop", "cart")}))
	wantIn(t, repo.Page("Concept%3A-cart"), "[Build a]")
	wantIn(t, repo.Page(IndexPage), "## [cart](Concept%3A-cart)")
	m := newMachine(t, l)
	must(m.Reject("a", "wrong"))
	m.sync(w, "withdraw a")
	wantNotIn(t, repo.Git("grep", "Build", "HEAD"), "Build a")
}

func TestEditsToAConceptsPage(t *testing.T) {
	const file = "# Cart\n\nWhat a [[shopper]] chose.\n\nsynonyms:: basket, [[Smith, Jones]]\n"
	concept := must(kgbuild.Parse("cart.md", []byte(file)))
	published := &conceptPage{
		conceptRecord: conceptRecord{Project: "shop", Concept: "cart", Description: concept.Description, Words: concept.Terms()},
		body:          renderConcept(Concept{Description: concept.Description, Words: concept.Terms()}, "", nil),
	}
	text := published.marshal(nil)
	for _, c := range []struct{ old, edited, local, want string }{
		{"chose.", "picked.", file, strings.Replace(file, "[[shopper]] chose", "shopper picked", 1)},
		{"chose.\n", "chose.\n\nIt is unpaid.\n", file, strings.Replace(file, "chose.", "chose. It is unpaid.", 1)},
		{"basket", "trolley", file, strings.Replace(file, "basket, [[Smith, Jones]]", "[[Smith, Jones]], trolley", 1)},
		{"## In the code\n", "## In the code\nanchors:: X\n", file, file + "\n`anchors::` X\n"},
		{"chose.", "picked.", "Reworded.\n", "Reworded.\n\nWhat a shopper picked.\n"},
	} {
		page := parseConceptPage("", strings.ReplaceAll(strings.Replace(text, c.old, c.edited, 1), "\n", "\r\n"))
		got, _, err := page.applyTo(must(kgbuild.Parse("cart.md", []byte(c.local))))
		check(t, err)
		wantEqual(t, "the file", string(got), c.want+"\n<!-- "+editNote(page.editID)+" -->\n")
	}
}

func TestAConceptsTextStaysTextAsGiteaRendersIt(t *testing.T) {
	w, repo := newWiki(t)
	g := &Glossary{Project: "shop", Source: "http://code.invalid/"}
	for i, text := range append([]string{"plain", "(www.link.invalid) it's e.g. a/b (@dev) 'deadbeef'"}, hostileTexts()...) {
		at := Place{text, 1}
		g.Concepts = append(g.Concepts, Concept{
			Name: fmt.Sprint(i), Title: text, Description: text, File: text, Words: []string{text}, Docs: []Place{at},
			Definitions: []Definition{{text, text, at, 1}}, Uses: []Link{{fmt.Sprint(i), text, text, at}},
		})
	}
	var plain []string
	for _, change := range must(w.Sync(t.Context(), nil, SyncOptions{Glossary: g})).Changes {
		if change.Concept == "" {
			continue
		}
		content, _ := rendered(t, repo.PageURL(change.Page))
		var elements []string
		for node := range content.Descendants() {
			isLink := strings.HasPrefix(attribute(node, "href"), g.Source) || strings.Contains(attribute(node, "href"), "/wiki/")
			if node.DataAtom != 0 && node.Data != "code" && attribute(node, "class") != "color-preview" {
				elements = append(elements, fmt.Sprint(node.Data, isLink))
			}
		}
		if plain == nil {
			plain = elements
		}
		wantEqual(t, "the elements for "+change.Title, fmt.Sprint(elements), fmt.Sprint(plain))
	}
}

// testdata/page.md is as tkg wrote it when pages were named by id.
func TestOldAddressesLeadToThePage(t *testing.T) {
	w, repo := newWiki(t)
	const byID = "tkg-learning-full"
	repo.Save(byID, string(must(os.ReadFile("testdata/page.md"))))
	m := newMachine(t)
	m.pull(w, "create full")
	first := m.sync(w, "update full").Changes[0].Page
	wantEqual(t, "the name", first, "Build-with-make-all%2C-not-make-build-%28"+tagOf("learning-full")+"%29")
	wantIn(t, repo.Page(byID), "]("+first+")")
	m.sync(w)

	m.editByHand("full", "Build with", "Use -j with")
	second := m.sync(w, "update full").Changes[0].Page
	wantIn(t, repo.Page(second), "4 of 5 worked")
	wantIn(t, repo.Page(byID), "]("+second+")")
	wantIn(t, repo.Page(first), "]("+second+")")
	m.sync(w)

	// An older tkg that found no page would write one under the id.
	repo.Save(byID, string(must(os.ReadFile("testdata/page.md"))))
	must(w.Sync(t.Context(), []*learnings.Learning{m.get("full")}, SyncOptions{}))
	wantEqual(t, "whole pages", strings.Count(repo.Git("grep", pageMark, "HEAD"), "\n"), 1)

	must(m.Reject("full", "wrong"))
	m.sync(w, "withdraw full")
	wantEqual(t, "files", repo.Git("ls-tree", "--name-only", "HEAD"), "Home.md\nShared-Learnings.md\ntkg-withdrawn\n")
}

func TestEveryTitleHasAPageThatGiteaServes(t *testing.T) {
	w, repo := newWiki(t)
	titles := []string{"", "_Sidebar", "g++ -O2 x.md", "100% <a/b>? c+d", strings.Repeat("é日", 300)}
	var local []*learnings.Learning
	for i, title := range titles {
		local = append(local, proven(fmt.Sprintf("%02d", i)))
		local[i].Title = title
	}
	changes := must(w.Sync(t.Context(), local, SyncOptions{})).Changes
	for i, l := range local {
		// Gitea's editor saves a page under the name that it makes of the heading.
		repo.Save(changes[i].Page, repo.Git("show", "HEAD:"+fileOf(changes[i].Page)))
		_, text := outline(rendered(t, repo.PageURL(changes[i].Page)))
		wantIn(t, text, l.Command)
		wantEqual(t, "a name that a disk can hold", len(fileOf(changes[i].Page)) <= 255, true)
	}
	wantEqual(t, "files", strings.Count(repo.Git("ls-tree", "HEAD"), "\n"), len(titles)+2)
	wantChanges(t, must(w.Sync(t.Context(), local, SyncOptions{})))
}
