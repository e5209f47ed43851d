# Publishes this project's L2 and L3 learnings to a Gitea wiki, from GitHub Actions or Gitea Actions.
# Copy it to your own repository, and set the variables WIKI_URL and WIKI_REPO and the secret
# WIKI_TOKEN. (Gitea reserves names that start with GITEA_.) Until all three are set, it does nothing.
name: Wiki sync

on:
  schedule:
    - cron: '23 4 * * *'
  workflow_dispatch:

permissions:
  contents: read

jobs:
  sync:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      - name: Check the settings
        id: settings
        env:
          READY: ${{ vars.WIKI_URL != '' && vars.WIKI_REPO != '' && secrets.WIKI_TOKEN != '' }}
        run: |
          echo "ready=$READY" >>"$GITHUB_OUTPUT"
          if [ "$READY" != true ]; then
            echo "Skipped: set the variables WIKI_URL and WIKI_REPO and the secret WIKI_TOKEN."
          fi

      - uses: actions/checkout@v4
        if: steps.settings.outputs.ready == 'true'
        with:
          persist-credentials: false

      - uses: actions/setup-go@v5
        if: steps.settings.outputs.ready == 'true'
        with:
          go-version: stable
          cache: false

      - name: Install tkg
        if: steps.settings.outputs.ready == 'true'
        env:
          VERSION: ${{ vars.TKG_VERSION || 'latest' }}
        run: |
          if grep -qsx 'module github.com/terraphim/tkg' go.mod; then
            go install ./cmd/tkg
          else
            go install "github.com/terraphim/tkg/cmd/tkg@$VERSION"
          fi

      - name: Sync
        if: steps.settings.outputs.ready == 'true'
        env:
          GITEA_URL: ${{ vars.WIKI_URL }}
          GITEA_TOKEN: ${{ secrets.WIKI_TOKEN }}
          TKG_WIKI_REPO: ${{ vars.WIKI_REPO }}
        run: tkg wiki sync
