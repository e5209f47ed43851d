package stamp

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
	"time"
)

func TestAStampShowsEveryChange(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "a")
	write := func(text string) Info {
		start := time.Now()
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		if err := os.Chtimes(path, time.Unix(1, 0), time.Unix(1, 0)); err != nil {
			t.Fatal(err)
		}
		if fresh := Since(path, start).Stamp; fresh.Same(fresh) {
			t.Errorf("a change after the start has the sure stamp %x", fresh)
		}
		time.Sleep(2 * fineTick)
		return Of(path)
	}
	first, second := write("one"), write("two")
	if first.Stamp.Same(second.Stamp) || !second.Stamp.Same(Of(path).Stamp) {
		t.Errorf("the same size and time with other content: got %v, then %v", first, second)
	}
}

func TestKinds(t *testing.T) {
	dir := t.TempDir()
	err := errors.Join(os.Mkdir(dir+"/folder", 0o700), os.WriteFile(dir+"/folder/file", []byte("abc"), 0o600),
		os.Symlink("folder/file", dir+"/link"))
	if err != nil {
		t.Fatal(err)
	}
	paths := []string{"folder", "folder/file", "folder/file/under", "link", "none"}
	want := []Kind{Dir, Regular, Missing, Other, Missing}
	for i, info := range All(dir, paths) {
		if info.Kind != want[i] || (info.Stamp == Absent) != (want[i] == Missing) {
			t.Errorf("%s: got %+v, want kind %d", paths[i], info, want[i])
		}
	}
	if info := Of(dir + "/link"); info.Kind != Regular || info.Size != 3 {
		t.Errorf("Of does not follow a symlink: %+v", info)
	}
	if info := All(dir+"/none", []string{"stamp.go"})[0]; info.Kind != Missing {
		t.Errorf("found %+v in a folder that does not exist", info)
	}
}
