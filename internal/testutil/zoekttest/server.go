// Package zoekttest runs a real zoekt-webserver on loopback for tests and benchmarks.
package zoekttest

import (
	"io"
	"net"
	"net/http"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"github.com/terraphim/tkg/internal/testutil/testneed"
)

const install = "go install github.com/sourcegraph/zoekt/cmd/{zoekt-index,zoekt-webserver}@v0.0.0-20260114143800-c747a3bccc2a"

// Serve indexes each folder as a repository named after it, and returns the address of a server that
// has them all and lasts as long as the test.
func Serve(t testing.TB, dirs ...string) string {
	t.Helper()
	for _, program := range []string{"zoekt-index", "zoekt-webserver"} {
		testneed.Program(t, "run "+install, program)
	}
	index := t.TempDir()
	for _, dir := range dirs {
		if out, err := exec.Command("zoekt-index", "-index", index, dir).CombinedOutput(); err != nil {
			t.Fatalf("zoekt-index: %v\n%s", err, out)
		}
	}
	free, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	address := free.Addr().String()
	_ = free.Close()
	server := exec.Command("zoekt-webserver", "-rpc", "-index", index, "-listen", address)
	if err := server.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = server.Process.Kill()
		_ = server.Wait()
	})
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
		// Zoekt counts a crash until it has loaded every shard.
		if result, err := Search("http://"+address, `{"Q": "file:^no-such-file$"}`); err == nil && result.Exists() && result.Get("Crashes").Int() == 0 {
			return "http://" + address
		}
	}
	t.Fatal("zoekt-webserver did not start")
	return ""
}

// Search posts a request as it is, and returns Zoekt's own result.
func Search(address, request string) (gjson.Result, error) {
	response, err := http.Post(address+"/api/search", "application/json", strings.NewReader(request))
	if err != nil {
		return gjson.Result{}, err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	return gjson.GetBytes(body, "Result"), err
}
