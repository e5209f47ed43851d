package rewrite_test

import (
	"fmt"
	"log"

	"github.com/terraphim/tkg/rewrite"
)

func Example() {
	r := rewrite.New(rewrite.Options{NoProject: true})
	result, err := r.Shell("npm i -D vite && npm publish # npm was slow")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Result)
	// Output: bun add --dev vite && npm publish # npm was slow
}
