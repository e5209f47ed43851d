//go:build unix

// Package process handles the signals that reach tkg.
package process

import (
	"context"
	"os"
	"os/signal"
	"syscall"
)

// IgnoreBrokenPipe makes a write fail, where it would end the process, if the reader has left.
func IgnoreBrokenPipe() { signal.Ignore(syscall.SIGPIPE) }

// UntilStopped returns a context that the first request to stop ends. A second ends the process.
func UntilStopped(parent context.Context) (context.Context, context.CancelFunc) {
	ctx, stop := signal.NotifyContext(parent, os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop)
	return ctx, stop
}
