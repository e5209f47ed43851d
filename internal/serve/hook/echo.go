package hook

import (
	"strings"

	"github.com/tidwall/gjson"

	"github.com/terraphim/tkg/internal/text/jsonfile"
	"github.com/terraphim/tkg/internal/text/redact"
)

// redactStrings masks the secrets in each string of valid JSON, and keeps every other byte.
func redactStrings(payload []byte) []byte {
	redactor := redact.FromEnvironment()
	redactor.Home = "" // whatever reads the payload next needs its real paths
	var out []byte
	for rest := string(payload); ; {
		at := strings.IndexByte(rest, '"')
		if at < 0 {
			return append(out, rest...)
		}
		text := gjson.Parse(rest[at:])
		if masked := redactor.Text(text.Str); masked != text.Str {
			out = append(append(out, rest[:at]...), jsonfile.Quote(masked)...)
		} else {
			out = append(out, rest[:at+len(text.Raw)]...)
		}
		rest = rest[at+len(text.Raw):]
	}
}
