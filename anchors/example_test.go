package anchors_test

import (
	"fmt"
	"log"

	"github.com/terraphim/tkg/anchors"
	"github.com/terraphim/tkg/kgbuild"
)

func ExampleNewPlan() {
	graph, err := kgbuild.Locate("../testdata/repos/shop", "")
	if err != nil {
		log.Fatal(err)
	}
	plan, err := anchors.NewPlan(graph, anchors.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("anchors:", plan.Anchors, "stale:", plan.Stale())
	// Output: anchors: 23 stale: false
}

func ExampleMine() {
	graph, err := kgbuild.Locate("../testdata/repos/shop", "")
	if err != nil {
		log.Fatal(err)
	}
	inventory, err := anchors.Mine(graph.Root, nil)
	if err != nil {
		log.Fatal(err)
	}
	draft, err := kgbuild.Parse("offer.md", []byte("anchors:: impl Discount"))
	if err != nil {
		log.Fatal(err)
	}
	inventory.Assign([]*kgbuild.Concept{draft}, nil)
	for _, id := range inventory.Identifiers {
		if id.Concept == "offer" {
			fmt.Printf("%s:%d %s\n", id.File, id.Line, id.Name)
		}
	}
	// Output:
	// api/cart/discount.go:9 PercentOff
	// api/cart/discount.go:15 SpendAndSave
}
