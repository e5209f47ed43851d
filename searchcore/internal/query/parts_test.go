package query

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

func TestFrames(t *testing.T) {
	for trace, want := range map[string]string{
		"Traceback (most recent call last):\n  File \"/v/site-packages/flask/app.py\", line 9, in wsgi\n    go()\n" +
			"  File \"C:\\app\\shop\\ledger.py\", line 2, in post\n    raise\nValueError: no": "0 app/shop/ledger.py:2 post; 1 flask/app.py:9 wsgi installed",
		"~/shop/ledger.py in post(self)\n     11 a = 1\n---> 12 raise\nValueError: no":                           "0 ~/shop/ledger.py:0 post",
		"E\nshop/ledger.py:7: in post\n    raise":                                                                "0 shop/ledger.py:7 post",
		"TypeError: no\n    at Cart.add (/app/src/cart.js:3:9)\n    at /app/node_modules/koa/lib/app.js:8:1":     "0 app/src/cart.js:3 add; 1 koa/lib/app.js:8  installed",
		"Error\nadd@http://localhost/src/cart.js:3:9":                                                            "0 localhost/src/cart.js:3 add",
		"java.lang.Error: no\n\tat com.shop.Cart.add(Cart.java:3)\n\tat com.shop.Main.main(Main.java:8)":         "0 Cart.java:3 add; 1 Main.java:8 main",
		"Error\n   at Shop.Cart.Add(Int32 n) in C:\\src\\Cart.cs:line 3":                                         "0 src/Cart.cs:3 Add",
		"panic: no\nmain.(*Cart).Add(0xc0, {0x1})\n\t/app/cart.go:3 +0x1d":                                       "0 app/cart.go:3 Add",
		"thread 'main' panicked at src/cart.rs:3:9:\nno\n   2: shop::main::h0123456789abcdef\n  at ./src/a.rs:8": "0 src/cart.rs:3 ; 0 ./src/a.rs:8 main",
		"lib/cart.rb:3:in `add': no (Error)\n\tfrom lib/a.rb:8:in 'Shop#run'":                                    "0 lib/cart.rb:3 add; 1 lib/a.rb:8 run",
		"Crash\n#1  0x0000 in cart_add (n=1) at src/cart.c:3":                                                    "0 src/cart.c:3 cart_add",
		"Slow\nSee https://example.com/shop/blob/main/src/cart.js#L3 and Node.js":                                "-1 example.com/shop/blob/main/src/cart.js:3 ; -1 Node.js:0 ",
	} {
		var got []string
		for _, place := range Parse(trace, nil).Places {
			text := fmt.Sprintf("%d %s:%d %s", place.Depth, place.Path, place.Line, place.Function)
			if place.Installed {
				text += " installed"
			}
			got = append(got, text)
		}
		if strings.Join(got, "; ") != want {
			t.Errorf("%s\ngot  %s\nwant %s", trace, strings.Join(got, "; "), want)
		}
	}
}

func TestAReportIsReadByItsParts(t *testing.T) {
	const report = "# Totals drift\n<!-- Fill in the zebra -->\n### Quokka version\n- [x] I searched the okapi\n" +
		"A test shows that `round_half` is off, see https://example.com/gnu\n```py\nledger.post(entry)\n```\n"
	for _, text := range []string{report, strings.ReplaceAll(report, "\n", "\r\n")} {
		q := Parse(text, nil)
		var terms []string
		for _, term := range q.Terms {
			terms = append(terms, fmt.Sprintf("%s:%.0f%.0f%.0f", term.Term, term.Title, term.Prose, term.Code))
		}
		slices.Sort(terms)
		const want = "drift:100 entri:001 half:010 ledger:001 off:010 post:001 round:010 show:010 test:010 total:100"
		if got := strings.Join(terms, " "); got != want || q.Type != Report || q.AsksFor != 0 {
			t.Errorf("got %s, in %+v", got, q)
		}
	}
}
