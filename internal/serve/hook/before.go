package hook

import (
	"cmp"
	"errors"
	"strings"

	"github.com/terraphim/tkg/guard"
	"github.com/terraphim/tkg/internal/sys/project"
	"github.com/terraphim/tkg/internal/text/redact"
	"github.com/terraphim/tkg/internal/trust"
	"github.com/terraphim/tkg/learnings"
)

const maxReason = 1000

// before guards a command, rewrites it, and warns of its known failures.
func (h *hook) before() error {
	judge, status, fault := h.openGuard()
	var r reply
	if !h.LearnOnly {
		verdict := judge.Judge(h.command)
		r = verdictReply(verdict)
		if h.say(r); r.block != "" {
			return fault
		}
		var err error
		r, err = h.rewriteCommand(r, judge, verdict.Decision, status)
		h.say(r)
		fault = errors.Join(fault, err)
	}
	store, err := h.openStore()
	if err != nil {
		return errors.Join(fault, err)
	}
	notes, err := h.advise(judge, "this command failing", store.Known(cmp.Or(r.command, h.command), h.tool(), maxAdvice))
	if len(notes) == 0 && h.LearnOnly {
		notes = pastFailure(store, h.command)
	}
	r.notes = append(r.notes, notes...)
	h.say(r)
	return errors.Join(fault, err)
}

// pastFailure warns, as Terraphim does, of a capture that nobody has shared. It reads every
// capture, which is too slow for `tkg hook`.
func pastFailure(store *learnings.Store, command string) []string {
	captures, _ := store.Captures() // doctor names those that cannot be read
	command = strings.TrimSpace(redact.Text(command))
	for _, c := range captures {
		if command == c.Command || command == c.Chain || strings.HasPrefix(command, c.Command+" ") {
			return []string{"tkg has a record that this command failed before. " + quoteCase(c.ID, c.Case())}
		}
	}
	return nil
}

// openGuard returns a guard that works even with an error, and the trust in the project around the event.
func (e event) openGuard() (judge *guard.Guard, status trust.Status, err error) {
	if root, found := project.Find(e.dir); found {
		status, err = trust.Check(root)
	}
	return guard.New(guard.Options{Dir: e.dir, Trusted: status.State == trust.Trusted}), status, err
}

func verdictReply(verdict guard.Verdict) reply {
	reason := sentence(verdict.Reason)
	if verdict.Alternative != "" {
		reason += " Safer: " + sentence(verdict.Alternative)
	}
	switch verdict.Decision {
	case guard.Allow:
		return reply{}
	case guard.Block:
		return reply{block: "Blocked by tkg's guard: " + reason}
	}
	return reply{ask: "Held by tkg's guard: " + reason}
}

func sentence(text string) string { return strings.TrimSuffix(oneLine(text, maxReason), ".") + "." }
