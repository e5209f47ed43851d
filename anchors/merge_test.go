package anchors

import (
	"bytes"
	"fmt"
	"os"
	"reflect"
	"strings"
	"testing"
)

func TestLockFormat(t *testing.T) {
	stored, err := os.ReadFile("testdata/v1.lock")
	if err != nil {
		t.Fatal(err)
	}
	want := Lock{".terraphim/kg/odd\tname.md": {"OddTool"}, ".terraphim/kg/tool.md": {"CaféTool", "ReadTool"}, "docs/kg/two words.md": {"parse_args"}}
	resaved := strings.NewReplacer("\n", "  \r\n", "\t", "   ", "é", "e\u0301").Replace("\ufeff" + string(stored))
	for _, data := range [][]byte{stored, []byte(resaved), bytes.ReplaceAll(stored, []byte("\n"), []byte("\r"))} {
		if lock, err := ParseLock(data); err != nil || !reflect.DeepEqual(lock, want) {
			t.Errorf("%q reads as %q, %v", data, lock, err)
		}
	}
}

func FuzzParseLock(f *testing.F) {
	f.Add([]byte("# c\na.md\tA\n<<<<<<< x\n\"#b.md\" B\n=======\n"))
	f.Fuzz(func(t *testing.T, data []byte) {
		lock, err := ParseLock(data)
		if err != nil {
			return
		}
		if again, err := ParseLock(lock.Bytes()); err != nil || !reflect.DeepEqual(again, lock) {
			t.Errorf("%q was written, and read back as %q, %v", lock, again, err)
		}
	})
}

func conflict(ours, theirs string) string {
	return "<<<<<<< ours\n" + ours + "=======\n" + theirs + ">>>>>>> theirs\n"
}

func TestResolveConflicts(t *testing.T) {
	for _, c := range []struct{ text, ancestor, want string }{
		{"Title\n=======\n" + conflict("- synonyms:: [[a]], B\n", "synonyms:: a, C\n") + "end", "", "Title\n=======\n- synonyms:: [[a]], B, C\nend"},
		{conflict("synonyms:: a, old, B\n", "synonyms:: a, C\n"), "synonyms:: a, old", "synonyms:: a, B, C\n"},
		{conflict("", "synonyms:: a\n"), "", "synonyms:: a\n"},
		{conflict("synonyms:: a\n||||||| base\nsynonyms:: a, b\n", "synonyms:: b, c\n"), "", "synonyms:: c\n"},
		{"\ufeff" + strings.ReplaceAll(conflict("synonyms:: a\n", "synonyms:: b\n"), "\n", "\r\n"), "", "\ufeffsynonyms:: a, b\r\n"},
		{"\n" + conflict("anchors:: A\nsynonyms:: a\n", "synonyms:: b\n"), "", "line 2"},
		{"<<<<<<< ours\nsynonyms:: a\n", "", "line 1"},
	} {
		resolved, line := resolveConflicts([]byte(c.text), []byte(c.ancestor))
		got := string(resolved)
		if line > 0 {
			got = fmt.Sprint("line ", line)
		}
		if got != c.want {
			t.Errorf("%q: got %q, want %q", c.text, got, c.want)
		}
	}
}

// With no ancestor to say what was removed, resolving loses no term and no line of prose.
func FuzzResolveConflicts(f *testing.F) {
	f.Add("prose\n", "a, b", "c")
	f.Fuzz(func(t *testing.T, prose, ours, theirs string) {
		resolveConflicts([]byte(prose), []byte(ours))
		if strings.ContainsAny(ours+theirs, "\r\n") || strings.Contains(prose, "<<<<<<<") {
			return
		}
		ours, theirs = "synonyms:: "+ours+"\n", "synonyms:: "+theirs+"\n"
		resolved, line := resolveConflicts([]byte(prose+"\n"+conflict(ours, theirs)), nil)
		rest, kept := bytes.CutPrefix(resolved, []byte(prose+"\n"))
		if !kept {
			t.Fatalf("the prose changed: %q", resolved)
		}
		has := keySet(fragment(rest).Terms())
		for key := range keySet(fragment([]byte(ours + theirs)).Terms()) {
			if line == 0 && !has[key] {
				t.Errorf("%q was lost: %q", key, resolved)
			}
		}
	})
}
