package rewrite

import (
	"slices"
	"strconv"
	"strings"

	"github.com/terraphim/tkg/internal/sys/cachefile"
	"github.com/terraphim/tkg/internal/text/shell"
	"github.com/terraphim/tkg/kgbuild"
	"github.com/terraphim/tkg/thesaurus"
)

// layer is the concepts of one folder, in the order of their files.
type layer []concept

func readLayer(files []*kgbuild.Concept) (concepts layer, err error) {
	for _, file := range files {
		c, err := readConcept(file)
		if err != nil {
			return nil, err
		}
		if len(c.forms) != 1 || !slices.Equal(c.forms[0].args, []string{argsNever}) {
			concepts = append(concepts, c)
		}
	}
	return concepts, nil
}

// thesaurusLayer makes concepts that state no conditions. A key that is the concept's own name
// came from its file's stem, and is no synonym.
func thesaurusLayer(terms *thesaurus.Thesaurus) (concepts layer) {
	for entry := range terms.Entries() {
		if entry.Key != thesaurus.Key(entry.NTerm) {
			concepts = append(concepts, concept{title: entry.Display, synonyms: []string{entry.Key}})
		}
	}
	return concepts
}

func folderLayer(folder kgbuild.Folder) (layer, error) {
	data, err := folder.Cached("shell concepts 3", func(files []*kgbuild.Concept) ([]byte, error) {
		concepts, err := readLayer(files)
		return concepts.encode(), err
	})
	if err != nil {
		return nil, err
	}
	return decodeLayer(data), nil
}

func (l layer) encode() []byte {
	var out cachefile.Encoder
	out.Int(len(l))
	for _, c := range l {
		out.String(c.title)
		out.Strings(c.synonyms)
		out.Strings(c.unless)
		out.String(strconv.FormatBool(c.promoted))
		out.Int(len(c.forms))
		for _, f := range c.forms {
			out.String(f.as)
			for _, list := range f.lists() {
				out.Strings(*list)
			}
		}
	}
	return out.Bytes
}

func (f *form) lists() []*[]string {
	return []*[]string{&f.args, &f.synonyms, &f.flags, &f.files, &f.unless}
}

func decodeLayer(data []byte) layer {
	in := cachefile.NewDecoder(data)
	concepts := make(layer, in.Count())
	for i := range concepts {
		concepts[i] = concept{title: in.String(), synonyms: in.Strings(), unless: in.Strings()}
		concepts[i].promoted = in.String() == "true"
		for range in.Count() {
			f := form{as: in.String()}
			for _, list := range f.lists() {
				*list = in.Strings()
			}
			concepts[i].forms = append(concepts[i].forms, f)
		}
	}
	return concepts
}

// claim is a concept with the synonym of it that starts a command.
type claim struct {
	*concept
	synonym string
	// length is the number of the command's words that the synonym covers.
	length int
}

// find returns the concept with the longest synonym that starts the words. The first file wins a tie.
func (l layer) find(words []shell.Word) (found claim) {
	for i := range l {
		for _, synonym := range l[i].synonyms {
			if length := covers(synonym, words); length > found.length {
				found = claim{&l[i], synonym, length}
			}
		}
	}
	return found
}

// covers returns how many words the phrase has if the command starts with them, and else 0.
// A concept file may capitalise a name, but the case of a flag is its meaning.
func covers(phrase string, words []shell.Word) (length int) {
	if phrase == "" || words[0].Text == "" || phrase[0]|0x20 != words[0].Text[0]|0x20 {
		return 0
	}
	for part := range strings.SplitSeq(phrase, " ") {
		if length == len(words) || words[length].Expands {
			return 0
		}
		text := words[length].Text
		if text != part && (strings.HasPrefix(part, "-") || text != strings.ToLower(part)) {
			return 0
		}
		length++
	}
	return length
}
