package main

import (
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/terraphim/tkg/internal/giteatest"
)

func TestOpenCodePlugin(t *testing.T) {
	giteatest.Need(t, "node", "install Node.js 20 or later")
	testscript.Run(t, scriptParams(t, "testdata/opencode"))
}
