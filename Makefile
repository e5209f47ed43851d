# The first tag drops urfave/cli's man-page renderer, whose start-up tkg would pay on every run.
TAGS := urfave_cli_no_docs,netgo,osusergo
VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null)
LDFLAGS := -s -w -X main.version=$(VERSION)
# A static binary starts sooner, and runs on any distribution.
ifeq ($(shell uname -s),Linux)
LDFLAGS += -linkmode external -extldflags -static
endif
PREFIX ?= $(HOME)/.local
BENCH ?= .

# The only C is tree-sitter's, whose warnings we cannot mend. GCC has no narrower switch for the one in Lua's grammar.
export CGO_CFLAGS ?= -O2 -w
export PATH := $(PATH):$(CURDIR)/.tools/bin

.PHONY: build install demo test lint bench release

build:
	go build -tags $(TAGS) -ldflags '$(LDFLAGS)' -o bin/tkg ./cmd/tkg

install: build
	mkdir -p '$(PREFIX)/bin'
	install bin/tkg '$(PREFIX)/bin/tkg'

demo: build
	cd testdata/repos/shop && ../../../bin/tkg refresh && ../../../bin/tkg search -n 3 'money back'

test:
	scripts/tools test
	go test -timeout 12m ./...

lint:
	scripts/tools lint
	test -z "$$(git ls-files -z '*.go' | xargs -0 gofmt -l | tee /dev/stderr)"
	go vet ./...
	.tools/bin/golangci-lint run
	actionlint
	npx tsc

bench: build
	go test ./bench -run '^$$' -bench '$(BENCH)' -benchtime 1x -timeout 2h

release: build
	scripts/archive '$(VERSION)'
