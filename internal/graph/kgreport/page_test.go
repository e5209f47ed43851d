package kgreport

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"

	"github.com/terraphim/tkg/internal/testutil/testneed"
)

func browser(t *testing.T) context.Context {
	t.Helper()
	path := testneed.Program(t, "install your system's chromium package", "chromium", "chromium-browser", "google-chrome")
	// chromedp's defaults turn off background networking, and the sandbox only for root.
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(path), chromedp.WindowSize(1400, 850),
		chromedp.Flag("disable-component-update", true), chromedp.Flag("disable-quic", true), chromedp.WSURLReadTimeout(time.Minute))
	ctx, stopClock := context.WithTimeout(context.Background(), 2*time.Minute)
	ctx, stopBrowser := chromedp.NewExecAllocator(ctx, options...)
	ctx, closeTab := chromedp.NewContext(ctx)
	t.Cleanup(func() { closeTab(); stopBrowser(); stopClock() })
	return ctx
}

func TestPageInABrowser(t *testing.T) {
	const markup = `</script><img src=x onerror="document.title='run'">{{script}}<!--`
	picture := Picture{
		Name: markup,
		Concepts: []Node{
			{Name: "tool", Title: "Tool", Rule: "*Tool", Terms: []string{"ReadTool"}, Anchors: 9, Definitions: []Site{{"ReadTool", "struct", "src/read.rs", 7}}},
			{Name: "café", Title: "Café", Terms: []string{}, Anchors: 1, Definitions: []Site{}},
			{Name: markup, Title: markup, Description: markup, File: markup, Terms: []string{markup}, Definitions: []Site{{markup, "enum", markup, 1}}},
		},
		Links: []Link{{"tool", "café", false, 2}, {markup, "tool", true, 0}},
	}
	page, err := picture.HTML()
	file := filepath.Join(t.TempDir(), "graph.html")
	if err != nil || os.WriteFile(file, []byte(page), 0o600) != nil {
		t.Fatal("cannot write the page", err)
	}
	ctx := browser(t)
	var mu sync.Mutex
	var events []string
	err = chromedp.Listen(ctx, func(event any) {
		mu.Lock()
		defer mu.Unlock()
		switch event := event.(type) {
		case *network.EventRequestWillBeSent:
			events = append(events, event.Request.URL)
		case *runtime.EventExceptionThrown:
			events = append(events, event.ExceptionDetails.Text)
		}
	})
	if err != nil {
		t.Fatal(err)
	}
	run := func(action chromedp.Action[chromedp.Void]) {
		t.Helper()
		if err := chromedp.Do(ctx, action); err != nil {
			t.Fatal(err)
		}
	}
	want := func(expression string, parts ...string) {
		t.Helper()
		got, err := chromedp.Run(ctx, chromedp.Evaluate[string]("String("+expression+")"))
		for _, part := range parts {
			if err != nil || !strings.Contains(got, part) {
				t.Errorf("%s is %q, without %q (%v)", expression, got, part, err)
			}
		}
	}
	const details, nodes = `document.getElementById("details").innerText`, `document.getElementById("canvas")._cyreg.cy.nodes()`

	run(chromedp.Navigate("file://" + file))
	want(`document.getElementById("count").innerText`, "3 concepts")
	want(nodes+`[0].width() > `+nodes+`[1].width()`, "true")

	at, err := chromedp.Run(ctx, chromedp.Evaluate[[]float64](
		`(({x, y}) => [x + document.getElementById("canvas").getBoundingClientRect().x, y])(`+nodes+`[0].renderedPosition())`))
	if err != nil {
		t.Fatal(err)
	}
	run(chromedp.MouseClickXY(at[0], at[1]))
	want(details, "*Tool", "ReadTool struct", "src/read.rs:7", "2 shared files", "links here")

	run(chromedp.Click(chromedp.CSS("#concepts li:last-child button")))
	want(details, markup+":1")
	want("document.title", markup)
	want("[document.images.length, document.scripts.length]", "0,3")

	run(chromedp.SendKeys(chromedp.CSS("#filter"), "READ.rs"))
	want(`document.querySelector("nav").innerText.split("\n").slice(1)`, "1 of 3 concepts,Tool,9")
	want(nodes+`.map((node) => node.hasClass("faded"))`, "false,true,true")

	mu.Lock()
	defer mu.Unlock()
	if !slices.Equal(events, []string{"file://" + file}) {
		t.Errorf("requests and exceptions: %q", events)
	}
}

// The page's types come from the package in package.json, so the embedded file must be of that version.
func TestLibraryIsTheVersionTypeChecked(t *testing.T) {
	manifest, err := os.ReadFile("../../../package.json")
	_, rest, _ := strings.Cut(string(manifest), `"cytoscape": "`)
	version, _, _ := strings.Cut(rest, `"`)
	if err != nil || version == "" || !strings.Contains(pageLibrary, `version="`+version+`"`) {
		t.Errorf("copy node_modules/cytoscape/dist/cytoscape.min.js of version %q to page/cytoscape/ (%v)", version, err)
	}
}
