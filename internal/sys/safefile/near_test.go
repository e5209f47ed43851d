package safefile

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestNearReachesWhatAPathDoes(t *testing.T) {
	root := t.TempDir()
	paths := strings.Fields("1 2 a/1 a/2 a/3 a/b/1 a/b/2 a/4 a/5 a/c/1 ab/1 ab/2 3 a/6")
	for _, path := range paths {
		full := filepath.Join(root, path)
		if err := errors.Join(os.MkdirAll(filepath.Dir(full), 0o755), os.WriteFile(full, []byte(path), 0o644)); err != nil {
			t.Fatal(err)
		}
	}
	paths = append(paths, "gone/1", "gone/2", "1/1", "1/2")
	for from := range paths {
		for to := from + 1; to <= len(paths); to++ {
			near := OpenNear(root, paths[from:to])
			for _, path := range paths[from:to] {
				want, wantErr := os.ReadFile(filepath.Join(root, path))
				var got []byte
				file, _, err := near.OpenRegular(path)
				if err == nil {
					got, _ = io.ReadAll(file)
					_ = file.Close()
				}
				if string(got) != string(want) || errors.Is(err, fs.ErrNotExist) != (wantErr != nil) {
					t.Errorf("%s among %s: got %q, %v", path, paths[from:to], got, err)
				}
			}
			near.Close()
		}
	}
}
