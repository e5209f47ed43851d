package wikisync

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/terraphim/tkg/internal/sys/safefile"
	"github.com/terraphim/tkg/learnings"
)

// A page is markdown for people, and then a comment from which tkg reads it back:
//
//	<!-- tkg page 1 seal=0123456789abcdef
//	{"text":"…","descends_from":["…"],"replaces":["…"],"concepts":["make"]}
//	---
//	the learning's file, with % < > CR and NUL percent-encoded
//	-->
//
// The seal is a hash of the rest of the page, so any machine can tell whether a person has edited it.
const (
	pageMark    = "<!-- tkg page 1 seal="
	indexMark   = "<!-- tkg index 1 seal="
	homeMark    = "<!-- tkg home 1 seal="
	movedMark   = "<!-- tkg moved 1 seal="
	conceptMark = "<!-- tkg concept 1 seal="
	commentEnd  = "-->"
	sealLength  = 16

	pagePrefix      = "tkg-"
	pageExtension   = ".md"
	withdrawnFolder = "tkg-withdrawn"
)

// MaxPageSize is the limit on one page, which is also the most that Gitea shows by default.
const MaxPageSize = 8 << 20

// A header is what a page knows beyond its learning. Texts are named by their fingerprint.
type header struct {
	Text string `json:"text"`
	// DescendsFrom are the texts that Text is known to be a later version of.
	DescendsFrom []string `json:"descends_from,omitempty"`
	// Replaces are the other texts that the page has had. They may hold what Text does not.
	Replaces []string `json:"replaces,omitempty"`
	Concepts []string `json:"concepts,omitempty"`
}

type page struct {
	header
	name     string
	learning *learnings.Learning
	file     string // the learning, marshalled
	// editedBody and editID are set if a person has changed the page: what it now shows, and its hash.
	editedBody, editID string
}

func (p *page) isEdited() bool { return p.editID != "" }

// version is what a copy's WikiBase holds once it has taken this page in.
func (p *page) version() string {
	if p.isEdited() {
		return p.editID
	}
	return p.Text
}

// equal reports whether the two pages hold the same.
func (p *page) equal(other *page) bool {
	return p.file == other.file && slices.Equal(p.Concepts, other.Concepts) &&
		slices.Equal(p.DescendsFrom, other.DescendsFrom)
}

var (
	escaper = sync.OnceValue(func() *strings.Replacer {
		return strings.NewReplacer("%", "%25", "<", "%3C", ">", "%3E", "\r", "%0D", "\x00", "%00")
	})
	unescaper = sync.OnceValue(func() *strings.Replacer {
		return strings.NewReplacer("%25", "%", "%3C", "<", "%3E", ">", "%0D", "\r", "%00", "\x00")
	})
)

func (p *page) marshal() string {
	line, _ := json.Marshal(p.header) // strings always marshal, with < and > escaped
	return seal(renderBody(p.learning, p.Concepts), pageMark, string(line)+"\n"+escaper().Replace(p.file))
}

// parsePage returns nil if text is not a page of tkg's, or has lost what tkg needs to read it.
func parsePage(text string) *page {
	body, record, intact := unseal(text, pageMark)
	line, file, _ := strings.Cut(record, "\n")
	p := &page{file: unescaper().Replace(file)}
	err := json.Unmarshal([]byte(line), &p.header)
	if err == nil {
		p.learning, err = learnings.Parse([]byte(p.file))
	}
	if err != nil {
		return nil
	}
	if p.learning.HeldReplacedFixes() && (export{p.learning, p.file}).fingerprint() == p.Text {
		// The learning now has digests in their place, and so another fingerprint.
		cleaned, _ := newExport(p.learning) // it is smaller than the file that was parsed
		p.Text, p.DescendsFrom = cleaned.fingerprint(), append(p.DescendsFrom, p.Text)
	}
	if !intact {
		p.editedBody, p.editID = body, shortHash(tidy(text))
	}
	return p
}

func seal(body, mark, record string) string {
	before, after := body+"\n"+mark, "\n"+record+commentEnd
	return before + shortHash(before+after) + after + "\n"
}

// unseal parts the comment's record from the rest, and reports whether both are as seal left them.
func unseal(text, mark string) (body, record string, intact bool) {
	text = tidy(text)
	at := strings.LastIndex(text, mark)
	if at < 0 {
		return text, "", false
	}
	before := text[:at+len(mark)]
	found, rest, _ := strings.Cut(text[len(before):], "\n")
	record, trailer, _ := strings.Cut(rest, commentEnd)
	return text[:at] + trailer, record, found == shortHash(before+"\n"+rest)
}

// tidy undoes what an editor does to a page that is saved unchanged, and mends bytes that are not UTF-8.
func tidy(text string) string {
	text = strings.ToValidUTF8(safefile.TrimMark(text), "\uFFFD")
	return strings.TrimSpace(strings.ReplaceAll(text, "\r\n", "\n"))
}

func shortHash(text string) string {
	sum := sha256.Sum256([]byte(text))
	return fmt.Sprintf("%x", sum[:sealLength/2])
}
