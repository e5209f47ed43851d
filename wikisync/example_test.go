package wikisync_test

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/terraphim/tkg/learnings"
	"github.com/terraphim/tkg/wikisync"
)

// Publish the current project's L2 and L3 learnings.
func ExampleWiki_Sync() {
	store, err := learnings.Open(".", learnings.Options{Scope: learnings.ProjectOnly})
	if err != nil {
		log.Fatal(err)
	}
	local, _ := store.List()
	wiki := wikisync.Wiki{URL: os.Getenv("GITEA_URL"), Repo: "acme/shop", Token: os.Getenv("GITEA_TOKEN")}
	report, err := wiki.Sync(context.Background(), local, wikisync.SyncOptions{})
	if err != nil {
		log.Fatal(err)
	}
	for _, change := range report.Changes {
		fmt.Println(change.Action, change.Page)
	}
}

func ExamplePageName() {
	fmt.Println(wikisync.PageName("learning-6c0e2b7a91d34f58b4a7e1d05c3f9a82-1780000120000"))
	// Output: tkg-learning-6c0e2b7a91d34f58b4a7e1d05c3f9a82-1780000120000
}
