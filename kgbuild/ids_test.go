package kgbuild

import (
	"fmt"
	"testing"
)

func TestConceptsKeepTheirIDs(t *testing.T) {
	entry := func(id int, name string) string { return fmt.Sprintf(`"k": {"id": %d, "nterm": %q},`, id, name) }
	for _, c := range []struct {
		name, saved string
		want        string
	}{
		{"a first build", "", "[100 101 102]"},
		{"a concept is added", entry(100, "b") + entry(101, "c"), "[102 100 101]"},
		{"a concept is removed", entry(100, "a") + entry(101, "gone") + entry(102, "b") + entry(103, "c"), "[100 102 103]"},
		{"each key has its own", entry(1, "a") + entry(2, "a") + entry(3, "b") + entry(4, "c"), "[1 3 4]"},
		{"a key is called id", `"id": {"id": 7, "nterm": "a"}`, "[7 100 101]"},
		{
			"two branches gave out one id",
			entry(100, "a") + "\n<<<<<<< ours\n" + entry(101, "c") + "\n=======\n" + entry(101, "b") + "\n>>>>>>> theirs\n",
			"[100 101 102]",
		},
	} {
		concepts := []*Concept{{Stem: "a"}, {Stem: "b"}, {Stem: "c"}}
		if got := fmt.Sprint(IDsIn([]byte(c.saved)).number(concepts)); got != c.want {
			t.Errorf("%s: got %s, want %s", c.name, got, c.want)
		}
	}
}
