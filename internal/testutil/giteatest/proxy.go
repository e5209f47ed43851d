package giteatest

import (
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"testing"
)

// A Fault stands between a client and the server. It may answer itself, or pass the request on.
type Fault func(w http.ResponseWriter, r *http.Request, server http.Handler)

// Proxy returns the loopback URL of a proxy that hands every request to fault.
func (s *Server) Proxy(t testing.TB, fault Fault) string {
	t.Helper()
	target, err := url.Parse(s.URL)
	check(t, err)
	server := httputil.NewSingleHostReverseProxy(target)
	server.ErrorLog = log.New(io.Discard, "", 0)
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { fault(w, r, server) }))
	t.Cleanup(proxy.Close)
	return proxy.URL
}

// IsPush reports whether the request carries a push's commit.
func IsPush(r *http.Request) bool { return strings.HasSuffix(r.URL.Path, "/git-receive-pack") }

// IsFetch reports whether the request asks for a fetch's objects.
func IsFetch(r *http.Request) bool { return strings.HasSuffix(r.URL.Path, "/git-upload-pack") }

// Cut drops the client's connection. It does not return.
func Cut() { panic(http.ErrAbortHandler) }
