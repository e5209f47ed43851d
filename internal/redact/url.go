package redact

import "strings"

// urlCredentials finds the password in scheme://user:password@host, or a token in the user's place.
func urlCredentials(text string) []span {
	var spans []span
	for at := range occurrences(text, "://") {
		start := at + len("://")
		near := text[start:min(len(text), start+16*maxValue)]
		near, _, _ = strings.Cut(near, "://")
		near = near[:skip(near, 0, func(c byte) bool { return isVisible(c) && c != '"' && c != '`' })]
		authority := skip(near, 0, func(c byte) bool { return !isOneOf(c, "/?#") })
		end := strings.LastIndexByte(near[:authority], '@')
		user, rest, hasColon := strings.Cut(near[:authority], ":")
		if port := skip(rest, 0, isDigit); end < 0 && hasColon && all(user, isNameByte) && !isPlaceholder(rest) && (port == 0 || isLetter(byteAt(rest, port))) {
			end = strings.IndexByte(near, '@') // what follows the colon is no port, so the password holds a / ? or #
		}
		if end < 0 {
			continue
		}
		user, password, _ := strings.Cut(near[:end], ":")
		if len(user) >= 20 && some(user, isDigit) && all(user, isWordByte) {
			spans = append(spans, span{start, start + len(user)})
		}
		if !isPlaceholder(password) {
			spans = append(spans, span{start + end - len(password), start + end})
		}
	}
	return spans
}
