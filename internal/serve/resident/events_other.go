//go:build !linux

package resident

import "errors"

// eventQueue is never made on this system, so every query checks every file.
type eventQueue struct{}

func newEventQueue(string) (*eventQueue, error) {
	return nil, errors.New("tkg follows file events only on Linux")
}

func (*eventQueue) close()                     {}
func (*eventQueue) watch(string) (bool, error) { return false, errWatchLimit }
func (*eventQueue) watching(string) bool       { return false }
func (*eventQueue) unwatch(func(string) bool)  {}
func (*eventQueue) drain(func(event))          {}
