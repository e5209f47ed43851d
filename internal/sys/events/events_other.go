//go:build !linux

package events

import "errors"

// Queue is never made on this system, so every query checks every file.
type Queue struct{}

// NewQueue fails.
func NewQueue(string) (*Queue, error) {
	return nil, errors.New("tkg follows file events only on Linux")
}

func (*Queue) Close()                     {}
func (*Queue) Watch(string) (bool, error) { return false, errors.ErrUnsupported }
func (*Queue) Watching(string) bool       { return false }
func (*Queue) Unwatch(func(string) bool)  {}
func (*Queue) Drain(func(Event))          {}
