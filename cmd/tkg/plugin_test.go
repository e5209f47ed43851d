package main

import (
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/terraphim/tkg/internal/testutil/testneed"
)

func TestOpenCodePlugin(t *testing.T) {
	testneed.Program(t, "install Node.js 20 or later, and run `make test`", "node")
	testscript.Run(t, scriptParams(t, "testdata/opencode"))
}
