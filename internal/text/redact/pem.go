package redact

import "strings"

// privateKeys finds the body of each PEM private key, even one that lost its first or last line.
func privateKeys(text string) []span {
	var spans []span
	done := 0
	for at := range occurrences(text, "PRIVATE KEY") {
		if at < done {
			continue
		}
		inLabel := func(c byte) bool { return isUpper(c) || isDigit(c) || c == ' ' }
		label, after := skipBack(text, at, inLabel), skip(text, at, inLabel)
		done = after
		if byteAt(text, label-1) != '-' || byteAt(text, after) != '-' {
			continue
		}
		var body span
		if kind := strings.TrimSpace(text[label:at]); strings.HasPrefix(kind, "BEGIN") {
			body.start = skip(text, after, func(c byte) bool { return c == '-' })
			body.end = pemEnd(text, body.start)
			done = max(done, body.end)
		} else if strings.HasPrefix(kind, "END") {
			body.end = skipBack(text, label, func(c byte) bool { return c == '-' })
			body.start = skipBack(text, body.end, func(c byte) bool { return isBase64(c) || !isInLine(c) })
		}
		body.start = skip(text[:body.end], body.start, func(c byte) bool { return !isVisible(c) })
		body.end = skipBack(text, body.end, func(c byte) bool { return !isVisible(c) })
		if body.end-body.start >= 8 && some(text[body.start:body.end], isAlnum) {
			spans = append(spans, body)
		}
	}
	return spans
}

func isBase64(c byte) bool { return isAlnum(c) || c == '+' || c == '/' || c == '=' }

// pemEnd returns where the END line starts or, without one, where the lines of base64 stop.
func pemEnd(text string, start int) int {
	rest := text[start:]
	dashes := strings.Index(rest, "----")
	if dashes >= 0 && strings.HasPrefix(strings.TrimLeft(rest[dashes:], "- "), "END") {
		return start + dashes
	}
	end := start
	for {
		word := skip(text, end, func(c byte) bool { return !isVisible(c) })
		next := skip(text, word, func(c byte) bool { return isBase64(c) || c == '\\' })
		if header := text[word:]; strings.HasPrefix(header, "Proc-Type:") || strings.HasPrefix(header, "DEK-Info:") {
			next = skip(text, word, isInLine)
		} else if next == word || next-word < 16 && next < len(text) && text[next-1] != '=' {
			return end
		}
		end = next
	}
}
