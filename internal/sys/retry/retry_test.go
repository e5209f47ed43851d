package retry

import (
	"errors"
	"net/http"
	"testing"
	"testing/synctest"
	"time"
)

func TestDo(t *testing.T) {
	busy := errors.New("busy")
	policy := Policy{Attempts: 3, FirstPause: time.Second, MaxPause: 10 * time.Second}
	for _, c := range []struct {
		failure     error
		want        string
		calls       int
		least, most time.Duration
	}{
		{busy, "busy", 1, 0, 0},
		{Temporary{Err: busy}, "busy (tried 3 times)", 3, 1500 * time.Millisecond, 3 * time.Second},
		{Temporary{busy, 5 * time.Second}, "busy (tried 3 times)", 3, 10 * time.Second, 10 * time.Second},
		{Temporary{busy, time.Minute}, "busy; try again in 1m0s", 1, 0, 0},
	} {
		synctest.Test(t, func(t *testing.T) {
			calls, start := 0, time.Now()
			err := policy.Do(t.Context(), func() error { calls++; return c.failure })
			took := time.Since(start)
			if err.Error() != c.want || !errors.Is(err, busy) || calls != c.calls || took < c.least || took > c.most {
				t.Errorf("%#v: got %q after %d calls and %s", c.failure, err, calls, took)
			}
			if _, temporary := errors.AsType[Temporary](err); temporary {
				t.Errorf("%q is still temporary", err)
			}
		})
	}
}

func TestAfter(t *testing.T) {
	for value, want := range map[string]time.Duration{
		"": 0, "7": 7 * time.Second, "-1": 0, "soon": 0, "Mon, 02 Jan 2006 15:04:05 GMT": 0,
	} {
		if got := After(http.Header{"Retry-After": {value}}); got != want {
			t.Errorf("After(%q) = %s, want %s", value, got, want)
		}
	}
}
