package outline

import (
	"slices"
	"strings"
)

// maxSignatureLines bounds a signature whose brackets do not close.
const maxSignatureLines = 24

// End returns the offset just past a definition's last line.
func (d *Definition) End(text string) int {
	end := min(len(text), d.endBy(text, len(text)))
	for end > LineEnd(text, d.Line) {
		start := LineStart(text, end-1)
		first := skipSpace(text[:end], start)
		isBlank := strings.TrimSpace(text[first:end]) == ""
		if !isBlank && (first-start > d.Indent || !strings.ContainsAny(text[first:first+1], "#/*")) {
			break
		}
		end = start // blank, or a comment on what follows
	}
	return end
}

// SignatureEnd returns the offset just past the line on which a definition's parameters close.
func (d *Definition) SignatureEnd(text string) int {
	end, depth := d.Line, 0
	for range maxSignatureLines {
		line := text[end:LineEnd(text, end)]
		end += len(line)
		depth += strings.Count(line, "(") - strings.Count(line, ")")
		if depth <= 0 || strings.HasSuffix(strings.TrimSpace(line), ") {") {
			return end
		}
	}
	return LineEnd(text, d.Line)
}

// placeholders start the bodies that only stand in for one.
var placeholders = []string{
	"pass", "...", "raise NotImplemented", "todo!", "unimplemented!", "abstract()", "TODO(",
	"throw new NotImplemented", "throw new UnsupportedOperation",
}

// IsStub reports whether a function only declares what some other one does.
func (o *Outline) IsStub(text string, d *Definition) bool {
	start := d.SignatureEnd(text)
	signature, body := strings.TrimSpace(text[d.Line:start]), ""
	for end := d.End(text); start < end; start = LineEnd(text, start) {
		inComment := slices.ContainsFunc(o.Comments, func(s Span) bool { return s.Start <= start && start < s.End })
		if !inComment && body == "" {
			body = strings.Trim(text[start:LineEnd(text, start)], " \t\r\n{}")
		}
	}
	if body != "" {
		return slices.ContainsFunc(placeholders, func(start string) bool {
			return strings.HasPrefix(body, start) && (start != "pass" || body == start)
		})
	}
	isDeclaration := strings.HasSuffix(signature, ";") && !strings.ContainsAny(signature, "{=")
	return isDeclaration || slices.ContainsFunc([]string{":", "...", "pass"}, func(end string) bool {
		return strings.HasSuffix(signature, end)
	})
}
