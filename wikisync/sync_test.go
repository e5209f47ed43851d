package wikisync

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"code.gitea.io/sdk/gitea"

	"github.com/terraphim/tkg/learnings"
	"github.com/terraphim/tkg/thesaurus"
)

func TestPublishesProvenLearningsInOneCommit(t *testing.T) {
	w, repo := newWiki(t)
	approved, unproven, rejected := proven("b"), proven("c"), proven("d")
	approved.Trust, approved.Fix = learnings.L3, "cargo build"
	approved.Uses = []learnings.Use{{At: approved.UpdatedAt, Agent: "ann"}, {At: approved.UpdatedAt, Agent: "bot", Failed: true}}
	unproven.Trust, unproven.PromotedAt, rejected.Rejected = learnings.L1, unproven.DecidedAt, true
	local := []*learnings.Learning{proven("a"), approved, unproven, rejected}
	options := SyncOptions{DryRun: true, Vocabulary: thesaurus.New("", []thesaurus.Entry{{Key: "cargo", Term: thesaurus.Term{ID: 1, NTerm: "rust"}}})}

	wantChanges(t, must(w.Sync(t.Context(), local, options)), "create a", "create b")
	options.DryRun = false
	wantChanges(t, must(w.Sync(t.Context(), local[2:], options)))
	wantEqual(t, "commits with nothing to publish", repo.Commits(), 0)

	report := must(w.Sync(t.Context(), local, options))
	wantChanges(t, report, "create a", "create b")
	wantEqual(t, "commits, with the first page's", repo.Commits(), 2)
	wantEqual(t, "head", repo.Git("rev-parse", "HEAD"), report.Commit+"\n")
	wantEqual(t, "files", repo.Git("ls-tree", "-r", "--name-only", "HEAD"), nameFor("a")+".md\n"+nameFor("b")+".md\nHome.md\nShared-Learnings.md\n")
	wantIn(t, shown(repo.Page(nameFor("b"))), "# Build b", "No rule to make target 'b'", "cargo build", "L3 Human-Approved", "1 of 2 worked", "ann, bot", "| rust |")
	wantIn(t, strings.Join(strings.Fields(repo.Page(IndexPage)), " "),
		"## rust | Learning | Trust | Uses | |---|---|---| | [Build b]("+nameFor("b")+") | L3 Human-Approved | 1 of 2 worked | ## No concept")

	// Fresh checkouts with nothing new, with the graph and without.
	wantChanges(t, must(w.Sync(t.Context(), local, options)))
	report = newMachine(t, local...).sync(w)
	wantEqual(t, "unchanged", report.Unchanged, 2)
	wantEqual(t, "commits", repo.Commits(), 2)
}

func TestRedactsOnTheWayOut(t *testing.T) {
	w, repo := newWiki(t)
	shaped := "ghp_" + strings.Repeat("aB3", 12)
	l := must(learnings.Parse(fmt.Appendf(nil, "---\nid: learning-a\ntrust_level: L2\ntitle: use %s\nerror_context: postgres://kiwi:pear@db\n"+
		"keywords: [%[1]s]\nextra: %[1]s # %[1]s\napi_token: quince\n---\nThe server said %s\n", shaped, w.Token)))
	report := must(w.Sync(t.Context(), []*learnings.Learning{l}, SyncOptions{}))
	everything := repo.Git("log", "--patch", "HEAD") + fmt.Sprint(report)
	wantIn(t, everything, "postgres://kiwi:[REDACTED]@db", "api_token")
	wantNotIn(t, everything, shaped, "pear", "quince", w.Token)
}

func TestPublishersShareAWiki(t *testing.T) {
	w, repo := newWiki(t)
	people := map[string]string{"Home": "Welcome\r\n", "_Sidebar": "[Home](Home)", "tkg-tips": "Ours."}
	for name, text := range people {
		repo.Save(name, text)
	}
	one, stale, other := newMachine(t, proven("a")), newMachine(t, proven("a")), newMachine(t, proven("b"))
	one.sync(w, "create a")
	other.sync(w, "create b")

	one.editByHand("a", "title: Build a", "title: Use the default target")
	one.sync(w, "update a")
	stale.sync(w, "behind a")
	newMachine(t).sync(w)
	wantEqual(t, "commits", repo.Commits(), len(people)+3)

	// A stale copy still adds its uses.
	must(stale.Apply("a", "laptop", true))
	stale.sync(w, "update a")
	one.sync(w)
	page := repo.Page(repo.NameStarting("Use-the-default-target"))
	wantIn(t, page, "# Use the default target", "1 of 1 worked")
	wantNotIn(t, page, "Build a")
	wantIn(t, repo.Page(IndexPage), "[Use the default target](Use-the-default-target-", "[Build b]("+nameFor("b")+")")
	for name, text := range people {
		wantEqual(t, name, repo.Git("show", "HEAD:"+name+".md"), text)
	}
}

func TestWithdrawsOnlyWhatIsKnownToBeWithdrawn(t *testing.T) {
	w, repo := newWiki(t)
	all := []*learnings.Learning{proven("a"), proven("b"), proven("c")}
	m, stale := newMachine(t, all...), newMachine(t, all...)
	m.sync(w, "create a", "create b", "create c")

	early := proven("a")
	early.Trust, early.PromotedAt = learnings.L1, early.DecidedAt
	newMachine(t, early).sync(w)

	must(m.Reject("a", "wrong"))
	for range 3 {
		must(m.Apply("b", "bot", false))
	}
	check(t, os.WriteFile(m.get("c").Path, []byte("<<<<<<< HEAD"), 0o600))
	m.sync(w, "withdraw a", "withdraw b")
	wantEqual(t, "a's page", repo.Page(nameFor("a")), "")
	wantNotIn(t, repo.Page(IndexPage), "Build a", "Build b")
	wantNotIn(t, repo.Git("grep", "Build", "HEAD"), "Build a", "Build b")
	wantIn(t, repo.Page(nameFor("c")), "Build c")

	commits := repo.Commits()
	m.sync(w)
	stale.sync(w, "behind a", "behind b")
	wantEqual(t, "commits", repo.Commits(), commits)
	stale.pull(w, "withdraw a", "withdraw b")
	wantEqual(t, "reason", stale.get("a").RejectionReason, "wrong")
	wantEqual(t, "text", stale.get("a").Case, all[0].Case)
	stale.pull(w)

	must(stale.Promote("a", learnings.L3))
	must(stale.Promote("b", learnings.L2))
	stale.sync(w, "create a", "create b")
	m.sync(w, "behind a", "behind b")
	wantNotIn(t, repo.Git("ls-tree", "HEAD"), withdrawnFolder)
}

func TestPagesOfOthersKeepTheirNames(t *testing.T) {
	w, repo := newWiki(t)
	repo.Save(IndexPage, "Our own list.")
	repo.Save(nameFor("a"), "Our own page.")
	m := newMachine(t, proven("a"), proven("b"))
	wantEqual(t, "needs a person", m.sync(w, "foreign a", "create b", "foreign "+IndexPage).NeedsPerson(), true)
	m.pull(w, "merge a")
	m.pull(w)
	wantEqual(t, "notes", m.get("a").Variants[0].Content, "Our own page.")
	m.sync(w, "foreign a", "foreign "+IndexPage)
	wantEqual(t, "index", repo.Page(IndexPage), "Our own list.")
	wantEqual(t, "page", repo.Page(nameFor("a")), "Our own page.")
}

func TestEveryIDHasAPageThatGiteaServes(t *testing.T) {
	w, repo := newWiki(t)
	var local []*learnings.Learning
	for _, id := range []string{"Home", "_Sidebar", "a.md", "a.md_", "a.-", "a-", "a.", "a--b", "A", "a", "2026-01-02", strings.Repeat("x", 200)} {
		l := proven("a")
		l.ID, l.Fix = id, "fix for "+id+"."
		local = append(local, l)
	}
	must(w.Sync(t.Context(), local, SyncOptions{}))
	for _, l := range local {
		wantIn(t, repo.Page(titledName(l)), l.Fix)
	}
}

func TestKeepsLargeFilesThatItDoesNotFetch(t *testing.T) {
	w, repo := newWiki(t)
	repo.Save("Scans", strings.Repeat("x", MaxPageSize+1))
	before := repo.Git("rev-parse", "HEAD:Scans.md")
	huge := proven("huge")
	huge.Content = strings.Repeat("<", 3<<20)
	wantChanges(t, must(w.Sync(t.Context(), []*learnings.Learning{proven("a"), huge}, SyncOptions{})), "create a", "too-large huge")
	wantEqual(t, "the large file", repo.Git("rev-parse", "HEAD:Scans.md"), before)
}

func TestFollowsARenamedRepositoryAndItsBranch(t *testing.T) {
	w, repo := newWiki(t)
	repo.Create("Home", "Welcome")
	repo.Git("branch", "-m", "notes")
	repo.Configure(gitea.EditRepoOption{Name: new(repo.Name + "-new")})
	repo.Name += "-new"
	newMachine(t, proven("a")).sync(w, "create a")
	wantEqual(t, "branches", repo.Git("branch", "--format=%(refname:short)"), "notes\n")
	wantEqual(t, "commits", repo.Commits(), 2)
}
