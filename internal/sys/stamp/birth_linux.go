package stamp

import (
	"time"

	"golang.org/x/sys/unix"
)

// Birth returns when the file at path was made, without following a symlink. Moving or changing a
// file does not alter it. It is zero if the file system does not say.
func Birth(path string) time.Time {
	var stat unix.Statx_t
	err := unix.Statx(workingDir, path, noFollow, unix.STATX_BTIME, &stat)
	if err != nil || stat.Mask&unix.STATX_BTIME == 0 {
		return time.Time{}
	}
	return time.Unix(stat.Btime.Sec, int64(stat.Btime.Nsec))
}
