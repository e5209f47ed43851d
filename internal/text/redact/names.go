package redact

import "strings"

// secrecy says how strongly a name suggests that its value is a secret.
type secrecy int

const (
	public    secrecy = iota
	ambiguous         // key, signature: secret if the value looks random
	likely            // token, auth: secret unless the value reads as code or prose
	certain           // password, api_key
)

// secrecyOf judges a variable, key, header or flag by its last words, in any case and spelling.
func secrecyOf(name string) secrecy {
	name = strings.TrimRight(name, "0123456789_-.")
	last, rest := lastWord(name)
	previous, _ := lastWord(rest)
	switch last {
	case "prod", "production", "staging", "dev", "test", "live", "old", "new", "value", "base", "b", "hex", "confirmation":
		if of := secrecyOfWords(previous, ""); of > ambiguous {
			return of
		}
		last, rest = lastWord(rest)
		previous, _ = lastWord(rest)
	}
	of := secrecyOfWords(last, previous)
	if of == likely && previous != "" && !some(name, isLower) {
		return certain
	}
	return of
}

func secrecyOfWords(last, previous string) secrecy {
	switch last {
	case "token":
		switch previous {
		case "api", "access", "auth", "refresh", "bearer", "session", "secret", "private", "oauth", "bot", "security":
			return certain
		case "next", "page", "eos", "bos", "pad", "unk", "per", "cancellation", "cancel", "continuation", "unexpected":
			return public
		}
		return likely
	case "key":
		switch previous {
		case "api", "access", "secret", "private", "auth", "signing", "encryption", "master", "account", "license", "subscription", "app", "client", "shared":
			return certain
		case "public", "pub", "cache", "primary", "foreign", "sort", "partition", "idempotency", "host", "gpg":
			return public
		}
		return ambiguous
	case "word", "phrase":
		if previous == "pass" {
			return certain
		}
	case "data":
		if previous == "key" {
			return ambiguous
		}
	case "pass", "pw", "pwd":
		switch previous {
		case "", "render", "first", "second", "last", "next", "single", "proxy":
			return likely
		}
		return certain
	case "auth", "credential", "credentials", "creds", "pat", "sessionid", "jwt":
		return likely
	case "sig", "signature", "salt", "session", "sid":
		return ambiguous
	case "authorization", "cookie", "psk", "passcode", "requirepass", "sshpass":
		return certain
	}
	for _, ending := range [...]string{"password", "passwd", "passphrase", "secret", "apikey", "accesskey", "secretkey", "privatekey", "token", "storepass", "keypass"} {
		if strings.HasSuffix(last, ending) && last != "nopasswd" {
			return certain
		}
	}
	return public
}

// lastWord splits off the last word of a snake, kebab or camel-case name, in lower case.
func lastWord(name string) (word, rest string) {
	end := skipBack(name, len(name), func(c byte) bool { return !isLetter(c) })
	start := skipBack(name, end, isLower)
	if start == end {
		start = skipBack(name, end, isUpper)
	} else if isUpper(byteAt(name, start-1)) {
		start--
	}
	return strings.ToLower(name[start:end]), name[:start]
}

// given settles an ambiguous name in a variable or query, where even a hash is likely a key.
func (s secrecy) given(value string) secrecy {
	if s == ambiguous && len(value) >= 8 && some(value, isDigit) {
		return likely
	}
	return s
}

// admits reports whether value, given literally to a name of this secrecy, is a secret.
func (s secrecy) admits(value string) bool {
	switch {
	case s == public || isPlaceholder(value) || isPath(value):
		return false
	case s == ambiguous:
		return looksRandom(value)
	}
	return true
}

// isPlaceholder knows values that only stand for a secret: $TOKEN, <token>, {{ token }}, ***, null.
func isPlaceholder(value string) bool {
	if !some(value, func(c byte) bool { return isAlnum(c) || c >= 0x80 }) {
		return true
	}
	first, inner, last := value[0], value[1:], value[len(value)-1]
	switch {
	case first == '$' && (isOneOf(byteAt(inner, 0), "({") || isVariable(inner)):
		return true
	case first == '<' && last == '>', first == '{' && last == '}' && !strings.Contains(value, `":`):
		return true
	case first == '%' && (len(value) == 2 || last == '%'), first == '[' && strings.HasSuffix(value, "REDACTED]") && !strings.Contains(inner, "["):
		return true
	}
	switch strings.ToLower(value) {
	case "true", "false", "null", "nil", "none", "undefined", "yes", "no", "on", "off", "0", "1", "include", "omit", "same-origin":
		return true
	}
	return false
}

// isVariable tells the name in $DB_PASS or $pass from the rest of a password such as $ecr3T.
func isVariable(name string) bool {
	name = strings.TrimPrefix(name, "env:")
	return all(name, isWordByte) && (!some(name, isLower) || !some(name, isDigit))
}

// isPath tells a file's path from base64 that happens to start with a slash.
func isPath(value string) bool {
	const awsSecretLength = 40
	if strings.HasPrefix(value, "~/") || strings.HasPrefix(value, "./") || strings.HasPrefix(value, "../") {
		return true
	}
	top, _, _ := strings.Cut(strings.TrimPrefix(value, "/"), "/")
	isFolder := all(top, isLower) && len(top) > 2 || len(top) < len(value)-1 && all(value, isTokenByte) && !looksRandom(value) && len(value) != awsSecretLength
	return strings.HasPrefix(value, "/") && isFolder && !strings.ContainsAny(value, "+=")
}

// looksRandom reports whether value is long and switches between digits and cases as words do
// not. A hash does not count.
func looksRandom(value string) bool {
	if len(value) < 16 || !all(value, isTokenByte) || all(value, func(c byte) bool { return isHex(c) || c == '-' }) {
		return false
	}
	switches := 0
	for i := 1; i < len(value); i++ {
		a, b := value[i-1], value[i]
		if isLower(a) && isUpper(b) || isDigit(a) && isLetter(b) || isLetter(a) && isDigit(b) {
			switches++
		}
	}
	return switches*5 >= len(value) && !strings.ContainsAny(value, ".:")
}

// isStatusWord knows the types, keywords and complaints that follow "password:" in code and in errors.
func isStatusWord(word string) bool {
	const known = " string str int bool boolean bytes any text varchar char number object optional secretstr secretstring" +
		" await impl new self this mut func function fn match if lambda typeof the a an is was not must cannot can please" +
		" required missing invalid expired incorrect wrong denied failed error empty unset unknown unauthorized permission" +
		" authentication command password token secret enabled disabled default bearer basic ok found set read write "
	return len(word) < 16 && strings.Contains(known, " "+strings.ToLower(word)+" ")
}
