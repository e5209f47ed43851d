package safefile

import (
	"path/filepath"
	"testing"
	"time"
)

func TestAWaiterThatGivesUpDoesNotKeepTheLock(t *testing.T) {
	path := filepath.Join(t.TempDir(), "lock")
	unlock, err := Lock(path, time.Second)
	if err != nil {
		t.Fatal(err)
	}
	if _, err := Lock(path, 10*time.Millisecond); err == nil {
		t.Fatal("a held lock was taken again")
	}
	unlock()
	time.Sleep(10 * time.Millisecond) // lets the abandoned wait end first
	if unlock, err = Lock(path, 10*time.Second); err != nil {
		t.Fatal(err)
	}
	unlock()
}
