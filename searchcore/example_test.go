package searchcore_test

import (
	"fmt"
	"log"

	"github.com/terraphim/tkg/searchcore"
)

// For a folder on disk, give Open a tree from Locate.
func Example() {
	engine := searchcore.OpenDocuments(map[string][]byte{
		"src/pool.rs": []byte("impl Pool {\n    fn evict_idle_conns(&mut self) {}\n}\n"),
		"src/main.rs": []byte("fn main() { connect(); }\n"),
	})
	defer engine.Close()
	result, err := engine.Search(searchcore.Request{Query: "evicting idle connections", Limit: 1})
	if err != nil {
		log.Print(err)
		return
	}
	for _, chunk := range result.Chunks {
		fmt.Printf("%s:%d in %s\n", chunk.Source, chunk.Line, chunk.Definition)
	}
	// Output: src/pool.rs:2 in Pool.evict_idle_conns
}
