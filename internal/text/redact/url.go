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
		digits := skip(rest, 0, isDigit)
		isPort := digits > 0 && !isLetter(byteAt(rest, digits))
		if end < 0 && hasColon && all(user, isNameByte) && !isPlaceholder(rest) && !isPort {
			end = strings.IndexByte(near, '@') // the password holds a / ? or #
		}
		if end < 0 {
			continue
		}
		// A later @ that a host follows is the real one: the password holds both @ and /.
		last := strings.LastIndexByte(near, '@')
		if hasColon && last > end && near[last-1] != '/' && isHost(near[last+1:]) {
			end = last
		}
		user, password, _ := strings.Cut(near[:end], ":")
		if len(user) >= 20 && some(user, isDigit) && all(user, isSlugByte) {
			spans = append(spans, span{start, start + len(user)})
		}
		if !isPlaceholder(password) {
			spans = append(spans, span{start + end - len(password), start + end})
		}
	}
	return spans
}

// isHost reports whether text starts with a host's name, and not with a version as in pkg@1.2 or repo.git@v1.
func isHost(text string) bool {
	version := strings.TrimPrefix(text, "v")
	numbers := text[:skip(text, 0, func(c byte) bool { return isDigit(c) || c == '.' })]
	return isLetter(byteAt(version, 0)) || strings.Count(numbers, ".") == 3
}
