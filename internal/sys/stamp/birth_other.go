//go:build !linux && !darwin

package stamp

import "time"

// Birth is zero, since tkg does not know how this system dates a file.
func Birth(string) time.Time { return time.Time{} }
