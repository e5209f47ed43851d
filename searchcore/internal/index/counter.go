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

// miss is a run of the window that recent lacks. Its key is 0 if it is not short.
type miss struct {
	key uint64
	run int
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
// It is countRun for short runs, with no call, and no branch but for a miss.
func (c *counter) countRecent(runs int) (missed uint) {
	pendingCount := c.pendingCount
	for i := range runs {
		start, length := c.window.run(i)
		bytes := (*[shortRun]byte)(c.window.text[start:])
		isLongNumber := (int(bytes[0]) - '9' - 1) & (maxNumber - int(length)) >> 63
		length &^= uint(isLongNumber)
		var key uint64
		if length <= shortRun {
			key = shortKey(bytes, length)
			place := key >> (64 - recentBits)
			if known := &c.recent[place]; known.key == key {
				c.pending[pendingCount%uint(len(c.pending))] = uint16(place)
				pendingCount += uint((uint64(known.times) - 1) >> 63)
				known.times++
				continue
			}
		}
		c.misses[missed%uint(len(c.misses))] = miss{key, i}
		missed++
	}
	c.pendingCount = pendingCount
	return missed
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
