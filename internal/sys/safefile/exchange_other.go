//go:build !linux && !darwin

package safefile

import "errors"

func exchange(string, string) error { return errors.ErrUnsupported }

func isOpenForWriting(string) bool { return false }
