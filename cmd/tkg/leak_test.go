package main

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/terraphim/tkg/internal/app"
	"github.com/terraphim/tkg/internal/host"
	"github.com/terraphim/tkg/internal/serve/hook"
	"github.com/terraphim/tkg/internal/testutil/giteatest"
	"github.com/terraphim/tkg/internal/testutil/sandbox"
	"github.com/terraphim/tkg/learnings"
	"github.com/terraphim/tkg/wikisync"
)

// madeUpSecrets have no known shape, and nothing beside them names them.
type madeUpSecrets struct {
	random  *rand.Rand
	planted []string
}

func (m *madeUpSecrets) from(alphabet string, least int) string {
	text := make([]byte, least+m.random.IntN(least))
	for i := range text {
		text[i] = alphabet[m.random.IntN(len(alphabet))]
	}
	return string(text)
}

func (m *madeUpSecrets) next() string {
	const lower, upper, digits = "abcdefghijklmnopqrstuvwxyz", "ABCDEFGHIJKLMNOPQRSTUVWXYZ", "0123456789"
	word := func() string {
		return []string{"plum", "otter", "quince", "maple", "tiger", "lantern", "copper"}[m.random.IntN(7)]
	}
	title := func(word string) string { return strings.ToUpper(word[:1]) + word[1:] }
	kinds := []string{
		m.from(lower+upper+digits, 10), m.from(lower+digits, 12), m.from("0123456789abcdef", 20), m.from(digits, 8),
		m.from(lower, 8), m.from(upper+digits, 12), m.from(lower+upper+digits+"+/", 16) + "==",
		m.from(lower+upper+digits+"@%+^_-", 12), title(word()) + m.from(digits, 2) + title(word()),
		title(word()) + title(word()) + title(word()), word() + "-" + word() + "-" + word(), word() + m.from(digits, 3),
		word() + "." + m.from(lower, 4) + "@" + word() + ".example",
		fmt.Sprintf("10.%d.%d.%d", 100+m.random.IntN(100), m.random.IntN(250), m.random.IntN(250)),
	}
	secret := kinds[m.random.IntN(len(kinds))]
	m.planted = append(m.planted, secret)
	return secret
}

// fill puts a new secret in place of each SECRET.
func (m *madeUpSecrets) fill(format string) string {
	for strings.Contains(format, "SECRET") {
		format = strings.Replace(format, "SECRET", m.next(), 1)
	}
	return format
}

func (m *madeUpSecrets) wantNoneIn(t *testing.T, where, text string) {
	t.Helper()
	for _, secret := range m.planted {
		if at := strings.Index(text, secret[:len(secret)*3/4+1]); at >= 0 {
			t.Errorf("%s is in %s: %q", secret, where, text[max(0, at-60):min(len(text), at+60)])
		}
	}
}

func sendHook(t *testing.T, dir, conversation, event, command, output string) {
	t.Helper()
	payload, err := json.Marshal(map[string]any{
		"hook_event_name": event, "session_id": conversation, "cwd": dir, "tool_name": "Bash",
		"tool_input": map[string]string{"command": command}, "tool_response": struct{}{}, "error": "Exit code 127\n" + output,
	})
	sandbox.Must(t, err)
	sandbox.Must(t, hook.Serve(t.Context(), hook.Request{Agent: host.Claude, Payload: bytes.NewReader(payload)}).Fault)
}

var leakSeed, leakFaults = flag.Uint64("leak-seed", 1, "seeds TestNoSecretLeaves"), flag.Int("leak-faults", 12, "sizes it")

// Hook events alone take each fault to L2. Then a person replaces some fixes, and forgets one learning.
func TestNoSecretLeaves(t *testing.T) {
	server := giteatest.Shared(t)
	repo := server.NewRepo(t)
	wiki := wikisync.Wiki{URL: server.URL, Repo: repo.FullName(), Token: server.Token}
	dir := sandbox.Repository(t, "mkdir .terraphim; echo > .terraphim/keep; git add .; git commit -qm one")
	secrets := &madeUpSecrets{random: rand.New(rand.NewPCG(*leakSeed, 2))}
	arguments := []string{
		" kim SECRET", " -x SECRET push", " --with=SECRET", " 'SECRET'", " send -d '{\"k\":\"SECRET\"}'", " -qSECRET",
		" get https://h.example/a/SECRET?b=SECRET", " kim:SECRET", " open /tmp/SECRET/a.txt", " \"as SECRET now\"",
	}
	for i := range *leakFaults {
		program := fmt.Sprintf("tool%c%c", 'a'+i%26, 'a'+i/26)
		command := program + secrets.fill(arguments[i%len(arguments)])
		chain := []string{"", "cd . && "}[i%2]
		output := secrets.fill("using SECRET (SECRET)\n./SECRET.sh: line 3: " + program + ": command not found\nlast SECRET")
		for conversation := range 5 {
			id := fmt.Sprint(program, conversation)
			sendHook(t, dir, id, "PostToolUseFailure", chain+command, output)
			sendHook(t, dir, id, "PostToolUse", "bin/"+command, "")
		}
	}
	workspace, err := app.Open(dir, "")
	sandbox.Must(t, err)
	store, err := workspace.Store(func(o *learnings.Options) { o.Scope = learnings.ProjectOnly })
	sandbox.Must(t, err)
	publish := func(wantPages int) {
		t.Helper()
		staged := sandbox.Shell(t, dir, "git add -A; git diff --cached; git commit -qm more")
		secrets.wantNoneIn(t, "the staged diff", staged)
		outgoing, _ := store.Outgoing()
		_, err := wiki.Sync(t.Context(), outgoing, wikisync.SyncOptions{})
		sandbox.Must(t, err)
		secrets.wantNoneIn(t, "the wiki", repo.Git("log", "--patch"))
		if pages := strings.Count(repo.Git("grep", "-l", "<!-- tkg page", "HEAD"), "\n"); pages != wantPages {
			t.Fatalf("%d pages, want %d", pages, wantPages)
		}
	}
	publish(*leakFaults)

	all, _ := store.List()
	for _, l := range all[1:] {
		if !slices.ContainsFunc(secrets.planted, func(secret string) bool { return strings.Contains(l.Fix, secret) }) {
			t.Errorf("the fix %q has lost its secret on this machine too", l.Fix)
		}
		_, err := store.Correct(l.ID, "run it with $PW")
		sandbox.Must(t, err)
	}
	_, err = store.Forget(learnings.Entry{Learning: all[0]})
	sandbox.Must(t, err)
	publish(*leakFaults - 1)
	report, err := wiki.Pull(t.Context(), store)
	if err != nil || len(report.Changes) > 0 {
		t.Errorf("a pull then gave %+v, %v", report, err)
	}
	t.Logf("%d secrets in %d learnings", len(secrets.planted), len(all))
}
