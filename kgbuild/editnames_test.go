package kgbuild

import "testing"

func TestEditNames(t *testing.T) {
	for before, want := range map[string]string{
		"anchors:: `*Tool`\r\nsynonyms:: a\r\n":            "anchors:: `*Tool`, Grep, Sed\r\nsynonyms:: a\r\n",
		"- anchors:: A,\n":                                 "- anchors:: A, Grep, Sed\n",
		"[anchors:: A]\n":                                  "[anchors:: A, Grep, Sed]\n",
		"anchors:: Old\nsynonyms:: Old\n":                  "anchors:: Grep, Sed\nsynonyms:: Old\n",
		"anchors:: `*Gone`, `{A,Old,B}*`\nanchors:: C,D\n": "anchors:: `{A,Old,B}*`\nanchors:: C,D, Grep, Sed\n",
		"anchors::\n":                                      "anchors:: Grep, Sed\n",
		"# Tool\n\nsynonyms:: a\n":                         "# Tool\n\nsynonyms:: a\nanchors:: Grep, Sed\n",
	} {
		concept, _ := ParseLoosely("tool.md", []byte(before))
		if got, err := concept.EditNames([]string{"Grep", "Sed"}, []string{"Old", "*Gone"}); string(got) != want || err != nil {
			t.Errorf("%q: got %q, %v", before, got, err)
		}
	}
}
