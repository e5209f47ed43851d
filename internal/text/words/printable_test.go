package words

import "testing"

func TestOneLineAndShorten(t *testing.T) {
	for text, want := range map[string]string{
		"a \r\n\tb\x00c": "a b c", "größer": "größ…", "größe": "größe", "a\u202eb\xff": "ab\uFFFD", "": "",
	} {
		if got := Shorten(OneLine(text), 5); got != want {
			t.Errorf("%q gives %q, want %q", text, got, want)
		}
	}
}
