package rewrite

import (
	"fmt"
	"html"
	"net/url"
	"slices"
	"strings"

	"github.com/terraphim/tkg/thesaurus"
)

// Format is how a replacement is written.
type Format string

// The formats. Markdown and HTML make a link of a term that has a URL.
const (
	Plain    Format = "plain"
	Markdown Format = "markdown"
	Wiki     Format = "wiki"
	HTML     Format = "html"
)

// TextOptions say how prose is matched and written. The zero value is whole words, in plain text.
type TextOptions struct {
	Format   Format
	Boundary thesaurus.Boundary
}

// Text replaces each synonym in text with its concept's title. It makes one pass from the left,
// takes the longest match at each place, and leaves URLs, addresses, paths and file names alone.
func (r *Rewriter) Text(text string, options TextOptions) (Result, error) {
	if !slices.Contains([]Format{"", Plain, Markdown, Wiki, HTML}, options.Format) {
		return Unchanged(text), fmt.Errorf("no format %q; use plain, markdown, wiki or html", options.Format)
	}
	terms, err := r.terms()
	if err != nil {
		return Unchanged(text), err
	}
	var out strings.Builder
	out.Grow(len(text) + len(text)/8)
	done, replacements := 0, 0
	written := map[thesaurus.Term]string{}
	for match := range terms.matches(text, options.Boundary) {
		with := match.Display
		if options.Format != "" && options.Format != Plain {
			with = written[match.Term]
			if with == "" {
				with = options.Format.write(match.Term)
				written[match.Term] = with
			}
			if isLinkText(text, match) { // a link in a link is no link
				continue
			}
		}
		if with == text[match.Start:match.End] {
			continue
		}
		replacements++
		out.WriteString(text[done:match.Start])
		out.WriteString(with)
		done = match.End
	}
	out.WriteString(text[done:])
	return Result{out.String(), text, replacements, replacements > 0}, nil
}

func isLinkText(text string, match thesaurus.Match) bool {
	after := text[match.End:]
	return strings.HasPrefix(after, "](") || strings.HasPrefix(after, "]]") || strings.HasPrefix(after, "</a>")
}

func (f Format) write(term thesaurus.Term) string {
	link := safeLink(term.URL)
	switch {
	case f == Wiki:
		escape := strings.NewReplacer("[", "&#91;", "]", "&#93;", "|", "&#124;", "<", "&lt;")
		return "[[" + escape.Replace(term.Display) + "]]"
	case f == HTML && link != "":
		return `<a href="` + html.EscapeString(link) + `">` + html.EscapeString(term.Display) + "</a>"
	case f == HTML:
		return html.EscapeString(term.Display)
	case link != "":
		escape := strings.NewReplacer("(", "%28", ")", "%29", " ", "%20", "<", "%3C", ">", "%3E",
			`\`, "%5C", `"`, "%22")
		return "[" + escapeMarkdown(term.Display) + "](" + escape.Replace(link) + ")"
	}
	return escapeMarkdown(term.Display)
}

// safeLink returns the URL if following it can run no script, and else nothing.
func safeLink(link string) string {
	link = strings.TrimSpace(link)
	parsed, err := url.Parse(link)
	// A renderer decodes entities in a link's target, and one could hide the colon of a scheme.
	if err != nil || parsed.Scheme == "" && html.UnescapeString(link) != link ||
		!slices.Contains([]string{"", "http", "https", "mailto"}, parsed.Scheme) {
		return ""
	}
	return link
}

func escapeMarkdown(text string) string {
	var out strings.Builder
	for _, r := range text {
		if strings.ContainsRune("\\`*_[]<>|", r) {
			out.WriteByte('\\')
		}
		out.WriteRune(r)
	}
	return out.String()
}
