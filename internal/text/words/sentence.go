package words

import "strings"

// FirstSentence returns the start of a paragraph, shortened to at most limit characters.
func FirstSentence(paragraph string, limit int) string {
	const shortest = 20 // so that "e.g. " seldom ends one
	from := min(shortest, len(paragraph))
	if end := strings.Index(paragraph[from:], ". "); end >= 0 {
		paragraph = paragraph[:from+end+1]
	}
	return Shorten(paragraph, limit)
}
