package answer

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/terraphim/tkg/searchcore"
)

const (
	maxCitations = 100
	// maxOpenings is how many of a reply's braces are tried as the start of its JSON.
	maxOpenings = 16
)

// parseReply reads a model's reply, keeping the citations that the passages bear out. A reply that is
// not the JSON asked for is an answer with no citations.
func parseReply(text string, passages []passage) (answer searchcore.Answer, dropped int) {
	if _, after, thought := strings.Cut(text, "</think>"); thought && !strings.HasPrefix(strings.TrimSpace(text), "{") {
		text = after
	}
	answer = searchcore.Answer{Answer: strings.TrimSpace(text), Citations: []searchcore.Citation{}}
	reply, found := objectIn(text)
	if !found {
		return answer, 0
	}
	answer.Answer = strings.TrimSpace(reply.Get("answer").Str)
	claims := reply.Get("citations").Array()
	for _, claim := range claims[:min(len(claims), maxCitations)] {
		if citation, holds := check(claim, passages); !holds {
			dropped++
		} else if !slices.Contains(answer.Citations, citation) {
			answer.Citations = append(answer.Citations, citation)
		}
	}
	if confidence := reply.Get("confidence").Float(); confidence > 0 && len(answer.Citations) > 0 {
		answer.Confidence = min(1, confidence)
	}
	return answer, dropped
}

// objectIn finds the object with an answer, which models like to wrap in prose or a code fence.
func objectIn(text string) (gjson.Result, bool) {
	for range maxOpenings {
		at := strings.IndexByte(text, '{')
		if at < 0 {
			break
		}
		var object json.RawMessage
		err := json.NewDecoder(strings.NewReader(text[at:])).Decode(&object)
		if err == nil && gjson.GetBytes(object, "answer").Type == gjson.String {
			return gjson.ParseBytes(object), true
		}
		text = text[at+1:]
	}
	return gjson.Result{}, false
}

// check finds a claimed citation in the passages. The excerpt decides: a model that quotes well may
// still count badly, so the nearest line that holds it is the one cited. With no excerpt, the line
// must be one that was sent.
func check(claim gjson.Result, passages []passage) (best searchcore.Citation, holds bool) {
	source, line := claim.Get("source").String(), int(claim.Get("line").Int())
	quoted := squeeze(strings.TrimPrefix(claim.Get("excerpt").Str, strconv.Itoa(line)+": "))
	distance := func(to int) int { return max(to-line, line-to) }
	for i, p := range passages {
		if source != p.shown && strings.Trim(source, "[]") != strconv.Itoa(i+1) {
			continue
		}
		squeezed := make([]string, len(p.lines))
		for n, text := range p.lines {
			squeezed[n] = squeeze(text)
		}
		rest := strings.Join(squeezed, "")
		for n, text := range squeezed {
			number, at := p.first+n, strings.Index(rest[:min(len(rest), len(text)+len(quoted))], quoted)
			startsHere := at >= 0 && at < len(text) && (quoted != "" || number == line)
			if startsHere && (!holds || distance(number) < distance(best.Line)) {
				best = searchcore.Citation{Source: p.source, Line: number, Excerpt: strings.TrimSpace(p.lines[n])}
				holds = true
			}
			rest = rest[len(text):]
		}
	}
	return best, holds
}

func squeeze(text string) string { return strings.Join(strings.Fields(text), "") }
