package shape

import (
	"regexp"
	"strings"
	"sync"
)

// Redaction masks a password where it is sure of one, since the local text must still run. These places
// are less sure, which is enough to keep even a plain word there from being published.
var passwordPlaces = sync.OnceValue(func() (places []*regexp.Regexp) {
	const (
		word     = `["']?(\pL+)`
		password = `(?i:pass(?:word|wd|phrase|code)?|pwd|secret|pin|otp)`
	)
	for _, place := range []string{
		`(?:^|[\s_-])` + password + `(?:[_-]\w+)*=` + word,                 // DB_PASSWORD_ADMIN=V
		`\s--?` + password + ` +` + word,                                   // --otp V
		`\s(?:-[uU]|--user(?:name)?)[ =]\S+ (?:[^|;&\n]* )?-[pP] +` + word, // -u kim -p V
		`\s(?:-[uUa]|--user|--auth|--login)[ =]["']?[\w.@-]+:` + word,      // -u kim:V
		`[\s/"'][\w.-]+:` + word + `@`,                                     // kim:V@host
		`\b(?:https?|ftps?)://` + word + `@`,                               // https://V@host
		`(?:^|[\s/])(?:log_?in|sign_?in|add_?user)(?:\.\w+)? +\w[\w.@-]* +` + // ./login kim V
			word + `["']?(?:$| *[|;&\n]| -)`,
	} {
		places = append(places, regexp.MustCompile(place))
	}
	return places
})

// passwordsIn returns, in lower case, the words of commands that stand where a password would.
func passwordsIn(commands []string) (passwords []string) {
	for _, place := range passwordPlaces() {
		for _, command := range commands {
			for _, match := range place.FindAllStringSubmatch(command, -1) {
				passwords = append(passwords, strings.ToLower(match[1]))
			}
		}
	}
	return passwords
}

var credentialWord = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)passw|passphrase|secret|credential|log_?in|authenticat|unauthori|\btoken\b`)
})

// unlistedOperands returns the long words that stand alone in a command, as a password would, and are not on the
// list. Elsewhere sunflower passes for sun and flower.
func unlistedOperands(command string) (operands []string) {
	for field := range strings.FieldsSeq(command) {
		word := strings.Trim(field[strings.LastIndexByte(field, '=')+1:], `"'`)
		lower := strings.ToLower(word)
		if len(word) > shortWord && !isListed(lower) && isListedOrJoined(lower) {
			operands = append(operands, word)
		}
	}
	return operands
}
