package spell

import "unicode"

// slip is a kind of typing mistake.
type slip struct {
	// undo returns what the rest of a word may have been, if the slip was at its start.
	undo func(rest []rune, alphabet string) []string
	// These are the fewest letters that the intended word must have. A short word is as likely to be a
	// real one that the tree lacks, and "stale" is not "state". Less is asked of a query's only word,
	// where the choice is between a guess and nothing.
	leastAlone, leastInPhrase int
	// startsWords marks a slip that people make in a first letter too.
	startsWords bool
}

// slips has the likelier first.
var slips = [...]slip{
	{undoSwapOrDouble, 4, 4, true}, {undoDrop, 4, 6, false}, {undoAdd, 4, 6, false}, {undoReplace, 5, 6, false},
}

// undoAll returns what a word may have been before the slip.
func (s slip) undoAll(word []rune, alone bool) (guesses []string) {
	first := 1
	if alone || s.startsWords {
		first = 0
	}
	for at := first; at <= len(word); at++ {
		for _, rest := range s.undo(word[at:], alphabetOf(word[0])) {
			guesses = append(guesses, string(word[:at])+rest)
		}
	}
	return guesses
}

func undoSwapOrDouble(rest []rune, _ string) []string {
	switch {
	case len(rest) == 0:
		return nil
	case len(rest) == 1:
		return []string{string(rest) + string(rest)}
	case rest[0] == rest[1]:
		return []string{string(rest[1:])}
	}
	return []string{string(rest[0]) + string(rest), string(rest[1]) + string(rest[0]) + string(rest[2:])}
}

func undoDrop(rest []rune, alphabet string) (guesses []string) {
	for _, letter := range alphabet {
		guesses = append(guesses, string(letter)+string(rest))
	}
	return guesses
}

func undoAdd(rest []rune, _ string) []string {
	if len(rest) == 0 {
		return nil
	}
	return []string{string(rest[1:])}
}

func undoReplace(rest []rune, alphabet string) []string {
	if len(rest) == 0 {
		return nil
	}
	return undoDrop(rest[1:], alphabet)
}

func alphabetOf(letter rune) string {
	switch {
	case unicode.Is(unicode.Latin, letter):
		return "abcdefghijklmnopqrstuvwxyz"
	case unicode.Is(unicode.Cyrillic, letter):
		return "абвгдежзийклмнопрстуфхцчшщъыьэюяіїєґ"
	case unicode.Is(unicode.Greek, letter):
		return "αβγδεζηθικλμνξοπρστυφχψω"
	}
	return ""
}
