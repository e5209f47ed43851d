package symbols

import (
	"bytes"
	"path"
	"regexp"
	"strings"
	"sync"

	"github.com/terraphim/tkg/internal/code/lang"
)

// componentName returns the name that a Vue, Svelte or Astro file gives its component, or "" for a file
// such as index.vue.
func componentName(file string) string {
	stem, _, _ := strings.Cut(path.Base(file), ".")
	if names := identifiers([]byte(stem)); len(names) != 1 || len(names[0]) != len(stem) || !isCapitalised(names[0]) {
		return ""
	}
	return stem
}

// element matches a comment, or the opening tag of a script or style. Its groups are the name and the attributes.
var element = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:<!--|<(script|style)(\s(?:[^>"']|"[^"]*"|'[^']*')*)?>)`)
})

// partKind is what a part of a component's file holds.
type partKind int

const (
	otherPart partKind = iota
	scriptPart
	templatePart
)

// componentParts returns a component's scripts or its template, on their own lines.
func componentParts(source []byte, wanted partKind) (parts []byte, hasJSX bool) {
	whole, kept := source, 0 // the lines before kept are in parts
	take := func(length int, kind partKind) {
		if start := len(whole) - len(source); kind == wanted {
			parts = appendNewlines(parts, whole[kept:start])
			parts = append(append(parts, source[:length]...), ';')
			kept = start + length
		}
		source = source[length:]
	}
	// Astro's script stands between two rules.
	if rest, ruled := bytes.CutPrefix(bytes.TrimLeft(source, " \t\r\n"), []byte("---")); ruled {
		script, _, _ := bytes.Cut(rest, []byte("\n---"))
		take(len(source)-len(rest), otherPart)
		take(len(script), scriptPart)
	}
	for len(source) > 0 {
		var tag [][]byte
		if bytes.HasPrefix(source, []byte("<s")) || bytes.HasPrefix(source, []byte("<!")) {
			tag = element().FindSubmatch(source[:min(len(source), 1<<10)])
		}
		if tag == nil {
			text, _, _ := bytes.Cut(source[1:], []byte{'<'})
			take(1+len(text), templatePart)
			continue
		}
		take(len(tag[0]), otherPart)
		if bytes.HasSuffix(tag[0], []byte("/>")) {
			continue
		}
		closer := "-->"
		if tag[1] != nil {
			closer = "</" + string(tag[1])
		}
		body, _, _ := bytes.Cut(source, []byte(closer))
		kind := otherPart
		if string(tag[1]) == "script" && !bytes.Contains(tag[2], []byte("json")) {
			kind = scriptPart
			hasJSX = hasJSX || bytes.Contains(tag[2], []byte("tsx")) || bytes.Contains(tag[2], []byte("jsx"))
		}
		take(len(body), kind)
	}
	return parts, hasJSX
}

// code matches what is code in a template: a component's tag, a directive's value, or the start of an
// expression, with any keyword such as #if.
var code = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`<([A-Z][\w.]*)|\s(?:v-|[:@#])[^\s="'<>]*="([^"]*)"|(\{)(?:[#:/@]\w+(?: if\b)?|\.\.\.)?`)
})

// templateOf returns the code in a component's template as statements, on the same lines. A tag becomes a call.
func templateOf(doc document) []byte {
	var out []byte
	for rest, _ := componentParts(doc.whole, templatePart); ; {
		at := code().FindSubmatchIndex(rest)
		if at == nil {
			return out
		}
		expression, end, suffix := span{at[4], at[5]}, at[1], ";"
		switch {
		case at[2] >= 0:
			expression, suffix = span{at[2], at[3]}, "();"
		case at[6] >= 0:
			l := newLexer(lang.LanguageOf(".tsx").Mining.Cut, rest[:min(len(rest), end+16<<10)])
			l.at = end
			expression = span{end, end}
			if l.skipBrackets() {
				expression.end, end = l.current.start, l.at
			}
		}
		out = appendNewlines(out, rest[:expression.start])
		out = append(append(out, rest[expression.start:expression.end]...), suffix...)
		rest = rest[end:]
	}
}
