# The first tag drops urfave/cli's man-page renderer, whose start-up tkg would pay on every run.
TAGS := urfave_cli_no_docs,netgo,osusergo
VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo unknown)
LDFLAGS := -s -w -X main.version=$(VERSION)
PREFIX ?= $(HOME)/.local
BENCH ?= .
GOOS ?= $(shell go env GOOS)
GOARCH ?= $(shell go env GOARCH)
CC := $(shell go env CC)
PROGRAM := bin/tkg

# The only C is tree-sitter's, whose warnings we cannot mend. GCC has no narrower switch for the one in Lua's grammar.
export CGO_CFLAGS ?= -O2 -w
export CGO_ENABLED := 1
export PATH := $(PATH):$(CURDIR)/.tools/bin
# A shared cache would report findings under another clone's paths, which no exclusion matches.
export GOLANGCI_LINT_CACHE := $(CURDIR)/.tools/lint-cache

ifeq ($(GOOS)/$(GOARCH),linux/arm64)
# Here alone C's char is unsigned, and Ruby's grammar would end some heredocs elsewhere than on other machines.
CGO_CFLAGS += -fsigned-char
ifneq ($(shell go env GOHOSTARCH),arm64)
export CC := aarch64-linux-gnu-gcc
export EMULATOR := qemu-aarch64
PROGRAM := bin/arm64/tkg
endif
endif

# A static binary starts sooner, and runs on any distribution. macOS has no static C library, nor Fedora by default.
ifneq ($(wildcard $(shell $(CC) -print-file-name=libc.a)),)
LDFLAGS += -linkmode external -extldflags -static
endif

.PHONY: build install demo test test-arm64 lint bench release

build:
	go build -tags $(TAGS) -ldflags '$(LDFLAGS)' -o $(PROGRAM) ./cmd/tkg

install: build
	mkdir -p '$(PREFIX)/bin'
	install $(PROGRAM) '$(PREFIX)/bin/tkg'
	@[ "$$(command -v tkg)" -ef '$(PREFIX)/bin/tkg' ] || \
		echo 'To run it as tkg, add this to your shell profile: export PATH="$(PREFIX)/bin:$$PATH"'

demo: build
	cd testdata/repos/shop && ../../../bin/tkg refresh && ../../../bin/tkg search -n 3 'money back'

test:
	scripts/tools test
	go run ./internal/testutil/runtests -timeout 12m ./...

# On another kind of Linux machine. It needs Debian's gcc-aarch64-linux-gnu, libc6-dev-arm64-cross and qemu-user.
test-arm64:
	$(MAKE) release GOARCH=arm64
	EMULATOR=qemu-aarch64 scripts/test-archive 'dist/tkg-$(VERSION)-linux-arm64.tar.gz'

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
	scripts/archive $(PROGRAM) 'tkg-$(VERSION)-$(GOOS)-$(GOARCH)'
