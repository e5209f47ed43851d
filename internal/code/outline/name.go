package outline

import "strings"

// NameAt names the innermost two definitions around an offset, as in "Pool.acquire".
func (o *Outline) NameAt(text string, offset int) string {
	chain := o.Enclosing(text, offset)
	var name strings.Builder
	for i, definition := range chain[max(0, len(chain)-2):] {
		if i > 0 && text[definition.Line] == '#' {
			name.WriteString(" > ")
		} else if i > 0 {
			name.WriteByte('.')
		}
		name.WriteString(strings.ToValidUTF8(definition.Name.In(text), "\uFFFD"))
	}
	return name.String()
}
