// Package retry repeats a request to a server while its failure may be temporary.
package retry

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"strconv"
	"time"
)

// Temporary marks a failure that may not happen again.
type Temporary struct {
	Err error
	// After is how long the server asked to be left alone, or 0.
	After time.Duration
}

func (t Temporary) Error() string { return t.Err.Error() }
func (t Temporary) Unwrap() error { return t.Err }

// Policy says how often and how patiently to try.
type Policy struct {
	Attempts int
	// FirstPause doubles after each attempt, up to MaxPause. A pause is cut by up to half at
	// random, so that clients that collided do not collide again.
	FirstPause, MaxPause time.Duration
}

// Do calls attempt until it returns anything but a Temporary error. It gives up when the attempts
// are used, or when the server asks for a longer wait than MaxPause. The error with which it gives
// up is no longer Temporary, so one Do can run inside another.
func (p Policy) Do(ctx context.Context, attempt func() error) error {
	pause := p.FirstPause
	for tried := 1; ; tried++ {
		err := attempt()
		failure, temporary := errors.AsType[Temporary](err)
		switch {
		case !temporary:
			return err
		case failure.After > p.MaxPause:
			return fmt.Errorf("%w; try again in %s", failure.Err, failure.After.Round(time.Second))
		case tried >= p.Attempts:
			return fmt.Errorf("%w (tried %d times)", failure.Err, tried)
		}
		select {
		case <-ctx.Done():
			return fmt.Errorf("%w (%w)", failure.Err, ctx.Err())
		case <-time.After(max(failure.After, pause/2+rand.N(pause/2+1))):
		}
		pause = min(2*pause, p.MaxPause)
	}
}

// IsBusy reports whether an HTTP status is worth another attempt.
func IsBusy(status int) bool {
	return status == http.StatusRequestTimeout || status == http.StatusTooManyRequests ||
		status >= http.StatusInternalServerError
}

// After reads a Retry-After header, which holds seconds or a date. It is 0 if there is none.
func After(header http.Header) time.Duration {
	value := header.Get("Retry-After")
	if at, err := http.ParseTime(value); err == nil {
		return max(0, time.Until(at))
	}
	seconds, _ := strconv.ParseUint(value, 10, 32)
	return time.Duration(seconds) * time.Second
}
