package app

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/terraphim/tkg/internal/code/symbols"
	"github.com/terraphim/tkg/internal/text/words"
	"github.com/terraphim/tkg/searchcore"
)

// defaultRefs is the limit of a search that asks for references. Unlike a ranking, it is wrong when cut short.
const defaultRefs = 100

// questionForms have the groups verb and name.
var questionForms = sync.OnceValue(func() []*regexp.Regexp {
	const name = `(?:the )?(?:(?:function|method|class|interface|trait|type) )?(?P<name>\S+)` +
		`(?: (?:function|method|class|interface|trait|protocol|type))?`
	var forms []*regexp.Regexp
	for _, form := range []string{
		`(?:who|what|which \w+|what \w+) ` +
			`(?P<verb>call|invoke|use|reference|import|implement|extend|subclass|inherit)s?(?: from)? ` + name,
		`(?:(?:find|list|show) )?(?:all )?(?:the )?(?P<verb>caller|call|call site|use|usage|reference|` +
			`implementation|implementer|implementor|subclasse|subtype)s (?:of|to) ` + name,
		`where is ` + name + ` (?P<verb>call|invoke|use|reference|import)e?d(?: from)?`,
	} {
		forms = append(forms, regexp.MustCompile(`(?i)^`+form+`$`))
	}
	return forms
})

// refsQuestion reads a query such as "who calls X". No kinds means every use.
func refsQuestion(query string) (name string, kinds []symbols.Role, asks bool) {
	const longest = 200
	query = strings.TrimSuffix(strings.Join(strings.Fields(query[:min(len(query), longest)]), " "), "?")
	// Most queries have none of these, and are spared compiling the forms.
	hints := []string{"who", "what", "which", "where", "s of ", "s to "}
	lower := strings.ToLower(query)
	if !slices.ContainsFunc(hints, func(hint string) bool { return strings.Contains(lower, hint) }) {
		return "", nil, false
	}
	for _, form := range questionForms() {
		groups := form.FindStringSubmatch(query)
		if groups == nil {
			continue
		}
		switch verb := strings.ToLower(groups[form.SubexpIndex("verb")]); {
		case strings.HasPrefix(verb, "call"), verb == "invoke":
			kinds = []symbols.Role{symbols.Call}
		case verb == "import":
			kinds = []symbols.Role{symbols.Import}
		case !strings.HasPrefix(verb, "us") && verb != "reference":
			kinds = []symbols.Role{symbols.Implements}
		}
		name = strings.Trim(groups[form.SubexpIndex("name")], "`'\"")
		_, _, err := splitName(name)
		return name, kinds, err == nil
	}
	return "", nil, false
}

// answerWithRefs returns the references that a query asks for as a search's result. It returns nil if the
// query asks for none, or there are none: "what implements caching" is then ranked like any other.
func (s *Scope) answerWithRefs(ctx context.Context, request searchcore.Request) (*searchcore.Result, error) {
	name, kinds, asks := refsQuestion(request.Query)
	if !asks {
		return nil, nil
	}
	refs, err := s.Refs(ctx, name, kinds...)
	if err != nil {
		return nil, err
	}
	// In "who uses logging", a word that the code does not define is a subject and not a name.
	if kinds == nil && len(refs.definitions()) == 0 && len(words.Split(name)) == 1 && name == strings.ToLower(name) {
		return nil, nil
	}
	found := slices.DeleteFunc(refs.Found, func(ref Ref) bool { return ref.Kind == symbols.Definition })
	if len(found) == 0 {
		return nil, nil
	}
	limit := cmp.Or(max(0, request.Limit), defaultRefs)
	result := &searchcore.Result{Concepts: []searchcore.Concept{}, Stats: refs.Stats}
	result.Sufficiency, result.Confidence = searchcore.SearchOnly, 1
	about := fmt.Sprintf("%s to %s, from the syntax", words.Counted(len(found), "reference"), refs.Name)
	result.SufficiencyExplanation = strings.Join(append([]string{about}, refs.Remarks...), "; ")
	for _, ref := range found[:min(len(found), limit)] {
		result.Chunks = append(result.Chunks, s.chunkOf(ref, refs.Name, request.Context))
	}
	result.Stats.ChunksReturned, result.Stats.Truncated = len(result.Chunks), len(found) > limit
	return result, nil
}

func (s *Scope) chunkOf(ref Ref, name string, context int) searchcore.Chunk {
	chunk := searchcore.Chunk{
		Content: ref.Text, Source: ref.File, LineStart: ref.Line, LineEnd: ref.Line, Line: ref.Line,
		RelevanceScore: 1, Haystack: searchcore.Code, Definition: ref.In,
	}
	at := 0
	if context > 0 {
		data, _ := s.Read(ref.File) // a file that has gone since has no lines to show
		lines := linesOf(data)
		chunk.LineStart, chunk.LineEnd = max(1, ref.Line-context), max(ref.Line, min(len(lines), ref.Line+context))
		var shown []string
		for number := chunk.LineStart; number <= min(chunk.LineEnd, len(lines)); number++ {
			if number == ref.Line {
				at = len(strings.Join(shown, "\n"))
			}
			shown = append(shown, words.Shorten(strings.TrimRight(string(lines[number-1]), "\r"), maxRefText))
		}
		chunk.Content = strings.Join(shown, "\n")
	}
	if i := strings.Index(chunk.Content[at:], name); i >= 0 {
		chunk.Highlights = [][2]int{{at + i, at + i + len(name)}}
	}
	return chunk
}
