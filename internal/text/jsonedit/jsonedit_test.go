package jsonedit

import (
	"encoding/json"
	"math/rand/v2"
	"strings"
	"testing"
)

var (
	list  = []string{"a", "b"}
	added = json.RawMessage(`{"x":1}`)
)

var layouts = []struct{ before, after string }{
	{"", "{\n  \"a\": {\n    \"b\": [\n      {\n        \"x\": 1\n      }\n    ]\n  }\n}\n"},
	{`{"z":1e3}`, `{"z":1e3,"a": {"b":[{"x":1}]}}`},
	{`{"a": {"b": [1, 2 ]}}`, `{"a": {"b": [1, 2, {"x":1} ]}}`},
	{`{"a":1,"\u0061":{"b":[0]}}`, `{"a":1,"\u0061":{"b":[0,{"x":1}]}}`},
	{
		"\uFEFF{\r\n\t\"a\": {\r\n\t\t\"b\": [ ]\r\n\t}\r\n}",
		"\uFEFF{\r\n\t\"a\": {\r\n\t\t\"b\": [\r\n\t\t\t{\r\n\t\t\t\t\"x\": 1\r\n\t\t\t}\r\n\t\t]\r\n\t}\r\n}",
	},
}

func TestAppendFollowsTheLayout(t *testing.T) {
	for _, c := range layouts {
		doc, err := Parse([]byte(c.before))
		if err == nil {
			err = doc.Append(list, added)
		}
		if err != nil || string(doc.Bytes()) != c.after {
			t.Errorf("%q became %q (%v), want %q", c.before, doc.Bytes(), err, c.after)
		}
	}
}

func TestRefusals(t *testing.T) {
	for text, want := range map[string]string{
		"{\n// why\n}":                  "line 2",
		`{"a":1,}`:                      "line 1",
		`[]`:                            "not a JSON object",
		`{"a":null}`:                    "a is not an object",
		`{"a":{"b":"c"}}`:               "a.b is not an array",
		strings.Repeat(`{"a":`, 10_001): "depth",
	} {
		doc, err := Parse([]byte(text))
		if err == nil {
			err = doc.Append(list, added)
		}
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.20q: %v, want %q", text, err, want)
		}
	}
}

func TestRemoveFirstMember(t *testing.T) {
	doc, _ := Parse([]byte("{\n  \"a\": {\"b\": [1]},\n  \"c\": 2\n}"))
	doc.Remove("a", "b", "0")
	if got := string(doc.Bytes()); got != "{\n  \"c\": 2\n}" {
		t.Errorf("got %q", got)
	}
}

func FuzzRemoveUndoesAppend(f *testing.F) {
	for _, c := range layouts {
		f.Add(c.before)
	}
	f.Add(" { }\n")
	f.Add(`{"a":{},"c":[true,null,-1,"]"]}`)
	f.Fuzz(removeUndoesAppend)
}

func TestRemoveUndoesAppendInAnyLayout(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	for range 2000 {
		inner := pick("", `"b" : [ ]`, `"b" : [ 1 , "]" ]`, `"z" : null`, `"b" : [ { } ] , "z" : 0`)
		shape := " { " + pick("", `"z" : -1e3`, `"a" : { `+inner+` }`, `"a" : { `+inner+` } , "z" : "\\\""`) + " } "
		var text strings.Builder
		for token := range strings.SplitSeq(shape, " ") {
			text.WriteString(token + pick("", " ", "\n", "\r\n\t", "\n\n    "))
		}
		if !json.Valid([]byte(text.String())) {
			t.Fatalf("the test made %q", text.String())
		}
		removeUndoesAppend(t, text.String())
	}
}

func removeUndoesAppend(t *testing.T, text string) {
	doc, err := Parse([]byte(text))
	if err != nil || doc.Append(list, added) != nil {
		return
	}
	reread, err := Parse(doc.Bytes())
	if err != nil {
		t.Fatalf("%q became %q: %v", text, doc.Bytes(), err)
	}
	all := members(reread.Get(list...))
	last := all[len(all)-1]
	if last.value.Get("x").Int() != 1 {
		t.Fatalf("%q became %q", text, doc.Bytes())
	}
	reread.Empties = doc.Empties
	if reread.Remove("a", "b", last.name); string(reread.Bytes()) != text {
		t.Fatalf("%q came back as %q", text, reread.Bytes())
	}
}
