package agenthooks

import (
	"errors"
	"strings"

	"github.com/terraphim/tkg/guard"
	"github.com/terraphim/tkg/internal/project"
	"github.com/terraphim/tkg/internal/trust"
)

const maxReason = 1000

// before guards a command, rewrites it, and warns of its known failures.
func (h *hook) before() error {
	judge, _, fault := h.openGuard()
	var r reply
	if !h.LearnOnly {
		r = verdictReply(judge.Judge(h.command))
		if h.say(r); r.block != "" {
			return fault
		}
	}
	store, err := h.openStore()
	if err != nil {
		return errors.Join(fault, err)
	}
	notes, err := h.advise(judge, "this command failing", store.Known(h.command, h.tool(), maxAdvice))
	r.notes = append(r.notes, notes...)
	h.say(r)
	return errors.Join(fault, err)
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
