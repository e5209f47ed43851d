package learnings_test

import (
	"fmt"
	"log"
	"os"

	"github.com/terraphim/tkg/learnings"
	"github.com/terraphim/tkg/thesaurus"
)

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

// One agent fails and finds the fix, others use it, and it becomes fit for the wiki.
func Example() {
	dir := must(os.MkdirTemp("", "example"))
	defer os.RemoveAll(dir)
	// These keep the example out of the user's own folders.
	for _, name := range []string{"XDG_STATE_HOME", "TKG_CACHE_DIR"} {
		defer os.Setenv(name, os.Getenv(name))
		os.Setenv(name, dir+"/"+name)
	}
	store := must(learnings.Open(dir, learnings.Options{}))

	// A hook, installed by `tkg install-hook`, captures a failure. It is shared, with dedup.
	capture := must(store.Capture(learnings.Failure{Command: "git push -f", Output: "remote: rejected", ExitCode: 1, Run: "monday"}))
	shared := must(store.Share("builder", nil, capture))[0]
	fmt.Println("merged:", shared.Merged)

	// A similar command succeeds in the same run, and becomes the fix.
	fixed := must(store.Succeeded("monday", "git push --force-with-lease"))[0]
	fmt.Println("merged:", fixed.Merged, "fix:", fixed.Fix)

	// A second agent asks in other words, which the graph connects.
	refusal := thesaurus.Term{NTerm: "refusal"}
	graph := thesaurus.New("example", []thesaurus.Entry{{Key: "rejected", Term: refusal}, {Key: "turned down", Term: refusal}})
	best := must(store.Suggest("code-review-agent", learnings.Query{Text: "git push turned down", Vocabulary: graph})).Matches[0]
	fmt.Println(best.Trust, best.Score > 0, best.Title)

	// Three effective uses by two agents promote it.
	for _, agent := range []string{"code-review-agent", "builder", "code-review-agent"} {
		fmt.Println(must(store.Apply(best.ID, agent, true)).Trust)
	}
	fmt.Println("for the wiki:", must(store.Find(best.ID)).Published())

	// Output:
	// merged: false
	// merged: true fix: git push --force-with-lease
	// L1 true git push -f: remote: rejected
	// L1
	// L1
	// L2
	// for the wiki: true
}
