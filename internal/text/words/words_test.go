package words

import (
	"iter"
	"slices"
	"strings"
	"testing"
)

func TestSplit(t *testing.T) {
	for text, want := range map[string]string{
		"parseHTTP2Frame":     "parse http2 frame",
		"HTTPServer_start":    "http server start",
		"listURLs, utf8Valid": "list urls utf8 valid",
		"CaféÉclair—naïve":    "café éclair naïve",
		"Cafe\u0301":          "café",
		"ПриветМир 世界":        "привет мир 世 界",
		"API를 サーバーを":          "api 를 サーバー を",
		"a\xffb":              "a b",
		"--":                  "",
	} {
		if got := strings.Join(Split(text), " "); got != want {
			t.Errorf("Split(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestTermsMeetAcrossFormsOfAWord(t *testing.T) {
	if got := strings.Join(Terms("How are the connectionPools retried?"), " "); got != "connect pool retri" {
		t.Errorf("got %q", got)
	}
}

func TestPrintable(t *testing.T) {
	if got := Printable("a\x1b[2J\u202eb\t\xff\n"); got != "a[2Jb\t\uFFFD\n" {
		t.Errorf("got %q", got)
	}
}

func TestFormsOfAWordShareAStem(t *testing.T) {
	for _, forms := range [][]string{
		{"Überweisung", "uberweisung", "U\u0308berweisung"}, {"crédits", "credit"}, {"Größe", "GROSSE"},
		{"łódź", "lodz"}, {"İptal", "iptal"}, {"ﬁle", "ＦＩＬＥ", "files"}, {"κωδικός", "ΚΩΔΙΚΟΣ"},
		{"пароль", "пароля", "Паролями"}, {"платёж", "платежа"}, {"الكتاب", "كِتاب"},
		{"결제", "결제를", "결제에서는", "결제들의", "결제입니다", "결제되었습니다", "결제하려면"},
		{"재시도", "재시도를", "재시도한다"}, {"보낸다", "보냅니다", "보내기", "보냈다"},
	} {
		for _, form := range forms {
			if got, want := Terms(form), Terms(forms[0]); len(got) != 1 || got[0] != want[0] {
				t.Errorf("%s gives %q, and %s %q", form, got, forms[0], want)
			}
		}
	}
	for _, pair := range [][2]string{{"결과", "결"}, {"мой", "мои\u0306ка"}, {"かき", "がき"}, {"कम", "काम"}} {
		if a, b := Terms(pair[0]), Terms(pair[1]); a[0] == b[0] {
			t.Errorf("%s and %s are both %q", pair[0], pair[1], a)
		}
	}
}

func TestUnescaped(t *testing.T) {
	for text, want := range map[string]string{
		`"\nquota\texceeded\n"`:             `quota=quota exceeded=exceeded`,
		`\r\nhostName \nServer \\new \"a\"`: `host=host`,
		`\bword\s\x00null\033[1;31mred\0z`:  `word=word null=null red=red z=z`,
		`"\u4f59\u989D" caf\u00e9s`:         `\u4f59=余 \u989D=额 caf\u00e9s=cafés`,
		`\u{fc}ber \U000000e9t\x{e9}`:       `\u{fc}ber=über \U000000e9t\x{e9}=été`,
		`\ud840\udc00 \ud83d\ude00ok`:       `\ud840\udc00=𠀀 ok=ok`,
		`\xd0\xb4\xd0\xb0 \303\274ber`:      `\xd0\xb4\xd0\xb0=да \303\274ber=über`,
		`cr\xe9dit \xe9\xff\x01`:            `cr\xe9dit=crédit`,
		`\u12 \u{ \xg \e[ \`:                ``,
	} {
		var got []string
		for word := range Unescaped(text) {
			got = append(got, text[word.Start:word.End]+"="+word.Word)
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s: got %s, want %s", text, got, want)
		}
	}
}

func FuzzWords(f *testing.F) {
	f.Add(`a\nb \u00e9\ud840\udc00\xe4\xbd\e[1m 결제를 ーßǅ`)
	f.Fuzz(func(t *testing.T, text string) {
		end := 0
		for word := range Unescaped(text) {
			if word.Start < end || word.End <= word.Start || word.End > len(text) {
				t.Fatalf("%+v after %d", word, end)
			}
			end = word.End
		}
		for _, word := range Split(text) {
			if Stem(word) == "" || slices.Contains(Variants(word), "") {
				t.Fatalf("%q has an empty term", word)
			}
			Inflections(word, func(string) iter.Seq[string] { return slices.Values([]string{word}) })
		}
	})
}
