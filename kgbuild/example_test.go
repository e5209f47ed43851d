package kgbuild_test

import (
	"fmt"
	"log"

	"github.com/terraphim/tkg/kgbuild"
)

func Example() {
	concept, err := kgbuild.Parse("kg/provider.md", []byte("# Provider\n\nanchors:: *Provider\nsynonyms:: LLM backend\n"))
	if err != nil {
		log.Fatal(err)
	}
	vocabulary, _ := kgbuild.Compile("Demo", []*kgbuild.Concept{concept})
	fmt.Println(vocabulary.Keys("provider"))

	edited, err := concept.Edit([]string{"OpenAiProvider"}, nil)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Print(string(edited))
	// Output:
	// [provider llm backend]
	// # Provider
	//
	// anchors:: *Provider
	// synonyms:: LLM backend, OpenAiProvider
}
