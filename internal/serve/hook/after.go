package hook

import (
	"errors"
	"slices"
	"strings"

	"github.com/terraphim/tkg/internal/text/redact"
	"github.com/terraphim/tkg/internal/text/shell"
	"github.com/terraphim/tkg/kgbuild"
	"github.com/terraphim/tkg/learnings"
)

// after learns from a command that has ended.
func (h *hook) after() error {
	if !h.ended || strings.TrimSpace(h.command) == "" || len(h.command) > shell.MaxSize {
		return nil
	}
	store, err := h.openStore()
	if err != nil {
		return err
	}
	if h.exit != 0 {
		return h.failed(store)
	}
	// The use comes first, so that a fix just learned is not counted as its own proof.
	err = h.recordUses(store, func(o offer) bool { return o.provenBy(redact.Text(h.command)) })
	_, learnErr := store.Succeeded(h.runID(), h.command)
	return errors.Join(err, learnErr)
}

func (h *hook) failed(store *learnings.Store) error {
	vocabulary, _ := kgbuild.Vocabulary(kgbuild.Selection{Dir: h.dir}) // doctor reports a broken graph; learning goes on without it
	if over := len(h.output) - learnings.MaxInput; over > 0 {
		_, h.output, _ = strings.Cut(h.output[over:], "\n")
	}
	capture, err := store.Capture(learnings.Failure{
		Command: h.command, Output: h.output, ExitCode: h.exit, Agent: h.tool(), Run: h.runID(), Vocabulary: vocabulary,
	})
	if errors.Is(err, learnings.ErrIgnored) {
		return nil
	} else if err != nil {
		return err
	}
	told := h.offers()
	err = h.recordUses(store, func(o offer) bool { return o.blamedIn(capture.Command) })

	// The error can match a learning that the command alone did not.
	ranking, rankErr := store.Suggest(h.tool(), learnings.Query{Text: capture.Command + "\n" + capture.Error, Limit: maxAdvice, Vocabulary: vocabulary})
	var known []learnings.Known
	for _, match := range ranking.Matches {
		isTold := slices.ContainsFunc(told, func(o offer) bool { return o.id == match.ID })
		if match.Fix != "" && !isTold && match.FixIn(capture.Command) == "" {
			known = append(known, learnings.Known{Case: match.Case, Learning: match.Learning})
		}
	}
	if len(known) == 0 {
		return errors.Join(err, rankErr)
	}
	judge, _, trustErr := h.openGuard()
	notes, offerErr := h.advise(judge, "a similar failure", known)
	h.say(reply{notes: notes})
	return errors.Join(err, trustErr, offerErr)
}

// recordUses records a use of each fix that was offered in this run and has now been tried.
func (h *hook) recordUses(store *learnings.Store, tried func(offer) bool) (err error) {
	for _, o := range h.offers() {
		if tried(o) && o.claim() {
			if _, applyErr := store.Apply(o.id, h.peer(), h.exit == 0); !errors.Is(applyErr, learnings.ErrNotFound) {
				err = errors.Join(err, applyErr)
			}
		}
	}
	return err
}
