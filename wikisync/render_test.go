package wikisync

import (
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"testing"

	"golang.org/x/net/html"

	"github.com/terraphim/tkg/learnings"
	"github.com/terraphim/tkg/thesaurus"
)

// hostileTexts would each become markup, or end their surroundings, if written as they are.
func hostileTexts() []string {
	return []string{
		"<script>document.title='x'</script> <img src=x> <b>bold</b> &lt; &#64;dev",
		"ask @dev, or (@dev) about #1 and dev/kb1#1 and !1 at deadbeef, abcdefab or ABC-12",
		"[a](/x) ![a](/x) [[Home]] <http://link.invalid> http://link.invalid/a www.link.invalid me@mail.invalid",
		"a | b \\| c \\\\| d ](/x) [ e \\",
		"```\n# heading\n````\n~~~\n## Fix\n    code\n--> <!-- tkg page 1 seal=0",
		"` `` one `two` ``three`` `",
		"*a* **b** _c_ ~~d~~ $x$ $$y$$ \\(z\\) :smile: :+1: [^1] {#id} ==e== -- --- \"q\" ... #",
		"1. - [ ] > [!NOTE] `#ff0000` café 日本 \u202eevil\x00\x1b[31m\rend",
	}
}

// rendered returns the page's content and its table of contents, as Gitea sends them to a browser.
func rendered(t *testing.T, url string) (content, contents *html.Node) {
	response, err := http.Get(url)
	check(t, err)
	defer response.Body.Close()
	body := string(must(io.ReadAll(response.Body)))
	for node := range must(html.Parse(strings.NewReader(body))).Descendants() {
		switch class := attribute(node, "class"); {
		case strings.Contains(class, "wiki-content-main"):
			content = node
		case strings.Contains(class, "wiki-content-toc"):
			contents = node
		}
	}
	if content == nil || contents == nil {
		t.Fatalf("%s has no content:\n%s", url, body)
	}
	return content, contents
}

func attribute(node *html.Node, name string) string {
	for _, a := range node.Attr {
		if a.Key == name {
			return a.Val
		}
	}
	return ""
}

// outline lists the elements other than code, with the page that each link leads to, and the text.
func outline(content, contents *html.Node) (elements, text string) {
	for node := range contents.Descendants() {
		isEntry := node.Data == "a" && strings.HasPrefix(attribute(node, "href"), "#")
		if node.Type == html.ElementNode && !isEntry && !slices.Contains([]string{"details", "summary", "ul", "li"}, node.Data) {
			elements += " in-contents:" + node.Data
		}
	}
	for node := range content.Descendants() {
		switch {
		case node.Type == html.TextNode:
			text += node.Data
		case node.Type == html.ElementNode && node.Data != "code" && attribute(node, "class") != "color-preview":
			href := attribute(node, "href")
			elements += " " + node.Data + href[strings.LastIndexByte(href, '/')+1:]
		}
	}
	return elements, strings.Join(strings.Fields(text), " ")
}

func TestTextStaysTextAsGiteaRendersIt(t *testing.T) {
	w, repo := newWiki(t)
	texts := append([]string{"plain"}, hostileTexts()...)
	var local []*learnings.Learning
	for i, text := range texts {
		l := proven(fmt.Sprint(i))
		l.Case = learnings.Case{Title: text, Command: text, Error: text, Fix: text, Content: text}
		l.Keywords, l.ApplicableAgents, l.VerifyPattern, l.Variants = []string{text}, []string{text}, text, []learnings.Case{{Title: text}}
		local = append(local, l)
	}
	must(w.Sync(t.Context(), local, SyncOptions{Vocabulary: thesaurus.New("", nil)}))

	plain, _ := outline(rendered(t, repo.PageURL(titledName(local[0]))))
	index, indexText := outline(rendered(t, repo.PageURL(IndexPage)))
	for i, l := range local {
		elements, text := outline(rendered(t, repo.PageURL(titledName(l))))
		wantEqual(t, "the elements for "+texts[i], elements, plain)
		visible := strings.Join(strings.Fields(learnings.Printable(texts[i])), " ")
		wantEqual(t, "times that "+visible+" shows in "+text, strings.Count(text, visible), 9)
		// A list shows a title's code spans as code, so backticks and the spaces beside them may go.
		bare := strings.NewReplacer("`", "", " ", "").Replace
		wantEqual(t, "times that "+visible+" shows in "+indexText, strings.Count(bare(indexText), bare(visible)), 2)
		index = strings.Replace(index, " h2 table thead tr th th th tbody tr td a"+titledName(l)+" td td", "", 1)
	}
	wantEqual(t, "the index's other elements", index, " p")
}
