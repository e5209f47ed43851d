# The first tag drops urfave/cli's man-page renderer, whose start-up tkg would pay on every run.
TAGS := urfave_cli_no_docs,netgo,osusergo
VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null)
LDFLAGS := -s -w -X main.version=$(VERSION)
ifeq ($(shell uname -s),Linux)
LDFLAGS += -linkmode external -extldflags -static
endif

.PHONY: build test lint

build:
	go build -tags $(TAGS) -ldflags '$(LDFLAGS)' -o bin/tkg ./cmd/tkg

test:
	go test ./...

lint:
	test -z "$$(gofmt -l $$(git ls-files '*.go' | grep -v testdata/) | tee /dev/stderr)"
	go vet ./...
	golangci-lint run
