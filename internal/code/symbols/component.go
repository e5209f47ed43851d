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

// splitComponent separates a component's scripts from its template. Both keep their lines.
func splitComponent(source []byte) (scripts, template []byte, hasJSX bool) {
	take := func(length int, isScript, isTemplate bool) {
		part := source[:length]
		source = source[length:]
		scripts, template = appendOrSkip(scripts, part, isScript), appendOrSkip(template, part, isTemplate)
	}
	// Astro's script stands between two rules.
	if rest, ruled := bytes.CutPrefix(bytes.TrimLeft(source, " \t\r\n"), []byte("---")); ruled {
		script, _, _ := bytes.Cut(rest, []byte("\n---"))
		take(len(source)-len(rest), false, false)
		take(len(script), true, false)
	}
	for len(source) > 0 {
		var tag [][]byte
		if bytes.HasPrefix(source, []byte("<s")) || bytes.HasPrefix(source, []byte("<!")) {
			tag = element().FindSubmatch(source[:min(len(source), 1<<10)])
		}
		if tag == nil {
			text, _, _ := bytes.Cut(source[1:], []byte{'<'})
			take(1+len(text), false, true)
			continue
		}
		take(len(tag[0]), false, false)
		if bytes.HasSuffix(tag[0], []byte("/>")) {
			continue
		}
		closer := "-->"
		if tag[1] != nil {
			closer = "</" + string(tag[1])
		}
		body, _, _ := bytes.Cut(source, []byte(closer))
		isScript := string(tag[1]) == "script" && !bytes.Contains(tag[2], []byte("json"))
		hasJSX = hasJSX || isScript && (bytes.Contains(tag[2], []byte(`tsx`)) || bytes.Contains(tag[2], []byte(`jsx`)))
		take(len(body), isScript, false)
	}
	return scripts, template, hasJSX
}

func appendOrSkip(out, part []byte, keep bool) []byte {
	if keep {
		return append(append(out, part...), ';')
	}
	return appendNewlines(out, part)
}

// code matches what is code in a template: a component's tag, a directive's value, or the start of an
// expression, with any keyword such as #if.
var code = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`<([A-Z][\w.]*)|\s(?:v-|[:@#])[^\s="'<>]*="([^"]*)"|(\{)(?:[#:/@]\w+(?: if\b)?|\.\.\.)?`)
})

// templateOf returns the code in a component's template as statements, on the same lines. A tag becomes a call.
func templateOf(doc document) []byte {
	var out []byte
	for rest := doc.markup; ; {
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
