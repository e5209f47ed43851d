version: "2"

run:
  allow-parallel-runners: true

linters:
  default: standard
  enable: [bodyclose, copyloopvar, depguard, errorlint, forbidigo, gocritic, misspell, nilerr, unconvert, unparam]
  exclusions:
    presets: [std-error-handling]
    rules:
      - path: (^cmd/|_test\.go$)
        linters: [forbidigo]
  settings:
    forbidigo:
      forbid:
        - pattern: ^(fmt\.Print.*|print|println|log\.(Print|Fatal|Panic).*|os\.(Exit|Stdout|Stderr))$
          msg: libraries return errors, and never print or exit
    # Imports point down the table in docs/architecture.md, never up or along a row.
    depguard:
      rules:
        agents:
          files: ['**/internal/agenthooks/*.go', '**/internal/mcpserver/*.go', '!$test']
          deny:
            - pkg: github.com/terraphim/tkg/internal/doctor$
            - pkg: github.com/terraphim/tkg/internal/agenthooks$
            - pkg: github.com/terraphim/tkg/internal/mcpserver$
        services:
          files: ['**/internal/propose/*.go', '**/internal/kgreport/*.go', '**/internal/githooks/*.go', '**/internal/resident/*.go', '**/internal/answer/*.go', '**/internal/zoekt/*.go', '!$test']
          deny:
            - pkg: github.com/terraphim/tkg/internal/doctor$
            - pkg: github.com/terraphim/tkg/internal/agenthooks$
            - pkg: github.com/terraphim/tkg/internal/mcpserver$
            - pkg: github.com/terraphim/tkg/internal/propose$
            - pkg: github.com/terraphim/tkg/internal/kgreport$
            - pkg: github.com/terraphim/tkg/internal/githooks$
            - pkg: github.com/terraphim/tkg/internal/resident$
            - pkg: github.com/terraphim/tkg/internal/answer$
            - pkg: github.com/terraphim/tkg/internal/zoekt$
        planners:
          files: ['**/anchors/*.go', '**/wikisync/*.go', '!$test']
          deny:
            - pkg: github.com/terraphim/tkg/internal/doctor$
            - pkg: github.com/terraphim/tkg/internal/agenthooks$
            - pkg: github.com/terraphim/tkg/internal/mcpserver$
            - pkg: github.com/terraphim/tkg/internal/propose$
            - pkg: github.com/terraphim/tkg/internal/kgreport$
            - pkg: github.com/terraphim/tkg/internal/githooks$
            - pkg: github.com/terraphim/tkg/internal/resident$
            - pkg: github.com/terraphim/tkg/internal/answer$
            - pkg: github.com/terraphim/tkg/internal/zoekt$
            - pkg: github.com/terraphim/tkg/anchors$
            - pkg: github.com/terraphim/tkg/wikisync$
        engines:
          files: ['**/searchcore/*.go', '**/learnings/*.go', '**/rewrite/*.go', '**/guard/*.go', '!$test']
          deny:
            - pkg: github.com/terraphim/tkg/internal/doctor$
            - pkg: github.com/terraphim/tkg/internal/agenthooks$
            - pkg: github.com/terraphim/tkg/internal/mcpserver$
            - pkg: github.com/terraphim/tkg/internal/propose$
            - pkg: github.com/terraphim/tkg/internal/kgreport$
            - pkg: github.com/terraphim/tkg/internal/githooks$
            - pkg: github.com/terraphim/tkg/internal/resident$
            - pkg: github.com/terraphim/tkg/internal/answer$
            - pkg: github.com/terraphim/tkg/internal/zoekt$
            - pkg: github.com/terraphim/tkg/anchors$
            - pkg: github.com/terraphim/tkg/wikisync$
            - pkg: github.com/terraphim/tkg/searchcore$
            - pkg: github.com/terraphim/tkg/learnings$
            - pkg: github.com/terraphim/tkg/rewrite$
            - pkg: github.com/terraphim/tkg/guard$
        kgbuild:
          files: ['**/kgbuild/*.go', '!$test']
          deny:
            - pkg: github.com/terraphim/tkg/internal/doctor$
            - pkg: github.com/terraphim/tkg/internal/agenthooks$
            - pkg: github.com/terraphim/tkg/internal/mcpserver$
            - pkg: github.com/terraphim/tkg/internal/propose$
            - pkg: github.com/terraphim/tkg/internal/kgreport$
            - pkg: github.com/terraphim/tkg/internal/githooks$
            - pkg: github.com/terraphim/tkg/internal/resident$
            - pkg: github.com/terraphim/tkg/internal/answer$
            - pkg: github.com/terraphim/tkg/internal/zoekt$
            - pkg: github.com/terraphim/tkg/anchors$
            - pkg: github.com/terraphim/tkg/wikisync$
            - pkg: github.com/terraphim/tkg/searchcore$
            - pkg: github.com/terraphim/tkg/learnings$
            - pkg: github.com/terraphim/tkg/rewrite$
            - pkg: github.com/terraphim/tkg/guard$
            - pkg: github.com/terraphim/tkg/kgbuild$
        thesaurus:
          files: ['**/thesaurus/*.go', '!$test']
          deny:
            - pkg: github.com/terraphim/tkg/internal/doctor$
            - pkg: github.com/terraphim/tkg/internal/agenthooks$
            - pkg: github.com/terraphim/tkg/internal/mcpserver$
            - pkg: github.com/terraphim/tkg/internal/propose$
            - pkg: github.com/terraphim/tkg/internal/kgreport$
            - pkg: github.com/terraphim/tkg/internal/githooks$
            - pkg: github.com/terraphim/tkg/internal/resident$
            - pkg: github.com/terraphim/tkg/internal/answer$
            - pkg: github.com/terraphim/tkg/internal/zoekt$
            - pkg: github.com/terraphim/tkg/anchors$
            - pkg: github.com/terraphim/tkg/wikisync$
            - pkg: github.com/terraphim/tkg/searchcore$
            - pkg: github.com/terraphim/tkg/learnings$
            - pkg: github.com/terraphim/tkg/rewrite$
            - pkg: github.com/terraphim/tkg/guard$
            - pkg: github.com/terraphim/tkg/kgbuild$
            - pkg: github.com/terraphim/tkg/thesaurus$
        leaves:
          files:
            - '**/internal/**/*.go'
            - '!$test'
            - '!**/internal/doctor/**'
            - '!**/internal/agenthooks/**'
            - '!**/internal/mcpserver/**'
            - '!**/internal/propose/**'
            - '!**/internal/kgreport/**'
            - '!**/internal/githooks/**'
            - '!**/internal/resident/**'
            - '!**/internal/answer/**'
            - '!**/internal/zoekt/**'
          deny:
            - pkg: github.com/terraphim/tkg/internal/doctor$
            - pkg: github.com/terraphim/tkg/internal/agenthooks$
            - pkg: github.com/terraphim/tkg/internal/mcpserver$
            - pkg: github.com/terraphim/tkg/internal/propose$
            - pkg: github.com/terraphim/tkg/internal/kgreport$
            - pkg: github.com/terraphim/tkg/internal/githooks$
            - pkg: github.com/terraphim/tkg/internal/resident$
            - pkg: github.com/terraphim/tkg/internal/answer$
            - pkg: github.com/terraphim/tkg/internal/zoekt$
            - pkg: github.com/terraphim/tkg/anchors$
            - pkg: github.com/terraphim/tkg/wikisync$
            - pkg: github.com/terraphim/tkg/searchcore$
            - pkg: github.com/terraphim/tkg/learnings$
            - pkg: github.com/terraphim/tkg/rewrite$
            - pkg: github.com/terraphim/tkg/guard$
            - pkg: github.com/terraphim/tkg/kgbuild$
            - pkg: github.com/terraphim/tkg/thesaurus$

formatters:
  enable: [gofmt]
