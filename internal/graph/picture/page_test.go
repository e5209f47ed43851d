package picture

import (
	"context"
	"fmt"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/terraphim/tkg/internal/graph/codemap"
)

func newConcept(name, title string, rank int) *codemap.Concept {
	return &codemap.Concept{
		Name: name, Title: title, Rank: rank, File: "kg/" + name + ".md", Terms: []string{}, Words: []string{},
		Definitions: []codemap.Definition{}, Docs: []codemap.Mention{}, Tests: []codemap.Mention{},
	}
}

// smallMap has a concept whose name is inside a more central one's, a mutual link, and many terms.
func smallMap() *codemap.Map {
	runner, tool := newConcept("tool-runner", "Tool runner", 1), newConcept("tool", "Tool", 2)
	tool.Description = "Anything with a `run` method; see [[café|the café]]."
	for i := range 97 {
		name := fmt.Sprintf("Tool%d", i)
		tool.Terms = append(tool.Terms, name)
		tool.Definitions = append(tool.Definitions, codemap.Definition{Name: name, Kind: "struct", File: "src/a #1.rs", Line: 7})
	}
	return &codemap.Map{
		Name:     "app",
		Concepts: []*codemap.Concept{newConcept("café au lait", "Café", 3), tool, runner},
		Links: []codemap.Link{
			{From: "tool", To: "café au lait", Related: true},
			{From: "tool", To: "tool-runner", Uses: 1, Example: codemap.Use{Name: "Runner", In: "Tool1.run"}},
			{From: "tool-runner", To: "tool", Uses: 9, Example: codemap.Use{Name: "Tool0", In: "Runner"}},
		},
	}
}

func largeMap(concepts int) *codemap.Map {
	m := &codemap.Map{Name: "large", Links: []codemap.Link{}}
	titles := []string{"Agent", "Session store", "Knowledge graph", "LLM", "Error handling"}
	for i := range concepts {
		m.Concepts = append(m.Concepts, newConcept(fmt.Sprint("c", i), fmt.Sprint(titles[i%len(titles)], " ", i), i+1))
		for _, to := range []int{i / 2, i / 7} {
			if i > 1 {
				m.Links = append(m.Links, codemap.Link{From: fmt.Sprint("c", i), To: fmt.Sprint("c", to), Uses: 1 + i%9})
			}
		}
	}
	m.Concepts[1].Title = "A title that is far too long to stand on one line of any box"
	return m
}

func TestPage(t *testing.T) {
	browser := startBrowser(t)
	for name, test := range map[string]func(*testing.T, context.Context){
		"address": testAddress, "enter": testEnter, "labels": testLabels, "narrow": testNarrow, "reveal": testReveal,
		"legend": testLegend, "details": testDetails, "dark": testDark, "markup": testMarkup, "empty": testEmpty,
	} {
		t.Run(name, func(t *testing.T) { test(t, browser) })
	}
}

func testAddress(t *testing.T, browser context.Context) {
	p := openPage(t, browser, smallMap(), "", 1280)
	p.click(`.box[href='#tool']`)
	p.wantOpen("Tool")
	p.click(`#links li:last-child a`)
	p.wantOpen("Café")
	p.want("location.hash", "#caf%C3%A9%20au%20lait")
	p.do(chromedp.Reload())
	p.wantOpen("Café")
	p.eval("history.back()")
	p.wantOpen("Tool")
	p.eval("history.back()")
	p.wantOpen("")
	p.eval(`location.hash = "#100%"`)
	p.want(`inView($("#legend"))`, "true")
}

func testEnter(t *testing.T, browser context.Context) {
	p := openPage(t, browser, smallMap(), "", 1280)
	for _, c := range [][2]string{{"tool", "Tool"}, {"TOOL RUNNER", "Tool runner"}, {"Tool96", "Tool"}, {"caf", "Café"}} {
		p.press(c[0] + kb.Enter)
		p.wantOpen(c[1])
		p.press(kb.Escape + kb.Escape)
	}
	p.press("a #1.RS")
	p.want(`[$("#count").innerText, all("#concepts a").map((a) => a.innerText)]`, "1 of 3 concepts,Tool")
	p.want(`all(".box.faded").map((each) => each.innerText)`, "Tool runner,Café")
	p.press(kb.Enter + "/")
	p.want("document.activeElement.id", "filter")
}

func testLabels(t *testing.T, browser context.Context) {
	p := openPage(t, browser, largeMap(80), "", 1280)
	p.want(`all("#map .box").length`, "80")
	p.want(`all("#map .box").filter((a) => !inView(a) || a.scrollWidth > a.clientWidth).map((a) => a.innerText)`, "")
	p.want(`all("#map .box").every((a) => parseFloat(getComputedStyle(a).fontSize) * rect(a).width / a.offsetWidth > 12)`, "true")
	p.want(`all("#map .box").map(rect).some((a, i, rest) => rest.slice(0, i).some(
		(b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom))`, "false")
}

func testNarrow(t *testing.T, browser context.Context) {
	p := openPage(t, browser, largeMap(80), "", 640)
	p.press("c0" + kb.Enter)
	p.want(`[inView($("#details h2")), inView(box("Agent 0")), document.body.scrollHeight <= innerHeight]`, "true,true,true")
	p.want(`$("#view").dispatchEvent(new WheelEvent("wheel", {deltaY: 99, cancelable: true, bubbles: true}))`, "true")
	p.want(`$("#map").style.transform`, "scale(1)")
}

func testReveal(t *testing.T, browser context.Context) {
	p := openPage(t, browser, largeMap(300), "", 1280)
	p.want(`inView(box("Agent 0"))`, "false")
	p.press("session")
	p.want(`box("Agent 0").classList.contains("faded")`, "true")
	p.eval(`location.hash = "#c0"`)
	p.want(`[inView(box("Agent 0")), box("Agent 0").classList.contains("faded")]`, "true,false")
	p.click("#zoom-in")
	p.want(`inView(box("Agent 0"))`, "true")
	p.click("#fit")
	p.want(`all("#map .box").map(rect).every((r) => r.top >= 0 && r.bottom <= innerHeight && r.right <= innerWidth)`, "true")
}

func testLegend(t *testing.T, browser context.Context) {
	p := openPage(t, browser, smallMap(), "", 1280)
	p.want(`/anchor|::|\[\[/.test($("#legend").innerText)`, "false")
	p.press("tool" + kb.Enter)
	p.want(`inView($("#legend"))`, "false")
	p.press(kb.Escape)
	p.want(`[inView($("#legend")), location.hash, all("[aria-current=true]").length]`, "true,,0")
}

func testDetails(t *testing.T, browser context.Context) {
	p := openPage(t, browser, smallMap(), "https://git.example/app/src/branch/main/", 1280)
	p.press("tool" + kb.Enter + kb.Tab)
	p.want(`[document.activeElement.href, inView(document.activeElement)]`,
		"https://git.example/app/src/branch/main/src/a%20%231.rs#L7,true")
	p.eval(`navigator.clipboard.writeText = async (text) => { window.copied = text }`)
	p.press(kb.Tab + kb.Enter)
	p.want(`[window.copied, document.activeElement.innerText]`, "src/a #1.rs:7,Copied")

	p.want(`[$("#details > p").innerText, $("#details > p code").innerText]`, "Anything with a run method; see the café.,run")
	p.want(`all("#links a").map((a) => a.innerText)`, "Tool runner,Café")
	p.wantText("#links", "→ uses ← used by", "Runner uses Tool0", "Tool1.run uses Runner", "related")
	// The user stands above what it uses most, and its arrow ends at the top of that.
	p.want(`rect(box("Tool runner")).bottom < rect(box("Tool")).top`, "true")
	p.want(`(({y}) => Math.abs(y - box("Tool").offsetTop) < 2)($("path.used").getPointAtLength(1e6))`, "true")
}

func testDark(t *testing.T, browser context.Context) {
	p := openPage(t, browser, smallMap(), "", 1280)
	// WCAG asks for a contrast of 4.5.
	const readable = `(() => {
		const linear = (c) => (c <= 0.04045 ? c / 12.92 : ((c + 0.055) / 1.055) ** 2.4);
		const light = (colour) => colour.match(/[\d.]+/g).slice(0, 3).reduce(
			(sum, c, i) => sum + [0.2126, 0.7152, 0.0722][i] * linear(c / 255), 0.05);
		const ratio = light(getComputedStyle($("#filter"), "::placeholder").color) / light(getComputedStyle($("#filter")).backgroundColor);
		return [ratio > 1 ? "dark" : "light", Math.max(ratio, 1 / ratio) >= 4.5];
	})()`
	for _, scheme := range []string{"dark", "light"} {
		p.useScheme(scheme)
		p.want(readable, scheme+",true")
	}
}

func testMarkup(t *testing.T, browser context.Context) {
	const markup = `</script><img src=x onerror="document.title='run'">{{script}}<!--`
	concept := newConcept(markup, markup, 1)
	concept.Description, concept.Rule, concept.Words = markup, markup, []string{markup}
	concept.Definitions = []codemap.Definition{{Name: markup, Kind: "enum", File: markup, Line: 1}}
	p := openPage(t, browser, &codemap.Map{Name: markup, Concepts: []*codemap.Concept{concept}, Links: []codemap.Link{}}, "", 1280)
	p.click("#concepts a")
	p.wantOpen(markup)
	p.wantText("#definitions", markup+":1")
	p.want("[document.images.length, document.scripts.length, document.title]", "0,2,"+markup+" · "+markup)
}

func testEmpty(t *testing.T, browser context.Context) {
	p := openPage(t, browser, &codemap.Map{Concepts: []*codemap.Concept{}, Links: []codemap.Link{}}, "", 1280)
	p.press("x" + kb.Enter)
	p.wantText("#count", "0 concepts")
}
