// Package shape makes a command or a message safe to publish unread. A secret need have no known shape or
// name, so this goes the other way from redaction: a word stays only if it is plain, or is public already.
package shape

import (
	"maps"
	"net/netip"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/terraphim/tkg/internal/text/redact"
)

// The placeholders. A shell reads each as one word, which <value> would not be.
const (
	value   = "[VALUE]"
	path    = "[PATH]"
	email   = "[EMAIL]"
	address = "[IP]"
)

// IsPlaceholder reports whether text only stands for something that was left out.
func IsPlaceholder(text string) bool {
	return slices.Contains([]string{value, path, email, address, redact.Mask}, text)
}

// Context is what is known of some texts besides their words.
type Context struct {
	// Commands are those among the texts. The programs that they run stay, and what they give as a password goes.
	Commands []string
	// Private holds the values of the user's settings, which stay only if they are public.
	Private []string
	// Public is called at most once, with the doubtful words, and returns those that may stay all the same.
	Public func(doubtful []string) []string
}

// Texts replaces, in place, each word that is not plain.
func Texts(texts []*string, known Context) {
	s := newShaper(known.Commands, texts)
	s.programs, s.private = programsIn(known.Commands), append(s.private, known.Private...)
	for _, command := range known.Commands {
		s.private = append(s.private, unknownOperands(command)...)
	}
	for _, text := range texts {
		s.text(*text)
	}
	if len(s.doubtful) > 0 {
		s.public = known.Public(slices.Sorted(maps.Keys(s.doubtful)))
	}
	for _, text := range texts {
		*text = s.text(*text)
	}
}

type shaper struct {
	doubtful                             map[string]bool
	programs, passwords, private, public []string
	// wary is set where the texts speak of credentials, so that a short word is not plain for that alone.
	wary bool
}

func newShaper(commands []string, texts []*string) *shaper {
	wary := slices.ContainsFunc(texts, func(text *string) bool { return credentialWord().MatchString(*text) })
	s := &shaper{doubtful: map[string]bool{}, passwords: passwordsIn(commands), wary: wary}
	for _, command := range commands {
		s.private = append(s.private, unlistedOperands(command)...)
	}
	return s
}

var (
	fieldPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[^\s\p{Z}]+`) })
	// A field is a word between what may open and close it: quotes, brackets, a redirection, a stop.
	fieldParts = sync.OnceValue(func() *regexp.Regexp {
		const (
			opening = `(?:\d?[<>]+&?|\$[({]|["'\x60‘“(\[{])*`
			closing = `\]?(?::\d{1,5}){0,2}["'\x60’”()\]}>,;:.!?]*`
		)
		return regexp.MustCompile(`^(` + opening + `)(.*?)(` + closing + `)$`)
	})
	// An assignment is NAME= or --name=.
	assignment = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^-{0,2}[A-Za-z_][\w.-]*=`) })
	// These are a name's usual shapes, and need not read as words.
	plainName   = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(?:[A-Z_]{1,20}|--[a-z-]+)=$`) })
	programName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[a-z]{1,10}(?:-[a-z]{1,10})?$`) })
	emailShape  = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`[\pL\d]@[\pL\d-]+(?:\.[\pL\d-]+)*\.\pL{2,}`)
	})
	ipv4Shape = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\d{1,3}(?:\.\d{1,3}){3}`) })
)

// separators end a command, so that the next word is a program.
var separators = []string{"&&", "||", "|", ";", "sudo"}

// programsIn returns the names, such as helmfile, that start a command and are too short to hide much.
func programsIn(commands []string) (programs []string) {
	for _, command := range commands {
		previous := separators[0]
		for word := range strings.FieldsSeq(command) {
			if slices.Contains(separators, previous) && programName().MatchString(word) {
				programs = append(programs, word)
			}
			if !assignment().MatchString(word) {
				previous = word
			}
		}
	}
	return programs
}

func (s *shaper) text(text string) string {
	return fieldPattern().ReplaceAllStringFunc(text, func(field string) string {
		if strings.HasSuffix(field, "…") { // what is left of a word that was cut can look plain
			return "…"
		}
		return s.field(field)
	})
}

func (s *shaper) field(field string) string {
	parts := fieldParts().FindStringSubmatch(field)
	opening, word, closing := parts[1], parts[2], parts[3]
	name := assignment().FindString(word)
	rest := word[len(name):]
	isAssignment := name != "" && rest+closing != "" && !strings.HasPrefix(rest, "=") // and not base64
	if isAssignment && (plainName().MatchString(name) || s.admits(name[:len(name)-1])) {
		return opening + name + s.field(rest+closing)
	}
	placeholder := addressIn(word)
	switch {
	case placeholder != "":
	case addressIn(field) != "": // the end of an IPv6 address reads as a line and a column
		return address
	case s.admits(word):
		return field
	case strings.Contains(word, "/"):
		placeholder = path
	default:
		placeholder = value
	}
	// A bracket whose partner was inside the word goes with it.
	return strings.TrimRight(opening, "[") + placeholder + dropUnopened(opening, closing)
}

func dropUnopened(opening, closing string) string {
	return strings.Map(func(r rune) rune {
		at := strings.IndexRune(")}>", r)
		if r == ']' || r == '(' || r == '!' || at >= 0 && !strings.Contains(opening, "({<"[at:at+1]) {
			return -1
		}
		return r
	}, closing)
}

func (s *shaper) admits(word string) bool {
	parts := append(strings.FieldsFunc(word, isNotLetter), word)
	isPassword := func(part string) bool { return slices.Contains(s.passwords, strings.ToLower(part)) }
	isPrivate := func(part string) bool { return slices.Contains(s.private, part) }
	switch {
	case IsPlaceholder("[" + word + "]"), slices.Contains(s.programs, word):
		return true
	case slices.ContainsFunc(parts, isPassword):
		return false
	case isPlain(word) && !slices.ContainsFunc(parts, isPrivate) && (!s.wary || !isOnlyShort(word)):
		return true
	case isRandom(word):
		return false
	}
	s.doubtful[word] = true
	return slices.Contains(s.public, word)
}

// isOnlyShort reports whether word is four or five letters that spell nothing on the list.
func isOnlyShort(word string) bool {
	return len(word) > 3 && len(word) <= shortWord && !strings.ContainsFunc(word, isNotLetter) &&
		!isListed(strings.ToLower(word))
}

// addressIn returns the placeholder for a field that holds someone's address.
func addressIn(field string) string {
	if strings.Contains(field, "@") && emailShape().MatchString(field) && !strings.Contains(field, "://") {
		return email
	}
	candidates := ipv4Shape().FindAllString(field, -1)
	isOutside := func(r rune) bool { return !unicode.Is(unicode.ASCII_Hex_Digit, r) && r != ':' }
	for _, run := range strings.FieldsFunc(field, isOutside) {
		if strings.ContainsAny(run, "0123456789") { // unlike the a::b of C++ and Rust
			candidates = append(candidates, run, strings.TrimSuffix(run, ":"))
		}
	}
	for _, candidate := range candidates {
		if ip, err := netip.ParseAddr(candidate); err == nil && !ip.IsLoopback() && !ip.IsUnspecified() {
			return address
		}
	}
	return ""
}

// Hides reports whether Texts could leave out any of a command or the texts that go with it, whatever the user's settings.
func Hides(command string, texts ...string) bool {
	isShaped := func(text string) bool { return newShaper([]string{text}, []*string{&text}).text(text) != text }
	return len(unknownOperands(command)) > 0 || isShaped(command) || slices.ContainsFunc(texts, isShaped)
}
