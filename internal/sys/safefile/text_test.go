package safefile

import "testing"

func TestEncodeLikeUndoesText(t *testing.T) {
	for _, original := range []string{"", "é\xff", "\uFEFFé\xff", "\xff\xfe\xe9\x00", "\xfe\xff\x00\xe9"} {
		data := []byte(original)
		if got := EncodeLike(data, string(Text(data))); string(got) != original {
			t.Errorf("%q came back as %q", original, got)
		}
	}
}
