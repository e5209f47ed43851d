version: "2"

run:
  allow-parallel-runners: true

linters:
  default: standard
  enable: [bodyclose, copyloopvar, depguard, errorlint, forbidigo, gocritic, misspell, nilerr, unconvert, unparam]
  exclusions:
    presets: [std-error-handling]
    rules:
      - path: (^cmd/|^bench/|^internal/testutil/runtests/|_test\.go$)
        linters: [forbidigo]
  settings:
    forbidigo:
      forbid:
        - pattern: ^(fmt\.Print.*|print|println|log\.(Print|Fatal|Panic).*|os\.(Exit|Stdout|Stderr))$
          msg: libraries return errors, and never print or exit
    # Imports point down the layers in docs/architecture.md.
    depguard:
      rules:
        adapters:
          list-mode: lax
          files: ['!${config-path}/cmd/**', '!$test']
          deny:
            - pkg: github.com/terraphim/tkg/internal/serve
            - pkg: github.com/terraphim/tkg/internal/setup/doctor
        use-cases:
          list-mode: lax
          files: ['${config-path}/internal/app/**', '!$test']
          deny:
            - pkg: github.com/terraphim/tkg/internal/setup
        libraries:
          list-mode: lax
          files: ['!${config-path}/cmd/**', '!${config-path}/bench/**', '!${config-path}/internal/{serve,setup,app}/**', '!$test']
          deny:
            - pkg: github.com/terraphim/tkg/internal/app
            - pkg: github.com/terraphim/tkg/internal/setup
        public:
          list-mode: lax
          files: ['${config-path}/{anchors,wikisync,searchcore,learnings,guard,rewrite,kgbuild,thesaurus}/**', '!$test']
          deny:
            - pkg: github.com/terraphim/tkg/internal/graph
            - pkg: github.com/terraphim/tkg/internal/remote
            - pkg: github.com/terraphim/tkg/internal/host
        base:
          list-mode: lax
          files: ['${config-path}/internal/{code,text}/**', '!$test']
          allow:
            - github.com/terraphim/tkg/internal/code
            - github.com/terraphim/tkg/internal/text
            - github.com/terraphim/tkg/internal/sys
          deny:
            - pkg: github.com/terraphim/tkg/
        system:
          list-mode: lax
          files: ['${config-path}/internal/sys/**', '!$test']
          allow:
            - github.com/terraphim/tkg/internal/sys
          deny:
            - pkg: github.com/terraphim/tkg/

formatters:
  enable: [gofmt]
