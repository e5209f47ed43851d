package redact

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// labelledSecrets finds the value after a label in another language, or after a full-width separator.
func labelledSecrets(text string) (spans []span) {
	for at := 0; at < len(text); {
		length := strings.IndexAny(text[at:], ":=：＝")
		if length < 0 {
			break
		}
		separator := at + length
		_, size := utf8.DecodeRuneInString(text[separator:])
		at = separator + size
		if !isLabel(text[max(0, separator-maxName):separator], size > 1) {
			continue
		}
		if value := labelledValue(text, at); value.end > value.start {
			spans, at = append(spans, value), value.end
		}
	}
	return spans
}

func isLabel(before string, isFullWidth bool) bool {
	before = strings.TrimRight(before, " \t\u00a0\"'")
	head := strings.TrimRightFunc(before, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsMark(r) })
	word := strings.ToLower(before[len(head):])
	if word == "" {
		return false
	}
	// Compounds, and scripts with no spaces, put the telling part last.
	isKnown := slices.ContainsFunc(lists().Labels, func(label string) bool { return strings.HasSuffix(word, label) })
	return isKnown || isFullWidth && secrecyOf(before[skipBack(before, len(before), isNameByte):]) >= likely
}

// labelledValue is empty for what reads as prose, which in these languages is mostly not ASCII.
func labelledValue(text string, after int) span {
	near := text[:min(len(text), after+maxValue)]
	start := len(near) - len(strings.TrimLeft(near[after:], " \t\u00a0\u3000「“«"))
	if inside, quoted := quotedAt(near, start, 0); quoted {
		if value := text[inside.start:inside.end]; certain.admits(value) {
			return inside
		}
		return span{}
	}
	end := assignment{}.bareEnd(near, start)
	if closing := strings.IndexAny(near[start:end], "，。；、）」”»"); closing >= 0 {
		end = start + closing
	}
	value := text[start:end]
	isASCII := !some(value, func(c byte) bool { return c >= utf8.RuneSelf })
	isLastWord := !isLetter(byteAt(near, skip(near, end, isBlank))) && byteAt(near, end+1) < utf8.RuneSelf
	isWord := isASCII && (isLastWord || !isBlank(byteAt(near, end))) && !isStatusWord(strings.TrimRight(value, ".!"))
	if !certain.admits(value) || !isWord && !looksChosen(value) {
		return span{}
	}
	return span{start, end}
}
