package wikisync

import (
	"cmp"
	"fmt"
	"net/url"
	"strings"
	"unicode"

	"github.com/terraphim/tkg/learnings"
)

// Gitea heads and lists a page by its name, so pages are named for people. A name in this package is the
// last part of the page's URL.

const (
	// maxNameBytes leaves room, in a file name of 255, for what is put around a title.
	maxNameBytes   = 180
	maxNameLetters = 70
	tagLength      = 6
)

// nameOf returns the name that Gitea gives a page with that heading.
func nameOf(heading string) string {
	// A dash stands for a space, unless the name ends in ".-".
	if strings.Contains(heading, "-") || strings.HasSuffix(heading, pageExtension) {
		return url.QueryEscape(heading) + ".-"
	}
	return url.QueryEscape(strings.ReplaceAll(heading, " ", "-"))
}

func fileOf(name string) string { return strings.ReplaceAll(name, "+", " ") + pageExtension }

func nameOfFile(file string) string {
	return strings.ReplaceAll(strings.TrimSuffix(file, pageExtension), " ", "+")
}

// headingOf keeps as much of a title as a name can hold. It drops what a proxy in front of the server, or
// a file system, may take for part of a path.
func headingOf(title string) string {
	kept := strings.Map(func(r rune) rune {
		switch {
		case r == '`' || r == '"':
			return -1
		case unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r) || strings.ContainsRune("-_.,:'()+=@!", r):
			return r
		}
		return ' '
	}, title)
	letters := []rune(strings.TrimLeft(strings.Join(strings.Fields(kept), " "), "._- "))
	whole := len(letters)
	letters = letters[:min(whole, maxNameLetters)]
	for len(url.QueryEscape(string(letters))) > maxNameBytes {
		letters = letters[:len(letters)-1]
	}
	heading := string(letters)
	if space := strings.LastIndexByte(heading, ' '); len(letters) < whole && space > len(heading)/2 {
		heading = heading[:space]
	}
	return strings.TrimSpace(heading)
}

// titledName returns the name of a learning's page: its title, and a tag that follows from its id.
func titledName(l *learnings.Learning) string {
	return nameOf(fmt.Sprintf("%s (%s)", cmp.Or(headingOf(l.Title), "Untitled"), tagOf(l.ID)))
}

func tagOf(id string) string { return shortHash(id)[:tagLength] }

// tagIn returns the tag at the end of a name, or "".
func tagIn(name string) string {
	rest, closed := strings.CutSuffix(strings.TrimSuffix(name, ".-"), "%29")
	at := strings.LastIndex(rest, "%28")
	if !closed || at < 0 || len(rest)-at != len("%28")+tagLength {
		return ""
	}
	return rest[len(rest)-tagLength:]
}

// PageName returns the name of a learning's page as made from its id alone. A page that was published under it
// keeps a link there to its present name, which is in the Change that wrote it.
func PageName(id string) string {
	// Gitea trims a name's end, and gives the endings .md and .- meanings of their own.
	if strings.TrimRight(id, "._-") != id || strings.HasSuffix(id, pageExtension) {
		id += "_"
	}
	return pagePrefix + id
}

// movedPage is what stays under a name that a learning's page once had, since Gitea has no redirects.
func movedPage(to *page) string {
	body := fmt.Sprintf("This page has moved to %s.\n", linkTo(to))
	return seal(body, movedMark, escaper().Replace(to.learning.ID)+"\n")
}

func linkTo(p *page) string {
	return fmt.Sprintf("[%s](%s)", cmp.Or(proseCell(shorten(p.learning.Title)), "Untitled"), p.name)
}

func shorten(text string) string { return fmt.Sprintf("%.*s", maxIndexText, text) }
