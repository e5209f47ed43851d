package propose

import (
	"cmp"
	"fmt"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/terraphim/tkg/internal/code/symbols"
	"github.com/terraphim/tkg/internal/sys/safefile"
	"github.com/terraphim/tkg/internal/text/words"
)

// docsTried bounds the reading for a name that has many definitions.
const docsTried = 12

// spelling returns the topic's words as the code has them, such as "HTTP Client" or "Metrics".
func (t *topic) spelling() string {
	var seen []string
	look := func(text string) {
		for _, span := range spans(split(text), false) {
			if phraseOf(span) == t.phrase {
				seen = append(seen, spelledApart(text, span))
			}
		}
	}
	for _, n := range t.family {
		if !n.isC() {
			look(n.text)
		}
	}
	for _, f := range slices.Concat(t.titled, t.kin) {
		look(f.title)
	}
	for _, dir := range t.folders {
		look(path.Base(dir.path))
	}
	// The shortest is the singular, if the code has one, and capitals sort first.
	shortest := func(a, b string) int { return cmp.Or(len(a)-len(b), strings.Compare(a, b)) }
	spelled := strings.Fields(slices.MinFunc(append(seen, t.phrase+"   "), shortest))
	for i, word := range spelled {
		letters, lower := []rune(word), strings.ToLower(word)
		spelled[i] = string(unicode.ToUpper(letters[0])) + string(letters[1:])
		hasNoVowel := len(word) == len(letters) && len(word) <= 4 && !strings.ContainsAny(lower, "aeiouy")
		if hasNoVowel || slices.Contains(acronyms, lower) {
			spelled[i] = strings.ToUpper(word)
		}
	}
	return strings.Join(spelled, " ")
}

func spelledApart(text string, parts []part) string {
	spelled := make([]string, len(parts))
	for i, p := range parts {
		spelled[i] = text[p.start:p.end]
	}
	return strings.Join(spelled, " ")
}

// describe returns what the project says that the subject is for, or "". What it says of one part
// among several would mislead, so only the subject's own package, file, type or section counts.
func (c *code) describe(t *topic) string {
	mass := massOf(t.members)
	holds := func(place string, share float64) bool {
		isOutside := func(n *name) bool { return !safefile.Within(place, n.home.path) }
		inside := slices.DeleteFunc(slices.Clone(t.members), isOutside)
		return massOf(inside) >= share*mass
	}
	var sentences []string
	for _, dir := range t.folders {
		if holds(dir.path, 0.5) {
			sentences = append(sentences, c.sentenceAboutPlace(dir.path))
		}
	}
	// A minor type may bear the name by chance.
	if t.head != nil && t.head.topic == t && (t.isInterface() || t.head.isTitle() || t.head.mass >= 0.15*mass) {
		sentences = append(sentences, c.sentenceAbout(t.head))
	}
	for _, f := range t.titled {
		if len(f.names) > 0 && holds(f.path, 0.3) {
			sentences = append(sentences, c.sentenceAboutPlace(f.path))
		}
	}
	for _, n := range t.members {
		isNamesake := root(keyOf(phraseOf(n.parts))) == root(t.key)
		if n != t.head && (isNamesake || n.isType() && n.mass >= 0.6*mass) {
			sentences = append(sentences, c.sentenceAbout(n))
		}
	}
	for _, sentence := range append(sentences, c.manual.sentenceAbout(t)) {
		if addsTo(sentence, t.phrase) && !aside().MatchString(sentence) {
			return sentence
		}
	}
	return ""
}

// addsTo is false of "Interface IUserManager." and "The user class.", which only repeat the name.
func addsTo(sentence, phrase string) bool {
	return count(split(sentence), func(p part) bool {
		repeats := strings.Contains(p.word, lastWord(phrase)) || hasPhrase(phrase, p.word)
		return !repeats && !isFiller(p.word) && !isJoiner(p.word)
	}) >= 2
}

// sentenceAbout returns the opening of a section that is headed by the topic, if it opens by defining it.
func (m manual) sentenceAbout(t *topic) string {
	for _, s := range m.headed[t.key] {
		sentence := firstSentence(s.text)
		opening := split(sentence)
		opening = opening[:min(len(opening), len(strings.Fields(t.phrase))+1)]
		if hasPhrase(phraseOf(opening), t.phrase) && defining().MatchString(sentence) {
			return sentence
		}
	}
	return ""
}

// aside matches a remark to the code's readers that does not say what a thing is for.
var aside = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(To|If|When|Use|See|Do|We|You|Internal|` +
		`Defines the|Gets|Returns?|Creates?|Initiali[sz]es)\b|` +
		`\b(here|this file|above|below|is used in|gets called)\b|://`)
})

var defining = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(\S+ ){1,4}(is an?|is the|are|lets?|allows?|provides?) `)
})

// sentenceAbout takes a name's best documented definition for its main one.
func (c *code) sentenceAbout(n *name) string {
	best, longest := "", 0
	for _, id := range n.ids[:min(docsTried, len(n.ids))] {
		if doc := c.inventory.Doc(id); id.IsDefinition() && len(doc) > longest && firstSentence(doc) != "" {
			best, longest = firstSentence(doc), len(doc)
		}
	}
	first, _, _ := strings.Cut(best, " ")
	if first != "" && first != n.text && strings.Trim(first, "abcdefghijklmnopqrstuvwxyz-") == "" {
		return strings.ToUpper(best[:1]) + best[1:]
	}
	return best
}

// packageDoc finds Rust's //!, Go's "// Package", Java's package-info and a Python module's docstring.
var packageDoc = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?m)((?:^//!.*\n)+)|(^// Package .*\n(?://.*\n)*)package |` +
		`(?s:/\*\*(.*?)\*/\s*package )|\A(?:#.*\n|\s)*(?s:r?"""(.*?)""")`)
})

var commentMarks = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?m)^\s*?(//!?|\*) ?`) })

func (c *code) sentenceAboutPlace(place string) string {
	files := []string{place, place + ".rs"}
	fronts := []string{"mod.rs", "src/lib.rs", "doc.go", path.Base(place) + ".go", "__init__.py", "package-info.java"}
	for _, file := range fronts {
		files = append(files, path.Join(place, file))
	}
	for _, file := range files {
		inside, err := safefile.Inside(c.root, filepath.Join(c.root, file))
		if err != nil {
			continue
		}
		source, _ := safefile.ReadText(inside, symbols.MaxSize)
		if sentence := firstSentence(packageDocOf(file, string(source))); sentence != "" {
			return sentence
		}
	}
	return ""
}

// packageDocOf returns the comment at the head of a file that is about the file or its package, or "".
func packageDocOf(file, source string) string {
	const head = 4 << 10
	marks := map[string]string{".rs": "//!", ".go": "// Package ", ".py": `"""`, ".java": "*/\npackage "}
	source = strings.ReplaceAll(source[:min(len(source), head)], "\r\n", "\n")
	mark, hasOne := marks[path.Ext(file)]
	// Above any other Java file's package stands its licence.
	isLicence := path.Ext(file) == ".java" && path.Base(file) != "package-info.java"
	if !hasOne || isLicence || !strings.Contains(source, mark) {
		return ""
	}
	match := packageDoc().FindStringSubmatch(source)
	if match == nil {
		return ""
	}
	return commentMarks().ReplaceAllString(strings.Join(match[1:], ""), "")
}

// evidence says why the topic is a subject.
func (c *code) evidence(t *topic) []string {
	files := homesOf(t.members)
	where := words.Counted(len(files), "file")
	if dir := commonFolder(files); len(files) == 1 {
		where = files[0].path
	} else if dir != "." {
		where += " in " + dir
	}
	evidence := []string{fmt.Sprintf("%s in %s", words.Counted(len(t.members), "name"), where)}
	if t.isInterface() {
		evidence = append(evidence, fmt.Sprintf("%d types implement or extend %s", len(t.implementers), t.head.text))
	}
	inside := setOf(files)
	tied := count(files, func(f *file) bool {
		return slices.ContainsFunc(f.ties, func(t tie) bool { return inside[t.to] && t.use > 0 })
	})
	if tied > 0 {
		evidence = append(evidence, fmt.Sprintf("%d of its files use one another's names", tied))
	}
	together := 0
	for _, commit := range c.commits {
		if count(commit.files, inside.has) > 1 {
			together++
		}
	}
	if together > 1 {
		evidence = append(evidence, fmt.Sprintf("%d commits changed several of them together", together))
	}
	if sections := c.manual.headed[t.key]; len(sections) > 0 {
		evidence = append(evidence, sections[0].file+" has a section on it")
	}
	return evidence
}
