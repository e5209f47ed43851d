package thesaurus

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func ofKeys(keys ...string) *Thesaurus {
	entries := make([]Entry, len(keys))
	for i, key := range keys {
		entries[i] = Entry{key, Term{ID: uint64(i), NTerm: key}}
	}
	return New("", entries)
}

func marked(t *Thesaurus, text string, boundary Boundary) string {
	var out strings.Builder
	done := 0
	for match := range t.Matches(text, boundary) {
		out.WriteString(text[done:match.Start] + "<" + text[match.Start:match.End] + ">")
		done = match.End
	}
	return out.String() + text[done:]
}

func TestInflectedMatches(t *testing.T) {
	vocabulary := ofKeys("café", "Überweisung", "éclair au café", "resume", "uebung", "größe", "ёлка", "c++", "server push")
	for text, want := range map[string]string{
		"cafe": "café", "CAFE\u0301S": "café", "uberweisung": "überweisung", "ueberweisung": "überweisung",
		"U\u0308BERWEISUNG": "überweisung", "an eclair au cafe": "café, éclair au café", "résumé": "resume",
		"Übung": "uebung", "grosse": "größe", "groesse": "größe", "елки": "ёлка", "servers pushed": "server push",
		"c": "", "cafeteria": "", "myCafe": "",
	} {
		var got []string
		for _, match := range vocabulary.InflectedMatches(text) {
			got = append(got, match.Key)
		}
		if strings.Join(got, ", ") != want {
			t.Errorf("%q matches %q, want %q", text, got, want)
		}
	}
}

func TestMatches(t *testing.T) {
	vocabulary := ofKeys("pip", "pip install", "npm", "npm i", "c++", "café", "cafe", "σας", "会话", "kelvin",
		"환불", "サーバー")
	for _, c := range []struct {
		boundary Boundary
		want     string
	}{
		{WholeWords, "pipe; <pip install> x"},
		{WholeWords, "<npm> init, <NPM I> x, my_npm, npm2"},
		{Anywhere, "<npm i>nit <pip>eline"},
		{WholeWords, "<pip \t install>, <pip\u00a0install>, <pip>\ninstall"},
		{WholeWords, "<C++>, c++x"},
		{WholeWords, "<CAFÉ> <cafe\u0301> <cafe> cafés épip"},
		{Anywhere, "cafe\u0300 <cafe>s"},
		{WholeWords, "<σας> <\u212aelvin>"},
		{WholeWords, "用<npm>开始<会话>id"},
		{WholeWords, "<환불>을 <환불>에서는 <환불>합니다 <npm>으로 환불금을 미환불"},
		{WholeWords, "この<サーバー>は サーバーレス"},
		{WholeWords, "\xff<pip>\xc3 <npm>"},
	} {
		text := strings.NewReplacer("<", "", ">", "").Replace(c.want)
		if got := marked(vocabulary, text, c.boundary); got != c.want {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}

func TestMatchesAgreeWithBruteForce(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		keys := rapid.SliceOfN(rapid.StringMatching(`[abé-]{1,3}( [abé]{1,2})?`), 0, 12).Draw(t, "keys")
		text := rapid.StringMatching(`([abABéÉ_-]{1,4}[ .]?){0,10}`).Draw(t, "text")
		boundary := Boundary(rapid.IntRange(0, 1).Draw(t, "boundary"))
		runes, want := []rune(text), ""
		edge := func(i int) bool {
			return boundary == Anywhere || i < 0 || i == len(runes) || strings.ContainsRune(" .-", runes[i])
		}
		for start := 0; start < len(runes); {
			end := len(runes)
			for end > start && (!edge(start-1) || !edge(end) || !slices.Contains(keys, strings.ToLower(string(runes[start:end])))) {
				end--
			}
			if end == start {
				want, start = want+string(runes[start]), start+1
			} else {
				want, start = want+"<"+string(runes[start:end])+">", end
			}
		}
		reopened, err := FromBytes(ofKeys(keys...).Bytes())
		if got := marked(reopened, text, boundary); err != nil || got != want {
			t.Fatalf("got %q, %v, want %q", got, err, want)
		}
	})
}

func TestLookupAndKeys(t *testing.T) {
	store := Term{ID: 1 << 63, NTerm: "store", Display: "Store", URL: "https://example.com"}
	vocabulary := New("n", []Entry{{" Session  Store", store}, {"x", Term{NTerm: "other"}}, {"DB", store}, {"db", Term{NTerm: "late"}}, {" ", store}})
	if got, ok := vocabulary.Lookup("session\tSTORE "); !ok || got != store {
		t.Errorf("Lookup = %v, %v", got, ok)
	}
	for _, absent := range []string{"", "session", "dbs"} {
		if _, ok := vocabulary.Lookup(absent); ok {
			t.Errorf("found %q", absent)
		}
	}
	if got := fmt.Sprint(vocabulary.Keys("store"), vocabulary.Keys("late"), vocabulary.Len()); got != "[session store db] [] 3" {
		t.Error(got)
	}
	var none *Thesaurus
	if _, ok := none.Lookup("db"); ok || none.Keys("store") != nil || marked(none, "db", Anywhere) != "db" {
		t.Error("nil is not empty")
	}
	if flat := vocabulary.Bytes(); func() bool { _, err := FromBytes(flat[:len(flat)-1]); return err == nil }() {
		t.Error("a cut flat form opened")
	}
}

func TestJSONLikeKeepsAFormattersLayout(t *testing.T) {
	vocabulary := ofKeys("a")
	plain := string(vocabulary.JSON())
	tabs := strings.ReplaceAll(plain, "  ", "\t")
	fourWithCR := strings.NewReplacer("  ", "    ", "\n", "\r\n").Replace(plain)
	for older, want := range map[string]string{"": plain, "{}\n": plain, plain: plain, tabs: tabs, fourWithCR: fourWithCR} {
		if got := string(vocabulary.JSONLike([]byte(older))); got != want {
			t.Errorf("over %q: got %q, want %q", older, got, want)
		}
	}
}

func TestParse(t *testing.T) {
	for input, want := range map[string]string{
		`{"name":"n","data":{" PG ":{"id":7,"nterm":"db","display_value":"PostgreSQL","url":null,"pinned":false}}}`: "n[{pg {7 db PostgreSQL }}]",
		"\ufeff\r\n" + `{"data":{"id":1,"nterm":"a","url":"u"},"name":{"id":2,"nterm":"b"}}`:                        "[{data {1 a a u}} {name {2 b b }}]",
		`{"name":"n","data":{"nterm":{"id":1,"nterm":"a"}}}`:                                                        "n[{nterm {1 a a }}]",
		"\n{\"name\":\"n\",\"data\":{\n\"a\":{\"id\":1,\"nterm\":\"a\"},\n\"b\":{\"id\":-1,\"nterm\":\"b\"}}}":      `t.json:4: key "b" needs`,
		"{\n\"name\":\"n\",\n\"data\":[]}":                                                                          "t.json:3: not a thesaurus",
		"{\n<<<<<<< HEAD\n}":                                                                                        "t.json:2: not valid JSON",
		"{\"caf\xe9\":{\"id\":1,\"nterm\":\"a\"}}":                                                                  "t.json:1: not UTF-8",
		"":                       "t.json:1: not valid JSON",
		strings.Repeat("[", 1e6): "t.json:1: not valid JSON",
	} {
		vocabulary, err := Parse("t.json", []byte(input))
		got := fmt.Sprint(err)
		if err == nil {
			got = fmt.Sprint(vocabulary.Name(), slices.Collect(vocabulary.Entries()))
		}
		if !strings.HasPrefix(got, want) {
			t.Errorf("%.80q: got %s, want %s", input, got, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(`{"name":"n\u00e9","data":{"a b":{"id":1,"nterm":"x"},"İ😀\"":{"id":2,"nterm":"y"}}}`, "A  b İ😀\"")
	f.Fuzz(func(t *testing.T, file, text string) {
		vocabulary, err := Parse("", []byte(file))
		if err != nil {
			return
		}
		if again, err := Parse("", vocabulary.JSON()); err != nil || !again.SavedIn(vocabulary.JSON()) {
			t.Fatalf("its own JSON does not read back: %v", err)
		}
		for entry := range vocabulary.Entries() {
			if term, _ := vocabulary.Lookup(entry.Key); term != entry.Term {
				t.Fatalf("%q looks up %v", entry.Key, term)
			}
		}
		for match := range vocabulary.Matches(text, Anywhere) {
			if Key(text[match.Start:match.End]) != match.Key {
				t.Fatalf("%q matched %q", match.Key, text[match.Start:match.End])
			}
		}
	})
}

func BenchmarkMatches(b *testing.B) {
	text := strings.Repeat("The session store keeps SessionStore77 in a cache; see pkg/store.go for more.\n", 1<<14)
	for _, size := range []int{100, 100_000} {
		keys := []string{"session store"}
		for i := range size {
			keys = append(keys, fmt.Sprint([]string{"session", "sessionstore", "cache", "the", "package"}[i%5], i))
		}
		vocabulary := ofKeys(keys...)
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				for range vocabulary.Matches(text, WholeWords) {
				}
			}
		})
	}
}
