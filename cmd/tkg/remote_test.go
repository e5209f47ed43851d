package main

import (
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/terraphim/tkg/internal/testutil/testneed"
	"github.com/terraphim/tkg/internal/testutil/zoekttest"
)

func runRemoteScript(t *testing.T, name string, commands map[string]func(*testscript.TestScript, bool, []string)) {
	params := scriptParams(t, "")
	params.Files = []string{"testdata/remote/" + name + ".txtar"}
	for name, command := range commands {
		params.Cmds[name] = command
	}
	testscript.Run(t, params)
}

func TestMCPWithTheTypeScriptClient(t *testing.T) {
	testneed.Program(t, "install Node.js 20 or later, and run `make test`", "node")
	if _, err := os.Stat("../../node_modules/@modelcontextprotocol/sdk"); err != nil {
		testneed.Missing(t, "run `npm ci`: "+err.Error())
	}
	runRemoteScript(t, "mcp", nil)
}

// `eventually PROGRAM ARG...` runs a program until it succeeds.
func TestWatchScript(t *testing.T) {
	commands := map[string]func(*testscript.TestScript, bool, []string){
		"eventually": func(ts *testscript.TestScript, _ bool, args []string) {
			for deadline := time.Now().Add(time.Minute); ts.Exec(args[0], args[1:]...) != nil; time.Sleep(50 * time.Millisecond) {
				if time.Now().After(deadline) {
					ts.Fatalf("%q never succeeded", args)
				}
			}
		},
	}
	for _, name := range []string{"watch", "mcp-shared"} {
		t.Run(name, func(t *testing.T) { runRemoteScript(t, name, commands) })
	}
}

// `serve` sets $MODEL and $ZOEKT to the addresses of services on loopback.
func TestRemoteScripts(t *testing.T) {
	for _, name := range []string{"answer", "zoekt"} {
		t.Run(name, func(t *testing.T) {
			address := ""
			if name == "zoekt" {
				shop := filepath.Join(t.TempDir(), "shop")
				_, _ = os.Mkdir(shop, 0o700), os.WriteFile(shop+"/cart.go", []byte("package shop\n\ntype Basket struct{}\n"), 0o600)
				address = zoekttest.Serve(t, shop)
			}
			runRemoteScript(t, name, map[string]func(*testscript.TestScript, bool, []string){
				"serve": func(ts *testscript.TestScript, _ bool, _ []string) {
					ts.Setenv("ZOEKT", address)
					ts.Setenv("MODEL", serveModel(ts))
				},
			})
		})
	}
}

// serveModel starts a chat service, which saves each request in $WORK/request and replies with $WORK/reply.
func serveModel(ts *testscript.TestScript) string {
	work := ts.Getenv("WORK")
	service := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		_ = os.WriteFile(work+"/request", append([]byte(r.URL.Path+" "+r.Header.Get("Authorization")+"\n"), body...), 0o600)
		reply, _ := os.ReadFile(work + "/reply")
		if strings.HasPrefix(string(reply), `{"error"`) {
			w.WriteHeader(http.StatusPaymentRequired)
		}
		_, _ = w.Write(reply)
	}))
	ts.Defer(service.Close)
	return service.URL
}
