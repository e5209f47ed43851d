package rank

import (
	"context"
	"math"
	"slices"

	"github.com/terraphim/tkg/internal/sys/parallel"
)

// pool takes files through the stages, the most promising first.
type pool struct {
	matches *matches
	queue   *queue
	reader  *reader
	peers   *peers       // nil until the first files are read
	waiting []*Candidate // with the signals of their paths
	read    []*Candidate // with all their signals
}

// fill reads files until it has wanted of them. A false lead, one that lacks the query's text after
// all, goes back in line, and the batches grow so that many cost little.
func (p *pool) fill(ctx context.Context, wanted int) {
	for falseLeads := 0; len(p.read) < wanted && ctx.Err() == nil; {
		for _, file := range p.queue.take(wanted + extraPaths + 2*falseLeads - len(p.waiting)) {
			p.waiting = append(p.waiting, p.matches.candidate(file))
		}
		if len(p.waiting) == 0 {
			return
		}
		slices.SortFunc(p.waiting, byScore)
		batch := p.waiting[:min(len(p.waiting), wanted-len(p.read)+falseLeads/2)]
		p.waiting = p.waiting[len(batch):]
		parallel.Each(len(batch), func(worker, i int) { p.reader.read(worker, batch[i]) })
		for _, c := range batch {
			if c.reading != nil {
				p.read = append(p.read, c)
				continue
			}
			falseLeads++
			if c.hasEvidence() {
				p.waiting = append(p.waiting, c)
			}
		}
	}
}

// score settles the scores of the files that were read, and sorts them.
func (p *pool) score(ctx context.Context) {
	if p.matches.byDefinition {
		if p.peers == nil {
			p.peers = newPeers(p.matches, p.read)
			p.readPartners(ctx)
		}
		parallel.Each(len(p.read), func(_, i int) { p.peers.relate(p.read[i]) })
	}
	if p.matches.IsOneKey() {
		typedFirst(p.read)
	}
	slices.SortFunc(p.read, byScore)
}

// readPartners reads a few more files, now that it is known which change with the best.
func (p *pool) readPartners(ctx context.Context) {
	const partners = 8
	for _, c := range p.waiting {
		c.signals[changesWithBest] = p.peers.changed[c.file]
		c.rescore(p.matches.weights)
	}
	p.fill(ctx, len(p.read)+partners)
}

// hasMore reports whether another file matches. It reads one only if all that wait may be false leads.
func (p *pool) hasMore(ctx context.Context) bool {
	if slices.ContainsFunc(p.waiting, (*Candidate).hasEvidence) {
		return true
	}
	p.fill(ctx, 1)
	return len(p.read) > 0
}

// typedFirst keeps the files that only have a concept's other keys below those with the typed one.
// The concept's main files stay where they are.
func typedFirst(files []*Candidate) {
	isTyped := func(c *Candidate) bool { return c.literal || c.defines != "" || c.signals[throughGraph] == 0 }
	files = slices.DeleteFunc(slices.Clone(files), func(c *Candidate) bool { return c.signals[mainOfConcept] > 0 })
	var lowestTyped, highestOther float32 = math.MaxFloat32, 0
	for _, c := range files {
		if !isTyped(c) {
			highestOther = max(highestOther, c.Score)
		} else if c.prior >= 1 {
			lowestTyped = min(lowestTyped, c.Score)
		}
	}
	for _, c := range files {
		if !isTyped(c) && highestOther >= lowestTyped {
			c.Score *= 0.95 * lowestTyped / highestOther
		}
	}
}
