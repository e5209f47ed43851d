package learnings

import (
	"cmp"
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/terraphim/tkg/internal/text/words"
	"github.com/terraphim/tkg/learnings/internal/failure"
	"github.com/terraphim/tkg/learnings/internal/format"
	"github.com/terraphim/tkg/learnings/internal/rank"
)

// maxVariants keeps a learning far below MaxFileSize. Past it, the next case starts a new one.
const maxVariants = 100

// Shared is the outcome of sharing.
type Shared struct {
	*Learning
	// Merged is true when the store had a learning that was alike enough, and false when one was created.
	Merged     bool
	Similarity float64
}

// Draft is a learning to be.
type Draft struct {
	Case
	// Agent defaults to defaultAgent, and Source to SourceManual.
	Agent, Source              string
	ApplicableAgents, Keywords []string

	captureID string
	// foreign marks text that came with a clone, and learned a fix that nobody asked to share.
	foreign, learned bool
}

// Record shares a learning that no capture led to. The title defaults to the command and its error.
func (s *Store) Record(d Draft) (Shared, error) {
	texts := append([]string{d.Title, d.Command, d.Error, d.Fix, d.Content, d.Agent}, d.Keywords...)
	if err := checkSizes(texts...); err != nil {
		return Shared{}, err
	}
	var capture Capture
	capture.Command, capture.Error = admitRun(d.Command, d.Error)
	clean := capture.Case()
	clean.Fix = strings.TrimSpace(admit(d.Fix))
	clean.Content = admit(d.Content)
	clean.Title = words.ShortLine(cmp.Or(admit(d.Title), clean.Title, clean.Content), maxTitle)
	if clean.Title == "" {
		return Shared{}, errors.New("a learning needs a title, a command, an error or content")
	}
	d.Case, d.Source = clean, cmp.Or(d.Source, SourceManual)
	shared, err := s.share([]Draft{d})
	if err != nil {
		return Shared{}, err
	}
	return shared[0], nil
}

// Share brings captures into the shared store at L1. Each is merged into a learning that is alike
// enough, with no loss of text or fix, or else creates one; sharing it again changes nothing. The
// agent, if empty, is the capture's own. applicable limits the agents that the learning is suggested to.
// With an error, the results are those of the captures before it.
func (s *Store) Share(agent string, applicable []string, all ...*Capture) ([]Shared, error) {
	drafts := make([]Draft, len(all))
	for i, c := range all {
		at := slices.IndexFunc(s.captureRoots, func(r *root) bool { return filepath.Dir(c.Path) == r.dir })
		drafts[i] = Draft{
			Case: c.Case(), Agent: cmp.Or(agent, c.Agent), Source: SourceHook, ApplicableAgents: applicable,
			Keywords: c.Entities, captureID: c.ID, foreign: at >= 0 && !s.captureRoots[at].isLocal(c),
		}
	}
	return s.share(drafts)
}

// ShareAll shares every capture of the store's own folder, the oldest first. The user's global
// captures, which may come from other projects, are not brought into a project.
func (s *Store) ShareAll(agent string, applicable []string) ([]Shared, []Fault, error) {
	own := *s
	own.captureRoots = s.captureRoots[0].folders()
	all, faults := own.Captures()
	slices.SortStableFunc(all, func(a, b *Capture) int { return a.CapturedAt.Compare(b.CapturedAt) })
	shared, err := s.Share(agent, applicable, all...)
	return shared, faults, err
}

func (s *Store) share(drafts []Draft) (results []Shared, err error) {
	if len(drafts) == 0 {
		return nil, nil
	}
	err = s.locked(s.roots[0], func() error {
		ix := s.roots[0].byWord()
		for _, d := range drafts {
			shared, err := s.place(ix, d)
			if err != nil {
				return err
			}
			results = append(results, shared)
		}
		return nil
	})
	return results, err
}

// place merges a draft into the nearest learning, or creates one.
func (s *Store) place(ix catalog, d Draft) (Shared, error) {
	d.mask(format.NewMasker())
	agents := slices.Sorted(slices.Values(unite(nil, d.ApplicableAgents...)))
	st, similarity := s.nearest(ix, d.Case, d.learned, func(l *Learning) bool {
		// Merging must not hide a learning from agents that it is for, nor show it to others.
		sameAgents := slices.Equal(slices.Sorted(slices.Values(l.ApplicableAgents)), agents)
		return l.hasFailure(d.Case) && d.Command+d.Error != "" || sameAgents && len(l.Variants) < maxVariants
	})
	if st == nil {
		st = &stored{root: ix.root, Learning: d.learning(ix)}
		return Shared{Learning: st.Learning}, ix.save(st, !d.foreign)
	}
	shared := Shared{Learning: st.Learning, Merged: true, Similarity: similarity}
	local := !d.foreign && ix.root.isLocal(st)
	if st.Replaced(d.Fix) {
		d.Fix = ""
	}
	// Agents meet a known fault again and again. Unless the fix is new, its wording stays in the capture.
	if d.learned && st.hasFix(d.Case) {
		return shared, nil
	}
	before := len(st.Keywords) + len(st.ApplicableAgents)
	if len(st.ApplicableAgents) > 0 {
		st.ApplicableAgents = unite(st.ApplicableAgents, d.ApplicableAgents...)
	}
	st.Keywords = unite(st.Keywords, d.Keywords...)
	changed := st.absorb(d.Case)
	if !changed && before == len(st.Keywords)+len(st.ApplicableAgents) {
		return shared, nil
	}
	st.touch()
	return shared, ix.save(st, local)
}

// learning takes its id from the capture, if that is free, so that one prefix names both.
func (d Draft) learning(ix catalog) *Learning {
	at := now()
	texts := []string{d.Title, d.Command, d.Error, d.Content}
	stem := unguessable(idStem(texts...), d.Command, texts...)
	id := learningPrefix + cmp.Or(d.captureID, newID(stem, at))
	for taken := at; checkID(id) != nil || len(ix.NamesOf(id)) > 0; taken = taken.Add(time.Millisecond) {
		id = learningPrefix + newID(stem, taken)
	}
	return &Learning{
		ID: id, Case: d.Case, Agent: agentName(d.Agent), Source: d.Source, Trust: L1, CapturedAt: at, UpdatedAt: at,
		ApplicableAgents: unite(nil, d.ApplicableAgents...), Keywords: unite(nil, d.Keywords...),
	}
}

// hasFailure reports whether the learning has this command and error among its cases.
func (l *Learning) hasFailure(c Case) bool {
	return slices.ContainsFunc(l.Cases(), func(o Case) bool { return o.Command == c.Command && o.Error == c.Error })
}

// nearest returns the wanted learning that is most like c, if it reaches the threshold. Rejected
// learnings count, so that a rejection holds when the failure is shared again.
func (s *Store) nearest(
	ix catalog, c Case, learned bool, wanted func(*Learning) bool,
) (best *stored, similarity float64) {
	target, fault := c.printable(), c.fault()
	// A stricter threshold than the usual one keeps apart the cases of one fault that a person shares.
	byFault := learned || fault.Kind > failure.Other && s.options.Threshold <= DefaultThreshold
	for _, id := range rank.Nearest(ix.Index, target) {
		st, _ := ix.load(id) // one that has become unreadable is left alone
		if st == nil || !wanted(st.Learning) {
			continue
		}
		alike := failure.Similarity(target, st.printable())
		if st.hasFailure(c) && c.Command+c.Error != "" {
			alike = 1
		}
		if known := st.fault(); known.Key == fault.Key && byFault {
			alike = 1
		} else if known.Subject != fault.Subject || learned && known.Kind > failure.Other {
			continue
		}
		if alike >= s.options.Threshold && (alike > similarity || st.hasFailure(c)) && s.mayShow(ix.root, st) {
			best, similarity = st, alike
			if st.hasFailure(c) && alike == 1 {
				break
			}
		}
	}
	return best, similarity
}

// carryFix passes a capture's new fix to the learning that it was shared into, if there is one.
func (s *Store) carryFix(before Case, fix string) (carried *Learning, err error) {
	if !s.roots[0].exists() {
		return nil, nil
	}
	before.mask(format.NewMasker())
	err = s.locked(s.roots[0], func() error {
		ix := s.roots[0].byWord()
		st, _ := s.nearest(ix, before, false, func(l *Learning) bool { return l.hasFailure(before) })
		if st == nil {
			return nil
		}
		carried = st.Learning
		if before.Fix == fix && slices.Contains(st.Fixes(), fix) {
			return nil
		}
		local := ix.root.isLocal(st)
		if before.Fix != "" && before.Fix != fix {
			st.replaceFix(before.Fix, fix)
		}
		before.Fix = fix
		st.absorb(before)
		st.touch()
		return ix.save(st, local)
	})
	return carried, err
}
