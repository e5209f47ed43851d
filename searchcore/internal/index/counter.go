package index

import "slices"

// counter counts the terms of documents, which is most of the cost of indexing. Text repeats its
// runs, so it counts those, in a table that stays in the CPU's cache, and only then turns to their terms.
type counter struct {
	window window
	// recent has the runs that were last seen, by their keys' top bits.
	recent [1 << recentBits]spelling
	// pending lists the places in recent that have occurrences to pass on.
	pending      [2 << recentBits]uint16
	pendingCount uint
	misses       [windowSize / 2]miss

	vocabulary vocabulary
	postings   postingWriter

	// An occurrence adds worth to its terms' frequencies in field, and the number of those terms to total.
	field Field
	worth uint32
	total uint32
}

const recentBits = 14

// miss is a run of the window that recent lacks. Its key is 0 if it is not yet known.
type miss struct {
	key uint64
	run uint
}

func newCounter() *counter {
	c := &counter{vocabulary: newVocabulary()}
	c.window.init()
	return c
}

// count adds the terms of texts to a field of the current document, and returns how many there were.
func (c *counter) count(field Field, worth uint32, texts ...[]byte) uint32 {
	c.field, c.worth, c.total = field, worth, 0
	for _, text := range texts {
		for rest := c.window.fill(text); len(rest) > 0; rest = c.window.fill(rest) {
			if c.window.held == 0 {
				rest = c.countHugeRun(rest)
			}
			c.emptyWindow()
		}
	}
	c.emptyWindow()
	for _, place := range c.pending[:c.pendingCount] {
		c.passOn(&c.recent[place])
	}
	c.pendingCount = 0
	return c.total
}

// countHugeRun counts a run that is too long for the window, and returns the text after it.
func (c *counter) countHugeRun(text []byte) []byte {
	end := slices.IndexFunc(text, func(b byte) bool { return !inRun(b) })
	if end < 0 {
		end = len(text)
	}
	c.countRun(keyOf(text[:end]), text[:end])
	return text[end:]
}

func (c *counter) emptyWindow() {
	w := &c.window
	misses := c.misses[:c.countRecent(w.findRuns())]
	textOf := func(m miss) []byte {
		start, length := w.run(m.run)
		return w.text[start : start+length]
	}
	for i, m := range misses {
		if m.key == 0 {
			misses[i].key = keyOf(textOf(m))
		}
		c.vocabulary.prefetch(misses[i].key)
	}
	for _, m := range misses {
		c.countRun(m.key, textOf(m))
	}
	w.held = 0
}

// countRecent counts those of the window's runs that recent has, and returns how many it left in misses.
// It is keyOf and countRun for runs of up to 16 bytes, with no call and few branches.
func (c *counter) countRecent(runs uint) (missed uint) {
	pendingCount := c.pendingCount
	for i := range min(runs, windowSize/2) {
		start, length := c.window.run(i)
		text := (*[2 * tinyRun]byte)(c.window.text[start:])
		var key uint64
		switch {
		case length <= tinyRun:
			key = tinyKey(le.Uint64(text[:]) & keptBytes[text[0]>>6][length])
		case text[0] <= '9':
			key = tinyKey(0)
		case length <= 2*tinyRun:
			key = shortKey(le.Uint64(text[:]), le.Uint64(text[tinyRun:])&keptBytes[1][length-tinyRun])
		}
		place := key >> (64 - recentBits)
		known := &c.recent[place]
		if known.key != key || key == 0 {
			c.misses[missed%uint(len(c.misses))] = miss{key, i}
			missed++
			continue
		}
		c.pending[pendingCount%uint(len(c.pending))] = uint16(place)
		pendingCount += uint((uint64(known.times) - 1) >> 63) // which is 1 if times is 0
		known.times++
	}
	c.pendingCount = pendingCount
	return missed
}

// keptBytes masks a tiny run, by the top two bits of its first byte and by its length. Those bits
// are 0 only for a digit, and nothing is kept of a long number.
var keptBytes = [4][16]uint64{
	{0, 1<<8 - 1, 1<<16 - 1, 1<<24 - 1},
	{0, 1<<8 - 1, 1<<16 - 1, 1<<24 - 1, 1<<32 - 1, 1<<40 - 1, 1<<48 - 1, 1<<56 - 1, 1<<64 - 1},
	{0, 1<<8 - 1, 1<<16 - 1, 1<<24 - 1, 1<<32 - 1, 1<<40 - 1, 1<<48 - 1, 1<<56 - 1, 1<<64 - 1},
	{0, 1<<8 - 1, 1<<16 - 1, 1<<24 - 1, 1<<32 - 1, 1<<40 - 1, 1<<48 - 1, 1<<56 - 1, 1<<64 - 1},
}

func (c *counter) countRun(key uint64, run []byte) {
	place := key >> (64 - recentBits)
	known := &c.recent[place]
	if known.times == 0 {
		c.pending[c.pendingCount] = uint16(place)
		c.pendingCount++
	}
	if known.key != key {
		if known.times > 0 {
			c.passOn(known)
		}
		*known = c.vocabulary.learn(key, run)
		c.postings.makeRoom(len(c.vocabulary.terms))
	}
	known.times++
}

// passOn gives a run's occurrences to its terms.
func (c *counter) passOn(run *spelling) {
	times := run.times
	run.times = 0
	if run.terms >= 0 {
		c.postings.add(run.terms, c.field, times*c.worth)
		c.total += times
		return
	}
	for _, term := range c.vocabulary.list(run.terms) {
		c.postings.add(term, c.field, times*c.worth)
		c.total += times
	}
}
