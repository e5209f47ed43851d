package searchcore

import (
	"fmt"
	"strings"
	"testing"

	"github.com/terraphim/tkg/internal/testutil/sandbox"
)

var shop = map[string]string{
	"shop/ledger.py": "def post_entry(entry):\n    raise ValueError('unbalanced journal')\n\n\n" +
		"def close_books(year):\n    total = 0\n    log('cannot close %s: still has %d open entries', year, total)\n",
	"shop/http.py":        "def handle(request, response):\n    response = handle(request)\n    return response\n",
	"shop/entries.py":     "def open_entries(year):\n    # Those that still cannot close.\n    return close(year)\n",
	"shop/price.py":       "def quote_price(cart):\n    return shave(cart)\n\n\ndef other():\n    return 1\n",
	"shop/util.py":        "def shave(cart):\n    return int(cart)\n\n\ndef wipe(cart):\n    return int(cart)\n",
	"tests/test_price.py": "def test_quote_price_is_a_cent_low():\n    assert quote_price(cart) == 3\n",
}

func places(t *testing.T, engine *Engine, request Request) string {
	t.Helper()
	var list []string
	for _, chunk := range must(engine.Search(request))(t).Chunks {
		list = append(list, fmt.Sprint(chunk.Source, ":", chunk.Line))
	}
	return strings.Join(list, " ") + " "
}

func traceWith(libraryFrames int) string {
	library := "  File \"/v/lib/python3.12/site-packages/web/http.py\", line 2, in handle\n    response = handle(request)\n"
	return "Traceback (most recent call last):\n" + strings.Repeat(library, libraryFrames) +
		"  File \"/app/shop/ledger.py\", line 2, in post_entry\nValueError: unbalanced journal\n"
}

func TestWhatAQueryPointsToComesFirst(t *testing.T) {
	engine := openTexts(t, shop)
	for query, want := range map[string]string{
		traceWith(10):                         "shop/ledger.py:2 ",
		traceWith(45):                         "shop/ledger.py:2 ",
		traceWith(3000):                       "shop/ledger.py:2 ",
		"shop/ledger.py:6":                    "shop/ledger.py:6 ",
		"/home/kim/app/shop/util.py:6:12":     "shop/util.py:6 ",
		"why does util.py:2 handle a request": "shop/util.py:2 ",
		"price.py":                            "shop/price.py:1 ",
		"cannot close 2024: still has 7 open entries":                             "shop/ledger.py:7 ",
		"Year end fails\n\n```\ncannot close 2024: still has 7 open entries\n```": "shop/ledger.py:7 ",
		"quote_price is a cent low\n\nMy test has an example.":                    "shop/price.py:1 ",
		"The test of quote_price is flaky\n\nIt is a cent low.":                   "tests/test_price.py:1 ",
	} {
		if got := places(t, engine, Request{Query: query}); !strings.HasPrefix(got, want) {
			t.Errorf("%.80q: got %s, want %s first", query, got, want)
		}
	}
	if _, err := engine.Search(Request{Query: strings.Repeat("x", MaxQueryBytes+1)}); err == nil {
		t.Error("a query past the limit was taken")
	}
}

func TestDefinitionsFollowTheCodeOneStep(t *testing.T) {
	request := Request{Query: "quote_price is a cent low\n\nFor any cart.", Definitions: true}
	got := places(t, openTexts(t, shop), request)
	called, alike := strings.Index(got, "shop/util.py:1 "), strings.Index(got, "shop/util.py:5 ")
	if !strings.HasPrefix(got, "shop/price.py:1 ") || called < 0 || alike < called {
		t.Errorf("got %s", got)
	}
}

func TestANameShowsAllItsDefinitionsWithStubsLast(t *testing.T) {
	engine := openTexts(t, map[string]string{
		"sessions.py": "class Base:\n    def save(self):\n        \"\"\"Saves.\"\"\"\n        raise NotImplementedError()\n\n" +
			"class Cookie(Base):\n    def save(self):\n        return 1\n\nclass File(Base):\n    def save(self):\n        return 2\n",
		"store.rs": "trait Store {\n    fn save(&self);\n}\n",
		"app.py":   "def run(s):\n    s.save()\n",
	})
	for _, definitions := range []bool{false, true} {
		got := strings.Fields(places(t, engine, Request{Query: "save", Definitions: definitions}))
		stubs := got[2] + " " + got[3]
		if got[0]+got[1] != "sessions.py:7sessions.py:11" || !strings.Contains(stubs, "py:2") || !strings.Contains(stubs, "rs:2") {
			t.Errorf("with definitions %v, got %v", definitions, got)
		}
	}
}

func TestAPassageStandsUnderItsWholeSignature(t *testing.T) {
	text := "def ship(\n    order,\n    carrier,\n):\n" + strings.Repeat("    step()\n", 20) +
		"    before()\n    weigh(parcel)\n    after()\n    done()\n\ndef next(): pass\n"
	request := Request{Query: "weighing parcels", BodyLines: 28}
	chunk := must(openTexts(t, map[string]string{"a.py": text}).Search(request))(t).Chunks[0]
	var numbers []int
	for _, line := range chunk.Lines(true) {
		numbers = append(numbers, line.Number)
	}
	if got := fmt.Sprint(numbers, chunk.Extent.LineEnd); got != "[1 2 3 4 0 25 26 27] 28" {
		t.Errorf("got %s", got)
	}
	whole := chunk.Whole()
	if len(whole) != 28 || whole[0].Text != "def ship(" || whole[27].Number != 28 || whole[27].Text != "    done()" {
		t.Errorf("the whole definition is %v", whole)
	}
}

func TestHistoryTeachesTheProjectsWords(t *testing.T) {
	top := sandbox.Repository(t, `
echo 'def a(x): return x' > old.py; echo 'def b(x): return x' > other.py; git add .; git commit -qm Start
echo '# 1' >> old.py; git commit -qam 'Stop vouchers expiring at midnight'
git mv old.py clock.py; git commit -qm Rename`)
	engine := must(Open(Tree{Root: top}, nil))(t)
	defer engine.Close()
	request := Request{Query: "voucher expires too early", Explain: true}
	chunks := must(engine.Search(request))(t).Chunks
	if len(chunks) != 1 || chunks[0].Source != "clock.py" || !strings.Contains(fmt.Sprint(chunks[0].Signals), "Stop vouchers") {
		t.Errorf("got %+v", chunks)
	}
	for _, step := range [][2]string{
		{"git commit -q --allow-empty -m Nothing; git checkout -q --orphan fresh; git commit -qm Again", " "},
		{"echo >> other.py; git commit -qam 'Let a voucher expire'", "other.py:1 "},
	} {
		sandbox.Shell(t, top, step[0])
		if got := places(t, engine, request); got != step[1] {
			t.Errorf("after %s, got %s", step[0], got)
		}
	}
	sandbox.Shell(t, top, "git commit -q --allow-empty -m More; echo >> clock.py; git commit -qam More")
	request = Request{Query: "some_name", Progress: func(int64, int64) { t.Error("a search for a name read the log") }}
	must(engine.Search(request))(t)
}
