package learnings

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/terraphim/tkg/internal/sys/safefile"
	"github.com/terraphim/tkg/internal/testutil/sandbox"
)

const (
	deploy      = "./deploy.sh kim Tr0ub4dorPear --to EdgeCluster7"
	deployError = "contacting 10.1.2.3 as kim@corp.example\nerror: token 9fceb02d0ae598e95dc970b74767f19372d61af8 is not valid"
	deployFix   = "./deploy.sh kim Tr0ub4dorPear --to EdgeCluster7 --renew"
)

// publishedDeploy returns a repository with one learning at L2, which is not committed yet.
func publishedDeploy(t *testing.T) (s *Store, dir string, l *Learning) {
	dir = sandbox.Repository(t, `mkdir .terraphim; echo > .terraphim/keep; echo 'to: EdgeCluster7' > a.yml
		git add .; git commit -qm one; echo 'pw: Tr0ub4dorPear' >> a.yml`)
	s = open(t, dir, Options{})
	id := record(t, s, deploy, deployError, deployFix).ID
	play(t, s, id, "a b a")
	return s, dir, found(t, s, id)
}

func found(t *testing.T, s *Store, id string) *Learning {
	t.Helper()
	l, err := s.Find(id)
	check(t, err)
	return l
}

func TestOnlyTheShapeIsPublished(t *testing.T) {
	s, dir, l := publishedDeploy(t)
	file, err := Parse([]byte(read(t, l.Path)))
	check(t, err)
	equal(t, "command", file.Command, "./deploy.sh kim [VALUE] --to EdgeCluster7")
	equal(t, "error", file.Error, "error: token [VALUE] is not valid")
	equal(t, "what show prints", marshal(t, l.Public()), marshal(t, file))
	equal(t, "quoted as Prettier would", strings.Contains(read(t, l.Path), `error_context: "error: token`), true)
	equal(t, "the full text", l.Command+l.Error+l.Fix, deploy+deployError+deployFix)
	equal(t, "to an agent here", suggested(t, open(t, dir, Options{ForAgent: true}), Query{Text: deploy}), l.ID)

	_, err = s.Correct(l.ID, "./deploy.sh kim $PW --to Moon_Base_42")
	check(t, err)
	text := read(t, l.Path)
	equal(t, "a person's fix is kept", strings.Contains(text, "$PW --to Moon_Base_42"), true)
	equal(t, "a digest that the secret could be guessed from", strings.Contains(text, digest(deployFix)), false)
	equal(t, "a stale copy's fix is known as replaced", found(t, s, l.ID).Public().Replaced(file.Fix), true)
	equal(t, "the secret", strings.Contains(onDisk(t, filepath.Join(dir, ".terraphim")), "Tr0ub"), false)
}

func TestAnEditOfThePublishedFileIsKept(t *testing.T) {
	s, _, l := publishedDeploy(t)
	write(t, l.Path, strings.Replace(read(t, l.Path), "--renew", "--renew=Key_2026_b", 1)+"\nAsk Ops_Team_9 first.\n")
	edited := read(t, l.Path)
	for range 2 {
		l = found(t, s, l.ID)
		equal(t, "the fix", l.Fix, "./deploy.sh kim [VALUE] --to EdgeCluster7 --renew=Key_2026_b")
		equal(t, "the rest", l.Command+l.Content, deploy+"Ask Ops_Team_9 first.")
		play(t, s, l.ID, "c")
		equal(t, "the file after a use", read(t, l.Path), edited)
	}
	check(t, s.Save(l.Public())) // as a pull from a wiki does
	equal(t, "the file after a pull", read(t, l.Path), edited)
	equal(t, "the full text after a pull", found(t, s, l.ID).Command, deploy)
}

func TestAFixReplacedOnAWikiIsNotLearnedAgain(t *testing.T) {
	s, _, l := publishedDeploy(t)
	page := l.Public()
	page.PutAside(page.Fix)
	page.Fix = "ask kim"
	page.touch()
	check(t, s.Save(page))
	equal(t, "fixes", fmt.Sprint(record(t, s, deploy, deployError, deployFix).Fixes()), "[ask kim]")
}

func TestThePublishedFileIsWrittenOnce(t *testing.T) {
	s, dir, l := publishedDeploy(t)
	git(t, dir, "checkout", "-q", "a.yml")
	git(t, dir, "clean", "-fdxq")
	play(t, s, l.ID, "c")
	equal(t, "back after git clean", safefile.Exists(l.Path), true)

	git(t, dir, "checkout", "-qb", "topic")
	git(t, dir, "add", "-A")
	git(t, dir, "commit", "-qm", "Learn")
	git(t, dir, "checkout", "-q", "main")
	play(t, s, l.ID, "d")
	_, err := s.Correct(l.ID, "./deploy.sh --renew")
	check(t, err)
	equal(t, "on a branch that lacks it", git(t, dir, "status", "--porcelain"), "")

	git(t, dir, "checkout", "-q", "topic")
	l = found(t, s, l.ID)
	equal(t, "back on its branch", fmt.Sprint(l.Fixes(), l.Quality().Applied), "[./deploy.sh --renew] 5")
	play(t, s, l.ID, "d")
	equal(t, "the file follows", strings.Contains(read(t, l.Path), "correction: ./deploy.sh --renew"), true)
}

func TestOnlyAPersonPutsTerraphimInARepository(t *testing.T) {
	dir := sandbox.Repository(t, "git add .; git commit -qm one")
	s := open(t, dir, Options{})
	id := record(t, s, "make build", "no rule", "make all").ID
	equal(t, "levels", play(t, s, id, "a b a"), "112")
	equal(t, "after uses", git(t, dir, "status", "--porcelain", "--ignored"), "")
	_, err := s.Promote(id, L3)
	check(t, err)
	equal(t, "after a promotion", git(t, dir, "status", "--porcelain"), "?? .terraphim/\n")
}

func TestForgetLeavesNoCopy(t *testing.T) {
	dir := sandbox.Repository(t, "mkdir .terraphim; echo > .terraphim/keep; git add .; git commit -qm one; git worktree add -q ../linked")
	s, other := open(t, dir, Options{}), open(t, filepath.Join(dir, "../linked"), Options{})
	run := Run{Conversation: "one", Agent: "claude"}
	for _, secret := range []string{"marmalade", "gooseberry"} {
		_, err := s.After(run, "frob push "+secret, "bash: frob: command not found", 127)
		check(t, err)
	}
	_, learned, err := s.after(run, "bin/frob push gooseberry", "", 0)
	check(t, err)
	id, kept := learned[0].ID, record(t, s, "make build", "no rule", "make all").ID
	for _, in := range []*Store{s, other} {
		_, err = in.Promote(id, L2)
		check(t, err)
		equal(t, "suggested", suggested(t, in, Query{Text: "frob push"}), id)
	}
	everywhere := func() string {
		return onDisk(t, filepath.Dir(dir), os.Getenv("XDG_STATE_HOME"), os.Getenv("TKG_CACHE_DIR"))
	}
	equal(t, "stored", strings.Contains(everywhere(), "gooseberry"), true)
	published := found(t, s, id).Public()

	done, err := s.Forget(Entry{Learning: found(t, s, id)})
	check(t, err)
	equal(t, "published", done.Published, true)
	for _, secret := range []string{"marmalade", "gooseberry"} {
		equal(t, secret+" is on disk", strings.Contains(everywhere(), secret), false)
	}
	check(t, s.Save(published))
	write(t, found(t, s, kept).store.checkout.path("shared/stale.md"), marshal(t, published))
	left := filepath.Join(s.Dir(), "claude", id+".md") // as if it had been killed
	write(t, left, marshal(t, published))
	outgoing, _ := s.Outgoing()
	equal(t, "what a kill left", safefile.Exists(left), false)
	equal(t, "what is left", contents(t, s), "L1 make build -> make all, uses 0")
	equal(t, "for the wiki", outgoing[1].ID == id && outgoing[1].Forgotten() && outgoing[1].Withdrawn(), true)
}

func TestForgettingACaptureLeavesTheLearningThatItJoined(t *testing.T) {
	s := newStore(t)
	id := record(t, s, "frob a", "bash: frob: command not found", "bin/frob a").ID
	c, err := s.Capture(Failure{Command: "frob marmalade", Output: "bash: frob: command not found"})
	check(t, err)
	shared, err := s.Share("", nil, c)
	check(t, err)
	equal(t, "joined", len(shared[0].Variants), 1)
	_, err = s.Forget(Entry{Capture: c})
	check(t, err)
	equal(t, "left", found(t, s, id).Fix, "bin/frob a")
	equal(t, "on disk", strings.Contains(onDisk(t, s.Dir()), "marmalade"), false)
}

func TestAnIDDoesNotGiveAWeakPasswordAway(t *testing.T) {
	stems := func(command string) string {
		s := newStore(t) // and another user
		first, err := s.Capture(Failure{Command: command, Output: "denied"})
		check(t, err)
		repeat, err := s.Capture(Failure{Command: command, Output: "denied"})
		check(t, err)
		equal(t, "repeats", repeat.Count, 2)
		return first.ID[:32] + strings.TrimPrefix(record(t, s, command, "denied", "").ID, learningPrefix)[:32]
	}
	a, b := stems("login kim hunter2"), stems("login kim hunter2")
	equal(t, "a guess can be checked", a[:32] == b[:32] || a[32:] == b[32:], false)
	equal(t, "plain texts have the same ids everywhere", stems("git push -f"), stems("git push -f"))
}

func TestAPlainWordThatIsASecretHereIsNotPublished(t *testing.T) {
	dir := sandbox.Repository(t, `mkdir .terraphim; echo 'mode: production' > a.yml; git add .; git commit -qm one
		printf 'MODE=production\rVAULT="shadow" # ours\r\nURL=redis://kim:green@db\r\n' > .env.local`)
	t.Setenv("DEPLOY_AS", "welcome")
	s := open(t, dir, Options{})
	l := record(t, s, "send shadow green welcome production --password freedom", "error: freedom is wrong", "send").Learning
	equal(t, "what the output repeats", l.Error, "error: [REDACTED] is wrong")
	equal(t, "published", found(t, s, l.ID).Public().Command, "send [VALUE] [VALUE] [VALUE] production --password [REDACTED]")
}
