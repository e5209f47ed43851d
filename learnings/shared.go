package learnings

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
)

// Find returns the learning whose id starts with prefix. "learning-" may be left off.
func (s *Store) Find(prefix string) (*Learning, error) {
	for _, r := range s.roots {
		st, err := s.resolve(r.byID(prefix), prefix)
		if err != nil {
			return nil, err
		} else if st != nil {
			return st.Learning, nil
		}
	}
	return nil, notFound("learning", prefix)
}

// resolve returns nil if no learning in the index has the prefix.
func (s *Store) resolve(ix catalog, prefix string) (*stored, error) {
	if prefix == "" {
		return nil, nil
	}
	ids := ix.idsStarting(prefix)
	if len(ids) > 1 {
		return nil, ambiguous(prefix, ids)
	}
	if len(ids) == 0 {
		for _, fault := range ix.unreadable {
			if strings.Contains(filepath.Base(fault.Path), prefix) {
				return nil, fault
			}
		}
		return nil, nil
	}
	st, err := ix.load(ids[0])
	if st != nil && !s.mayShow(ix.root, st) {
		return nil, errUntrusted(prefix)
	}
	return st, err
}

// update edits one learning under the lock of the root that holds it.
func (s *Store) update(prefix string, edit func(*Learning) error) (updated *Learning, err error) {
	for _, r := range s.roots {
		if !r.exists() {
			continue
		}
		err := s.locked(r, func() error {
			st, err := s.resolve(r.byID(prefix), prefix)
			if st == nil {
				return err
			}
			local := r.isLocal(st)
			if err := edit(st.Learning); err != nil {
				return err
			}
			updated = st.Learning
			_, err = st.save(local)
			return err
		})
		if err != nil {
			return nil, err
		} else if updated != nil {
			return updated, nil
		}
	}
	return nil, notFound("learning", prefix)
}

func (s *Store) locked(r *root, work func() error) error {
	unlock, err := r.lock(s.options.LockWait)
	if err != nil {
		return err
	}
	defer unlock()
	return work()
}

// Applied is a learning after a use.
type Applied struct {
	*Learning
	// Before is its level before the use.
	Before Trust
}

// Apply records that agent used a learning, and whether that helped. Three effective uses by two or
// more agents promote it to L2. Three failures among its last five uses take L2 back to L1.
func (s *Store) Apply(prefix, agent string, effective bool) (Applied, error) {
	var applied Applied
	var err error
	applied.Learning, err = s.update(prefix, func(l *Learning) error {
		applied.Before = l.Trust
		l.record(Use{At: now(), Agent: agentName(agent), Failed: !effective})
		return nil
	})
	return applied, err
}

// Promote records a person's decision that a learning is at L2 or L3. It undoes a rejection.
func (s *Store) Promote(prefix string, to Trust) (*Learning, error) {
	if to != L2 && to != L3 {
		return nil, fmt.Errorf("a learning is promoted to L2 or L3, not %s", to)
	}
	return s.update(prefix, func(l *Learning) error {
		l.touch()
		l.Trust, l.PromotedAt, l.DecidedAt = to, l.UpdatedAt, l.UpdatedAt
		l.Rejected, l.RejectionReason = false, ""
		return nil
	})
}

// Reject records a person's decision that a learning is wrong. It falls to L1 and is never
// suggested or promoted by uses, and sharing the same failure again does not bring it back.
func (s *Store) Reject(prefix, reason string) (*Learning, error) {
	if err := checkSizes(reason); err != nil {
		return nil, err
	}
	return s.update(prefix, func(l *Learning) error {
		l.touch()
		if l.Trust >= L2 && l.PromotedAt.IsZero() {
			l.PromotedAt = l.UpdatedAt
		}
		l.Trust, l.DecidedAt = min(l.Trust, L1), l.UpdatedAt
		l.Rejected, l.RejectionReason = true, cmp.Or(admit(reason), l.RejectionReason)
		return nil
	})
}

// Correct makes fix the learning's own. The one it had is put aside. The fix counts as a
// person's words, and so is published as it is.
func (s *Store) Correct(prefix, fix string) (*Learning, error) {
	fix, err := admitFix(fix)
	if err != nil {
		return nil, err
	}
	markWritten(fix)
	return s.update(prefix, func(l *Learning) error {
		if l.Fix != fix {
			l.replaceFix(l.Fix, fix)
			l.touch()
		}
		return nil
	})
}

func admitFix(fix string) (string, error) {
	if err := checkSizes(fix); err != nil {
		return "", err
	}
	fix = strings.TrimSpace(admit(fix))
	if fix == "" {
		return "", errors.New("the correction is empty")
	}
	return fix, nil
}

// replaceFix puts fix wherever the learning has old.
func (l *Learning) replaceFix(old, fix string) {
	if l.Fix == old {
		l.Fix = fix
	}
	if old == "" {
		return
	}
	for i := range l.Variants {
		if l.Variants[i].Fix == old {
			l.Variants[i].Fix = fix
		}
	}
	l.ReplacedFixes = slices.DeleteFunc(l.ReplacedFixes, func(replaced string) bool { return replaced == digest(fix) })
	l.PutAside(old)
}

// touch marks a change, as later than all else in the learning whatever the clock says.
func (l *Learning) touch() { l.UpdatedAt = later(now(), l.nextMoment()) }
