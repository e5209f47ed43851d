package lang

import (
	"strings"
	"testing"
)

func TestIsMinified(t *testing.T) {
	code := strings.Repeat("a(b);", 500)
	for name, c := range map[string]struct {
		text string
		want bool
	}{
		"one line":              {code, true},
		"under a licence":       {"/*\n * MIT\n */\n" + code + "\n", true},
		"many lines":            {strings.Repeat("a(b);\n", 500), false},
		"an image":              {"const logo = '" + strings.Repeat("AAAA", 900) + "';\n", false},
		"code in a long string": {"class A {\n  payload = '" + code + "'\n}\n", false},
	} {
		if got := IsMinified(c.text); got != c.want {
			t.Errorf("%s: got %t", name, got)
		}
	}
}
