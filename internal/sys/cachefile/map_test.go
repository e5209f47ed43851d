package cachefile

import (
	"path/filepath"
	"strings"
	"testing"
)

func TestMappedStringsOutliveTheFile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "cache")
	var texts []string
	for i := range mostMappings + 2 {
		var out Encoder
		out.String(strings.Repeat(string(rune('a'+i)), worthMapping))
		Save(path, "one", &out)
		in, ok := Map(path, "one")
		if !ok {
			t.Fatal("not read back")
		}
		texts = append(texts, in.String())
		if again, _ := Map(path, "one"); again.String() != texts[i] {
			t.Errorf("text %d differs when read again", i)
		}
	}
	for i, text := range texts {
		if text != strings.Repeat(string(rune('a'+i)), worthMapping) {
			t.Errorf("text %d changed", i)
		}
	}
	if _, ok := Map(path, "two"); ok || mappings.Load() != mostMappings {
		t.Errorf("another format read: %t; %d mappings", ok, mappings.Load())
	}
}
