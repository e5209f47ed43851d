package wikisync

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"sync"
	"sync/atomic"
	"testing"
	"testing/iotest"
	"time"

	"code.gitea.io/sdk/gitea"

	"github.com/terraphim/tkg/internal/testutil/giteatest"
	"github.com/terraphim/tkg/learnings"
)

// requestsInASync are for the repository, our rights, its branches, the fetch and the push.
const requestsInASync = 5

func wantFailure(t *testing.T, w Wiki, cause error, words string) {
	t.Helper()
	_, err := w.Sync(t.Context(), []*learnings.Learning{proven("new")}, SyncOptions{})
	if err == nil || cause != nil && !errors.Is(err, cause) {
		t.Fatalf("got %v, want %v", err, cause)
	}
	wantIn(t, err.Error(), words)
	wantNotIn(t, err.Error(), w.Token)
}

func TestEachFailureNamesItsCause(t *testing.T) {
	w, repo := newWiki(t)
	with := func(token string) Wiki { return Wiki{URL: w.URL, Repo: w.Repo, Token: token, RetryPause: w.RetryPause} }
	reader, unrelated, stranger := repo.Server.NewToken(t, "read:repository"), repo.Server.NewToken(t, "read:user"), repo.Server.NewStranger(t)
	closed := httptest.NewServer(nil)
	closed.Close()
	for commits := range 2 { // before the first page, and after
		wantFailure(t, with("0123456789012345678901234567890123456789"), ErrBadToken, "token")
		wantFailure(t, with(reader), ErrMissingScope, "write:repository")
		wantFailure(t, with(unrelated), ErrMissingScope, "read:repository")
		wantFailure(t, with(stranger), ErrNoRights, w.Repo)
		wantEqual(t, "commits", repo.Commits(), commits)
		repo.Save("Home", "Welcome")
	}
	commits := repo.Commits()
	must(with(reader).Status(t.Context(), nil, nil))
	if _, err := with(reader).Sync(t.Context(), nil, SyncOptions{DryRun: true}); !errors.Is(err, ErrMissingScope) {
		t.Errorf("a dry run with a reader's token: %v", err)
	}
	wantFailure(t, Wiki{URL: w.URL, Repo: "dev/absent", Token: w.Token}, ErrNoRepository, "dev/absent")
	for _, path := range []string{"/api/v1", "/" + w.Repo} {
		wantFailure(t, Wiki{URL: w.URL + path, Repo: w.Repo, Token: w.Token}, nil, "URL of its home page")
	}
	must(Wiki{URL: w.URL, Repo: w.Repo + ".git", Token: w.Token}.Status(t.Context(), nil, nil))
	wantFailure(t, Wiki{URL: closed.URL, Repo: w.Repo, Token: w.Token, RetryPause: time.Millisecond}, ErrUnreachable, closed.URL)
	repo.Configure(gitea.EditRepoOption{Private: new(true)})
	wantFailure(t, with(stranger), ErrNoRepository, "private")
	repo.Configure(gitea.EditRepoOption{HasWiki: new(false)})
	wantFailure(t, w, ErrWikiOff, "settings")
	repo.Configure(gitea.EditRepoOption{HasWiki: new(true), Archived: new(true)})
	wantFailure(t, w, ErrArchived, "read-only")
	wantEqual(t, "commits", repo.Commits(), commits)
	newMachine(t).pull(w)
}

func TestBadSettingsAreRefusedWithoutARequest(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("a request was made") }))
	defer server.Close()
	const token = "quince"
	wantFailure(t, Wiki{Repo: "a/b", Token: token}, nil, "URL must look like")
	wantFailure(t, Wiki{URL: "http://me:" + token + "@" + server.Listener.Addr().String(), Repo: "a/b", Token: token}, nil, "no user or password")
	wantFailure(t, Wiki{URL: server.URL, Repo: "a/b", Token: "qu\nince"}, nil, "copy it again")
	for _, repo := range []string{"", "a", "a/b/c", "../b", "a/b?c"} {
		wantFailure(t, Wiki{URL: server.URL, Repo: repo, Token: token}, nil, "OWNER/NAME")
	}
}

func TestAnotherKindOfServerIsNamed(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "<html>Sign in</html>") }))
	defer server.Close()
	wantFailure(t, Wiki{URL: server.URL, Repo: "a/b", Token: "quince"}, nil, "does not answer as Gitea does")
}

func TestEveryRequestIsRetried(t *testing.T) {
	w, repo := newWiki(t)
	repo.Save("Home", "Welcome")
	var seen sync.Map
	var refused atomic.Int32
	flaky := through(t, w, func(w http.ResponseWriter, r *http.Request, server http.Handler) {
		if _, again := seen.LoadOrStore(r.URL.String(), true); again {
			server.ServeHTTP(w, r)
			return
		}
		w.WriteHeader([]int{503, 429, 500, 502}[refused.Add(1)%4])
	})
	newMachine(t, proven("a")).sync(flaky, "create a")
	wantEqual(t, "refusals", refused.Load(), requestsInASync)
	wantEqual(t, "commits", repo.Commits(), 2)
}

func TestRetriesAreBoundedAndHonourRetryAfter(t *testing.T) {
	w, _ := newWiki(t)
	var requests atomic.Int32
	start := time.Now()
	wantFailure(t, through(t, w, func(answer http.ResponseWriter, r *http.Request, _ http.Handler) {
		if requests.Add(1) == 1 {
			answer.Header().Set("Retry-After", "1")
		}
		http.Error(answer, "too many from "+w.Token+" \x1b[2J", http.StatusTooManyRequests)
	}), nil, "429 Too Many Requests: too many from [REDACTED] (tried 5 times)")
	wantEqual(t, "requests", requests.Load(), maxFailures)
	wantEqual(t, "waited a second", time.Since(start) > time.Second, true)
}

func TestASilentServerTimesOut(t *testing.T) {
	w, repo := newWiki(t)
	repo.Save("Home", "Welcome")
	w.Timeout = 200 * time.Millisecond
	wantFailure(t, through(t, w, func(_ http.ResponseWriter, r *http.Request, _ http.Handler) { <-r.Context().Done() }), ErrUnreachable, "no answer within 200ms")

	w.Timeout = 400 * time.Millisecond
	wantFailure(t, through(t, w, func(answer http.ResponseWriter, r *http.Request, server http.Handler) {
		if !giteatest.IsFetch(r) {
			server.ServeHTTP(answer, r)
			return
		}
		_, _ = io.Copy(io.Discard, r.Body)
		fmt.Fprint(answer, "0000")
		answer.(http.Flusher).Flush()
		<-r.Context().Done()
	}), ErrUnreachable, "no answer within 400ms")
}

func TestTheTokenFollowsNoRedirect(t *testing.T) {
	w, repo := newWiki(t)
	repo.Save("Home", "Welcome")
	elsewhere := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { t.Errorf("%s was followed", r.URL) }))
	defer elsewhere.Close()
	for nth := range int32(requestsInASync) {
		var requests atomic.Int32
		wantFailure(t, through(t, w, func(w http.ResponseWriter, r *http.Request, server http.Handler) {
			if requests.Add(1) == nth+1 {
				http.Redirect(w, r, elsewhere.URL+r.URL.RequestURI(), http.StatusTemporaryRedirect)
				return
			}
			server.ServeHTTP(w, r)
		}), ErrRedirected, elsewhere.URL)
	}
	wantEqual(t, "commits", repo.Commits(), 1)
}

// cutUpload gives the server half of a push, and then drops both connections.
func cutUpload(r *http.Request, server http.Handler) {
	r.Body = io.NopCloser(io.MultiReader(io.LimitReader(r.Body, r.ContentLength/2), iotest.ErrReader(io.ErrUnexpectedEOF)))
	server.ServeHTTP(httptest.NewRecorder(), r)
	giteatest.Cut()
}

func TestAConnectionCutInMidPush(t *testing.T) {
	w, repo := newWiki(t)
	repo.Save("Home", "Welcome")
	wantFailure(t, through(t, w, func(w http.ResponseWriter, r *http.Request, server http.Handler) {
		if giteatest.IsPush(r) {
			cutUpload(r, server)
		}
		server.ServeHTTP(w, r)
	}), ErrUnreachable, "tried 5 times")
	wantEqual(t, "commits", repo.Commits(), 1)

	var fetches, pushes atomic.Int32
	report := newMachine(t, proven("a"), proven("b")).sync(through(t, w, func(w http.ResponseWriter, r *http.Request, server http.Handler) {
		answer := httptest.NewRecorder()
		switch {
		case giteatest.IsFetch(r) && fetches.Add(1) == 1:
			server.ServeHTTP(answer, r)
			_, _ = w.Write(answer.Body.Bytes()[:answer.Body.Len()-30])
		case !giteatest.IsPush(r):
			server.ServeHTTP(w, r)
		case pushes.Add(1) == 1:
			cutUpload(r, server)
		default: // the push arrives, and its answer is lost
			server.ServeHTTP(answer, r)
			giteatest.Cut()
		}
	}), "create a", "create b")
	wantEqual(t, "pushes", pushes.Load(), 2)
	wantEqual(t, "commits", repo.Commits(), 2)
	wantEqual(t, "head", repo.Git("rev-parse", "HEAD"), report.Commit+"\n")
}

func TestARejectedPushIsPlannedAgain(t *testing.T) {
	w, repo := newWiki(t)
	m := newMachine(t, proven("a"))
	m.sync(w, "create a")
	must(m.Correct("a", "make world"))
	check(t, m.Save(proven("b")))
	edited := "A person was here.\n\n" + repo.Page(nameFor("a"))
	var once sync.Once
	m.sync(through(t, w, func(w http.ResponseWriter, r *http.Request, server http.Handler) {
		if giteatest.IsPush(r) {
			once.Do(func() { repo.Save(nameFor("a"), edited) })
		}
		server.ServeHTTP(w, r)
	}), "edited a", "create b")
	wantEqual(t, "page", repo.Page(nameFor("a")), edited)
	wantEqual(t, "commits", repo.Commits(), 4)
}

func TestSyncsAtOnce(t *testing.T) {
	w, repo := newWiki(t)
	names := []string{"a", "b", "c"}
	// All start on a wiki with no page, and no push goes through until each has planned one.
	var planned, done sync.WaitGroup
	planned.Add(len(names))
	for _, name := range names {
		arrive := sync.OnceFunc(planned.Done)
		held := through(t, w, func(w http.ResponseWriter, r *http.Request, server http.Handler) {
			if giteatest.IsPush(r) {
				arrive()
				planned.Wait()
			}
			server.ServeHTTP(w, r)
		})
		done.Go(func() {
			defer arrive()
			common := proven("common")
			common.Uses = []learnings.Use{{At: common.UpdatedAt, Agent: name}}
			if _, err := held.Sync(t.Context(), []*learnings.Learning{proven(name), common}, SyncOptions{}); err != nil {
				t.Error(err)
			}
		})
	}
	done.Wait()
	wantIn(t, repo.Page(IndexPage), "[Build a]", "[Build b]", "[Build c]", "3 of 3 worked")
	wantEqual(t, "commits", repo.Commits(), 1+len(names))
}
