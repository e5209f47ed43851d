version: "2"

run:
  allow-parallel-runners: true

linters:
  default: standard
  enable: [bodyclose, copyloopvar, depguard, errorlint, forbidigo, gocritic, misspell, nilerr, unconvert, unparam]
  exclusions:
    presets: [std-error-handling]
    rules:
      - path: (^cmd/|^bench/|_test\.go$)
        linters: [forbidigo]
  settings:
    forbidigo:
      forbid:
        - pattern: ^(fmt\.Print.*|print|println|log\.(Print|Fatal|Panic).*|os\.(Exit|Stdout|Stderr))$
          msg: libraries return errors, and never print or exit
    # Imports point down the layers in docs/architecture.md.
    depguard:
      rules:
        libraries:
          files: ['!**/cmd/**', '!**/internal/serve/**', '!**/internal/app/**', '!**/internal/setup/**', '!**/internal/graph/**', '!**/internal/remote/**', '!$test']
          deny:
            - pkg: github.com/terraphim/tkg/internal/serve
            - pkg: github.com/terraphim/tkg/internal/app
            - pkg: github.com/terraphim/tkg/internal/setup
            - pkg: github.com/terraphim/tkg/internal/graph
            - pkg: github.com/terraphim/tkg/internal/remote

formatters:
  enable: [gofmt]
