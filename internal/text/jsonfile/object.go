package jsonfile

import (
	"encoding/json"
	"strings"
)

// Quote writes text as a string of JSON, which is one of TOML and of JavaScript too.
func Quote(text string) string {
	var buf strings.Builder
	encoder := json.NewEncoder(&buf)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(text) // a string always encodes
	return strings.TrimSuffix(buf.String(), "\n")
}

// Object is a JSON object as its encoded members. Writing it so spares each hook the time that
// encoding/json takes to learn a struct.
type Object []string

// Text adds a string, unless it is empty.
func (o *Object) Text(key, value string) {
	if value != "" {
		*o = append(*o, `"`+key+`":`+Quote(value))
	}
}

func (o Object) String() string { return "{" + strings.Join(o, ",") + "}" }
