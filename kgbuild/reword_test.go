package kgbuild

import "testing"

func TestReword(t *testing.T) {
	for _, c := range []struct {
		file string
		Rewording
		want string
	}{
		{"# A\r\n\r\nOld\r\ntext.\r\n\r\nsynonyms:: b\r\n", Rewording{Description: new("New.")}, "# A\r\n\r\nNew.\r\n\r\nsynonyms:: b\r\n"},
		{"# A\n\nsynonyms:: b\n", Rewording{Description: new("anchors:: X")}, "# A\n\n`anchors::` X\n\nsynonyms:: b\n"},
		{"# A\nsynonyms:: b\n", Rewording{Description: new("New.")}, "# A\n\nNew.\n\nsynonyms:: b\n"},
		{"synonyms:: b", Rewording{Description: new("New.")}, "synonyms:: b\n\nNew.\n"},
		{"", Rewording{Description: new("New.")}, "New.\n"},
		{"Old.\n\n```\nopen", Rewording{Notes: []string{"Old.", "# Note"}}, "Old.\n\n`#` Note\n\n```\nopen"},
		{"Old.\n\n<!-- seen 1 -->\n", Rewording{Comment: "seen 2", Replaces: "seen "}, "Old.\n\n<!-- seen 2 -->\n"},
	} {
		concept, err := Parse("a.md", []byte(c.file))
		if err != nil {
			t.Fatal(err)
		}
		if got := string(concept.Reword(c.Rewording)); got != c.want {
			t.Errorf("%q became %q, want %q", c.file, got, c.want)
		}
	}
}
