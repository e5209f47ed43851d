package picture

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"

	"github.com/terraphim/tkg/internal/graph/codemap"
	"github.com/terraphim/tkg/internal/sys/forge"
	"github.com/terraphim/tkg/internal/testutil/testneed"
)

// helpers are in scope in every expression that a test evaluates.
const helpers = `
const $ = (selector) => document.querySelector(selector), all = (selector) => [...document.querySelectorAll(selector)];
const box = (title) => all(".box[href]").find((each) => each.textContent === title);
const rect = (element) => element.getBoundingClientRect();
const inView = (element) => {
  const {left, right, top, bottom} = rect(element);
  return [top + 2, bottom - 2].every((y) => element.contains(document.elementFromPoint((left + right) / 2, y)));
};`

func startBrowser(t *testing.T) context.Context {
	t.Helper()
	path := testneed.Program(t, "install your system's chromium package", "chromium", "chromium-browser", "google-chrome",
		"/Applications/Google Chrome.app/Contents/MacOS/Google Chrome")
	// chromedp's defaults turn off background networking, and the sandbox only for root.
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(path),
		chromedp.Flag("disable-component-update", true), chromedp.Flag("disable-quic", true),
		chromedp.WSURLReadTimeout(time.Minute))
	ctx, stopClock := context.WithTimeout(context.Background(), 4*time.Minute)
	ctx, stopBrowser := chromedp.NewExecAllocator(ctx, options...)
	ctx, closeTab := chromedp.NewContext(ctx)
	t.Cleanup(func() { closeTab(); stopBrowser(); stopClock() })
	if err := chromedp.Do(ctx, chromedp.Navigate("about:blank")); err != nil {
		t.Fatal(err)
	}
	return ctx
}

// tab is one page in the browser. The test fails if it throws, or loads anything but itself.
type tab struct {
	*testing.T
	ctx context.Context
	url string
}

func openPage(t *testing.T, browser context.Context, m *codemap.Map, source forge.Source, width int64) tab {
	t.Helper()
	page, err := HTML(m, source)
	file := filepath.Join(t.TempDir(), "graph.html")
	if err != nil || os.WriteFile(file, []byte(page), 0o600) != nil {
		t.Fatal("cannot write the page", err)
	}
	ctx, closeTab := chromedp.NewContext(browser)
	p := tab{t, ctx, "file://" + file}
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
	t.Cleanup(func() {
		closeTab()
		mu.Lock()
		defer mu.Unlock()
		if !slices.Equal(slices.Compact(events), []string{p.url}) {
			t.Errorf("requests and exceptions: %q", events)
		}
	})
	p.do(chromedp.EmulateViewport(width, 800), chromedp.Navigate(p.url))
	return p
}

func (p tab) do(actions ...chromedp.Action[chromedp.Void]) {
	p.Helper()
	if err := chromedp.Do(p.ctx, actions...); err != nil {
		p.Fatal(err)
	}
}

func (p tab) eval(expression string) string {
	p.Helper()
	got, err := chromedp.Run(p.ctx, chromedp.Evaluate[string]("{"+helpers+"String("+expression+")}"))
	if err != nil {
		p.Fatalf("%s: %v", expression, err)
	}
	return got
}

// want waits for an expression to have a value, as the page acts on a new address a moment later.
func (p tab) want(expression, value string) {
	p.Helper()
	got := p.eval(expression)
	for deadline := time.Now().Add(5 * time.Second); got != value && time.Now().Before(deadline); {
		time.Sleep(20 * time.Millisecond)
		got = p.eval(expression)
	}
	if got != value {
		p.Errorf("%s is %q, want %q", expression, got, value)
	}
}

func (p tab) wantOpen(title string) {
	p.Helper()
	p.want(`$("#details h2")?.textContent ?? ""`, title)
}

func (p tab) wantText(selector string, parts ...string) {
	p.Helper()
	got := p.eval(`$("` + selector + `").innerText`)
	for _, part := range parts {
		if !strings.Contains(got, part) {
			p.Errorf("%s shows %q, without %q", selector, got, part)
		}
	}
}

func (p tab) useScheme(scheme string) {
	p.Helper()
	media := emulation.SetEmulatedMediaParams{Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}}}
	if _, err := chromedp.Call(p.ctx, emulation.SetEmulatedMedia, media); err != nil {
		p.Fatal(err)
	}
}

func (p tab) click(selector string) { p.Helper(); p.do(chromedp.Click(chromedp.CSS(selector))) }
func (p tab) press(keys string)     { p.Helper(); p.do(chromedp.KeyEvent(keys)) }
