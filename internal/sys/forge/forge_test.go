package forge

import "testing"

func TestSourceOf(t *testing.T) {
	const gitea = "http://git.example:3000/forge/"
	for remote, want := range map[string]Source{
		"https://github.com/acme/shop.git":                  "https://github.com/acme/shop/blob/fix/%231/my%20app/",
		"https://kim:made-up@github.com/acme/shop/":         "https://github.com/acme/shop/blob/fix/%231/my%20app/",
		"git@gitlab.example:acme/web/shop.git":              "https://gitlab.example/acme/web/shop/-/blob/fix/%231/my%20app/",
		"ssh://git@git.example:2222/acme/shop.git":          "http://git.example:3000/forge/acme/shop/src/branch/fix/%231/my%20app/",
		"http://t:made-up@git.example:3000/forge/acme/shop": "http://git.example:3000/forge/acme/shop/src/branch/fix/%231/my%20app/",
		"https://unknown.example/acme/shop":                 "",
		"/srv/github/shop.git":                              "",
		"":                                                  "",
	} {
		if got := sourceOf(remote, gitea, revision{"branch", "fix/#1"}, "my app/"); got != want {
			t.Errorf("%q gives %q, want %q", remote, got, want)
		}
	}
}

func TestParse(t *testing.T) {
	if got, err := Parse("https://a.example/tree"); got != "https://a.example/tree/" || err != nil {
		t.Errorf("got %q, %v", got, err)
	}
	for _, bad := range []string{"javascript:alert(1)", "a.example/x", "https://kim:pw@a.example/", "https://a.example/?x"} {
		if _, err := Parse(bad); err == nil {
			t.Errorf("%q was accepted", bad)
		}
	}
}
