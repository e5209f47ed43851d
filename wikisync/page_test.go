package wikisync

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/terraphim/tkg/learnings"
)

func pageOf(l *learnings.Learning) string {
	return (&slot{local: l}).publish(nil).newPage
}

// testdata/page.md is the stored format. Later versions must read it whole, and render it alike,
// since edits are found by comparing with a fresh rendering.
func TestPageFixture(t *testing.T) {
	fixture := string(must(os.ReadFile("testdata/page.md")))
	wantEqual(t, "page", pageOf(fullLearning(t)), string(must(os.ReadFile("testdata/page-with-digests.md"))))
	wantEqual(t, "what people see", shown(pageOf(fullLearning(t))), shown(fixture))
	for _, saved := range []string{fixture, "\uFEFF" + strings.ReplaceAll(fixture, "\n", "\r\n"), strings.TrimSpace(fixture), fixture + "\n\n"} {
		p := parsePage(saved)
		wantEqual(t, "edited", p.isEdited(), false)
		wantEqual(t, "learning", string(must(p.learning.Marshal())), string(must(fullLearning(t).Marshal())))
	}
	buried := string(must(os.ReadFile("testdata/withdrawn.md")))
	wantEqual(t, "tombstone", string(must(tombstone(must(learnings.Parse([]byte(buried)))).Marshal())), buried)
}

func TestEdits(t *testing.T) {
	l := proven("a")
	l.Content = "Old note."
	page := pageOf(l)
	for _, c := range []struct {
		old, new string
		want     func(*learnings.Case)
	}{
		{"# Build a", "# Use `make -j` here", func(c *learnings.Case) { c.Title = "Use make -j here" }},
		{"make all\n", "make one\n## not a heading\n", func(c *learnings.Case) { c.Fix = "make one\n## not a heading" }},
		{"```text\nmake all\n```", "Just run make.", func(c *learnings.Case) { c.Fix = "Just run make." }},
		{"## Fix\n\n```text\nmake all\n```", "##  FIX \n~~~sh\nmake\n~~~\nOr:\n```\ngmake\n```", func(c *learnings.Case) {
			c.Fix, c.Content = "make", "Old note.\n\nOr:\n```\ngmake\n```"
		}},
		{"## Command\n\n```text\nmake a\n```\n", "", func(c *learnings.Case) { c.Command = "" }},
		{"make a\n", "caf\xe9\n", func(c *learnings.Case) { c.Command = "caf\uFFFD" }},
		{"Old note.", "New note.", func(c *learnings.Case) { c.Content = "New note." }},
		{"\n## Fix", "\n## Why\n\nNo such target.\n\n## Fix", func(c *learnings.Case) { c.Content += "\n\n## Why\n\nNo such target." }},
		{"# Build a", "# Warning\nStale!\n\n# Build a", func(c *learnings.Case) { c.Content += "\n\n# Warning\nStale!" }},
		{"-->\n", "-->\nBelow the comment.\n", func(c *learnings.Case) { c.Content += "\n\nBelow the comment." }},
		{"correction: make all", "correction: in the comment", func(c *learnings.Case) { c.Fix = "in the comment" }},
	} {
		t.Run(c.new, func(t *testing.T) {
			wantIn(t, page, c.old)
			want := l.Case
			c.want(&want)
			wantEqual(t, "case", parsePage(strings.Replace(page, c.old, c.new, 1)).withEdits().Case, want)
		})
	}
}

func TestALongIndexIsSplit(t *testing.T) {
	var pages []*page
	for i := range rowsPerIndexPage + 1 {
		pages = append(pages, &page{name: fmt.Sprint("tkg-learning-", i), learning: proven(fmt.Sprintf("%04d", i))})
	}
	texts := contents{learnings: pages}.index()
	wantEqual(t, "pages", len(texts), 2)
	wantEqual(t, "rows", strings.Count(texts[0], "](tkg-"), rowsPerIndexPage)
	wantIn(t, texts[1], "[1](Shared-Learnings) [2](Shared-Learnings-2)", "## No concept", "(tkg-learning-2000)")
}

// Machines change, sync and pull one learning in any order. Once all have pulled and synced, each
// fix that any of them added is everywhere, and further syncs write nothing.
func TestAnyOrderLosesNothingAndSettles(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		machines := []*learnings.Learning{proven("a"), proven("a"), proven("a")}
		text := pageOf(machines[0])
		at := func(i int) *slot { return &slot{local: machines[i], name: nameFor("a"), page: parsePage(text)} }
		sync := func(i int) (wrote bool) {
			o := at(i).publish(nil)
			if o.newPage != "" {
				text = o.newPage
			}
			return o.newPage != ""
		}
		pull := func(i int) {
			if l, _, _ := at(i).take(); l != nil {
				machines[i] = l
			}
		}
		var added []string
		for step := range rapid.IntRange(1, 12).Draw(t, "steps") {
			i, word := rapid.IntRange(0, 2).Draw(t, "machine"), fmt.Sprintf("word%d.", step)
			switch action := rapid.SampledFrom([]string{"sync", "pull", "edit by hand", "edit and touch", "edit the page"}).Draw(t, "action"); action {
			case "sync":
				sync(i)
			case "pull":
				pull(i)
			case "edit the page":
				text, added = word+"\n"+text, append(added, word)
			default:
				machines[i].Fix, added = machines[i].Fix+" "+word, append(added, word)
				if action == "edit and touch" {
					machines[i].UpdatedAt = proven("a").UpdatedAt.AddDate(0, 0, step+1)
				}
			}
		}
		for round := range 9 {
			if pull(round % 3); sync(round%3) && round >= 6 {
				t.Fatal("it does not settle")
			}
		}
		for _, word := range added {
			for i, l := range machines {
				if !strings.Contains(fmt.Sprint(l.Cases()), word) || !strings.Contains(shown(text), word) {
					t.Fatalf("machine %d or the page lost %s:\n%s", i, word, text)
				}
			}
		}
	})
}

func FuzzPage(f *testing.F) {
	f.Add(string(must(os.ReadFile("testdata/page.md"))))
	for _, text := range hostileTexts() {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if p := parsePage(text); p != nil {
			must(p.withEdits().Marshal())
		}
		must(parsePage(strings.Replace(pageOf(proven("a")), "make all", text, 1)).withEdits().Marshal())
		text = strings.ToValidUTF8(text, "")
		l := proven("a")
		l.Case = learnings.Case{Title: text, Command: text, Error: text, Fix: text, Content: text}
		l = must(learnings.Parse(must(l.Marshal())))
		page := pageOf(l)
		p := parsePage(page)
		if p == nil || p.isEdited() || p.file != string(must(l.Marshal())) {
			t.Fatalf("the page does not read back:\n%s", page)
		}
		want := l.Case
		want.Content = strings.TrimPrefix(want.Content+"\n\nAdded.", "\n\n")
		wantEqual(t, "after an edit", parsePage("Added.\n"+page).withEdits().Case, want)
	})
}
