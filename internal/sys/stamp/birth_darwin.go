package stamp

import (
	"time"

	"golang.org/x/sys/unix"
)

// Birth returns when the file at path was made, without following a symlink. Moving or changing a
// file does not alter it. It is zero if the file system does not say.
func Birth(path string) time.Time {
	var stat unix.Stat_t
	if unix.Lstat(path, &stat) != nil {
		return time.Time{}
	}
	return time.Unix(stat.Btim.Unix())
}
