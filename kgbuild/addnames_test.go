package kgbuild

import "testing"

func TestAddNames(t *testing.T) {
	for before, want := range map[string]string{
		"anchors:: `*Tool`\r\nsynonyms:: a\r\n": "anchors:: `*Tool`, Grep, Sed\r\nsynonyms:: a\r\n",
		"- anchors:: A,\n":                      "- anchors:: A, Grep, Sed\n",
		"[anchors:: A]\n":                       "[anchors:: A, Grep, Sed]\n",
		"anchors::\n":                           "anchors:: Grep, Sed\n",
		"# Tool\n\nsynonyms:: a\n":              "# Tool\n\nsynonyms:: a\nanchors:: Grep, Sed\n",
	} {
		concept, _ := ParseLoosely("tool.md", []byte(before))
		if got, err := concept.AddNames([]string{"Grep", "Sed"}); string(got) != want || err != nil {
			t.Errorf("%q: got %q, %v", before, got, err)
		}
	}
}
