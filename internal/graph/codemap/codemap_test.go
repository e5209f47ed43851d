package codemap

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/terraphim/tkg/kgbuild"
)

// files maps paths to their text. An empty text removes the file.
type files map[string]string

func write(t *testing.T, root string, all files) {
	t.Helper()
	for name, text := range all {
		path := filepath.Join(root, strings.Replace(name, "kg/", kgbuild.DefaultDir+"/", 1))
		err := os.MkdirAll(filepath.Dir(path), 0o755)
		if err == nil && text == "" {
			err = os.RemoveAll(path)
		} else if err == nil {
			err = os.WriteFile(path, []byte(text), 0o644)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
}

func build(t *testing.T, root, cache string) *Map {
	t.Helper()
	t.Setenv("TKG_CACHE_DIR", cache)
	source, err := FromGraph(kgbuild.DefaultGraph(root))
	if err != nil {
		t.Fatal(err)
	}
	m, err := Build(t.Context(), source, Options{})
	if err != nil {
		t.Fatal(err)
	}
	return m
}

// buildUntilCancelled cancels a build at its first progress.
func buildUntilCancelled(t *testing.T, root, cache string) {
	t.Helper()
	t.Setenv("TKG_CACHE_DIR", cache)
	source, err := FromGraph(kgbuild.DefaultGraph(root))
	if err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	if _, err := Build(ctx, source, Options{Progress: func(int, int) { cancel() }}); !errors.Is(err, ctx.Err()) {
		t.Fatalf("got %v, want %v", err, ctx.Err())
	}
}

func mapOf(t *testing.T, all files) *Map {
	t.Helper()
	root := t.TempDir()
	write(t, root, all)
	return build(t, root, t.TempDir())
}

// Each case has the concepts "cart", which takes Cart, and "pay", which takes Client and PayGateway.
func TestLinks(t *testing.T) {
	const goPay, rustPay = "package pay\ntype Client struct{}\n", "pub struct Client;\npub struct PayGateway;\n"
	for name, c := range map[string]struct {
		files files
		want  string
	}{
		"a Go method apart from its type": {files{
			"pay/a.go": goPay, "shop/a.go": "package shop\ntype Cart struct{}\n",
			"shop/b.go": "package shop\nimport p \"x/pay\"\nfunc (c Cart) Buy(a, b p.Client, c p.Client) {}\n",
		}, "cart>pay 2 Cart.Buy:Client shop/b.go:3"},
		"a Go library's namesake": {files{
			"pay/a.go": goPay, "shop/a.go": "package shop\nimport \"net/http\"\ntype Cart struct{ c http.Client }\n",
		}, ""},
		"comments and strings": {files{
			"pay.rs": rustPay, "a.rs": "pub struct Cart;\nimpl Cart {\n// PayGateway\nfn f() { g(\"PayGateway\"); } }\n",
		}, ""},
		"a Rust library's namesake": {files{
			"pay/client.rs": rustPay, "shop/a.rs": "use web::client::{\n  Client,\n};\npub struct Cart(Client);\n",
		}, ""},
		"a Rust import": {files{
			"pay/a.rs": rustPay, "shop/a.rs": "use crate::{\n  Client,\n};\npub struct Cart(Client);\n",
		}, "cart>pay 1 Cart:Client shop/a.rs:4"},
		"tests in the file": {files{
			"pay.rs": rustPay, "cart.rs": "pub struct Cart;\n#[cfg(test)]\nmod tests { fn f(_: PayGateway) {} }\n",
		}, ""},
		"a helper in the concept's file": {files{
			"pay.rs": rustPay, "cart.rs": "pub struct Cart;\nfn helper(_: PayGateway) {}\n",
			"misc.rs": "fn other(_: PayGateway) {}\n",
		}, "cart>pay 1 helper:PayGateway cart.rs:2"},
		"a nearer namesake": {files{
			"pay/a.py": "class PayGateway: pass\n", "other/b.py": "class PayGateway: pass\n",
			"other/a.py": "class Cart:\n  g = PayGateway()\n",
		}, ""},
		"a namesake that the import passes over": {files{
			"pay/PayGateway.java": "public class PayGateway {}\n", "shop/old/PayGateway.java": "public class PayGateway {}\n",
			"shop/Cart.java": "import pay.PayGateway;\npublic class Cart extends PayGateway {}\n",
		}, "cart>pay 1 Cart:PayGateway shop/Cart.java:2"},
		"another language": {files{"pay.rs": rustPay, "a.py": "class Cart(PayGateway): pass\n"}, ""},
		"both ways in TypeScript": {files{
			"pay/a.ts":  "import {Cart} from '../shop/a'\nexport class Client { c?: Cart }\n",
			"shop/a.ts": "import {\n Client\n} from '@acme/pay'\nexport class Cart extends Client {}\n",
		}, "cart>pay 1 Cart:Client shop/a.ts:4; pay>cart 1 Client.c:Cart pay/a.ts:2"},
		"a JavaScript library's namesake": {files{
			"pay/a.ts": "export class Client {}\n", "shop/a.ts": "import {Client} from \"pg\"\nexport class Cart extends Client {}\n",
		}, ""},
	} {
		t.Run(name, func(t *testing.T) {
			c.files["kg/cart.md"] = "anchors:: Cart\n"
			c.files["kg/pay.md"] = "anchors:: Client, PayGateway\nanchors-in:: pay*, pay/**\n"
			m := mapOf(t, c.files)
			var got []string
			for _, l := range m.Links {
				e := l.Example
				got = append(got, fmt.Sprintf("%s>%s %d %s:%s %s:%d", l.From, l.To, l.Uses, e.In, e.Name, e.File, e.Line))
			}
			if strings.Join(got, "; ") != c.want || m.Concept("cart").Anchors == 0 || m.Concept("pay").Anchors == 0 {
				t.Errorf("got %q, want %q; concepts %v %v", got, c.want, m.Concepts[0], m.Concepts[1])
			}
		})
	}
}

func TestConcept(t *testing.T) {
	m := mapOf(t, files{
		"kg/aside.md":       "Speaks of [[tool]].\n",
		"kg/tool.md":        "# Tool\n\nanchors:: *Tool\nsynonyms:: gadget, EditTool\n",
		"tools.py":          "class EditTool: pass\nclass ReadTool: pass\n",
		"a.py":              "ReadTool()\nReadTool()\n",
		"b.py":              "ReadTool(EditTool)\n",
		"tests/test_all.py": "ReadTool()\nReadTool()\n", "tests/test_tools.py": "\nEditTool()\n", "tests/test_none.py": "x\n",
		"docs/guide.md": "A gadget.\n\n## Writing a gadget\n", "docs/other.md": "A gadget, in passing.\n",
		"CHANGELOG.md": "# Tool\ntool tool tool\n",
	})
	c := m.Concept("tool")
	got := fmt.Sprint(c.Rank, c.UsedIn, c.Words, c.Definitions, c.Docs, c.Tests, m.Neighbours()["tool"].Related)
	want := "1 2 [gadget] [{ReadTool class tools.py 2 2} {EditTool class tools.py 1 1}] [{docs/guide.md 3}] " +
		"[{tests/test_tools.py 2} {tests/test_all.py 1}] [aside]"
	if got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

// After any edits and cancelled builds, the map that is brought up to date is the one that no cache gives.
func TestCacheChangesNothing(t *testing.T) {
	choices := map[string][]string{
		"kg/cart.md":  {"anchors:: *Cart\n", "anchors:: Big*\nsynonyms:: basket\n", "synonyms:: BigCart\nrelated:: pay\n"},
		"kg/pay.md":   {"anchors:: Pay*, impl Payer\n", "anchors:: Pay*\nanchors-in:: b/**\n", ""},
		"a/cart.py":   {"class BigCart(PayNow): pass\n", "\nclass BigCart: x = PayLater\nclass TinyCart(PayNow): pass\n", ""},
		"a/other.py":  {"class PayNow: pass\n", "def f(): TinyCart(PayLater)\n", ""},
		"b/pay.py":    {"class PayNow(BigCart): pass\n", "class PayLater: pass\nclass PayNow(TinyCart): pass\n", ""},
		"b/test_a.py": {"TinyCart()\n", "PayLater()\n", ""},
		"c/a.go":      {"package c\ntype Payer interface{ Pay() }\n", "package c\ntype Payer interface{ Owe() }\n"},
		"c/b.go":      {"package c\ntype Card struct{}\nfunc (Card) Pay() {}\n", ""},
		"README.md":   {"# Basket\n", "# TinyCart and pay\n", ""},
	}
	names := slices.Sorted(maps.Keys(choices))
	root, cache, random := t.TempDir(), t.TempDir(), rand.New(rand.NewPCG(1, 2))
	for _, name := range names {
		write(t, root, files{name: choices[name][0]})
	}
	for step := range 80 {
		name := names[random.IntN(len(names))]
		write(t, root, files{name: choices[name][random.IntN(len(choices[name]))]})
		if step%4 != 0 {
			time.Sleep(20 * time.Millisecond) // so that the file's stamp is sure
		}
		if step%3 == 0 {
			buildUntilCancelled(t, root, cache)
		}
		want, _ := json.Marshal(build(t, root, t.TempDir()))
		for range 2 {
			if got, _ := json.Marshal(build(t, root, cache)); string(got) != string(want) {
				t.Fatalf("step %d, after %s:\ngot  %s\nwant %s", step, name, got, want)
			}
		}
	}
}

func TestEachCopyOfAFileCounts(t *testing.T) {
	const user = "def f(): BigCart()\n"
	root := t.TempDir()
	write(t, root, files{
		"kg/cart.md": "anchors:: *Cart\n", "cart.py": "class BigCart: pass\n", "a.py": user, "b.py": user, "c.py": user,
	})
	if got := build(t, root, t.TempDir()).Concept("cart").UsedIn; got != 3 {
		t.Errorf("used in %d files, want 3", got)
	}
}

// A large project's facts are not saved after a small edit, so the next build starts from older ones.
func TestEditsAddUpInALargeProject(t *testing.T) {
	project := files{"kg/cart.md": "anchors:: *Cart\n", "cart.py": "class BigCart: pass\n"}
	for i := range 6000 {
		project[fmt.Sprintf("docs/%d.md", i)] = "A cart.\n"
	}
	root, cache := t.TempDir(), t.TempDir()
	write(t, root, project)
	for i, name := range []string{"", "a.py", "b.py", "c.py", "d.py"} {
		if name != "" {
			write(t, root, files{name: "def f(): BigCart()\n"})
		}
		time.Sleep(20 * time.Millisecond) // so that the file's stamp is sure
		if got := build(t, root, cache).Concept("cart").UsedIn; got != i {
			t.Errorf("after %q: used in %d files, want %d", name, got, i)
		}
	}
}
