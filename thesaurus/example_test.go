package thesaurus_test

import (
	"fmt"

	"github.com/terraphim/tkg/thesaurus"
)

func Example() {
	uv := thesaurus.Term{ID: 100, NTerm: "uv"}
	add := thesaurus.Term{ID: 101, NTerm: "uv_add", Display: "uv add"}
	vocabulary := thesaurus.New("Python", []thesaurus.Entry{{Key: "pip", Term: uv}, {Key: "pip install", Term: add}})

	for match := range vocabulary.Matches("pipe; PIP install x", thesaurus.WholeWords) {
		fmt.Println(match.Start, match.End, match.Display)
	}
	// Output: 6 17 uv add
}
