package lang

import "strings"

// Extensions returns, in lower case, the extensions whose sample path passes a test. A whole name
// such as "makefile" counts as one.
func Extensions(takes func(path string) bool) []string {
	var taken []string
	for _, row := range languages {
		for extension := range strings.FieldsSeq(row.extensions) {
			if takes("sample." + extension) {
				taken = append(taken, extension)
			}
		}
	}
	return taken
}
