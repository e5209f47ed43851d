package guard_test

import (
	"fmt"

	"github.com/terraphim/tkg/guard"
)

func Example() {
	g := guard.New(guard.Options{})
	fmt.Println(g.Judge(`echo "git reset --hard"`).Decision)

	verdict := g.Judge(`sudo sh -c 'git -C app reset --hard'`)
	fmt.Println(verdict.Decision, "because", verdict.Reason)
	fmt.Println(verdict.Alternative)
	// Output:
	// allow
	// block because it throws away uncommitted changes
	// run `git stash` first, or use `git reset --keep`
}
