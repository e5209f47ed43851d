# Keeps the knowledge graph true to the code, under GitHub Actions or Gitea Actions. Pull requests touch no
# generated file, and the default branch's job refreshes them: put `refresh = "ci"` in .terraphim/tkg.toml.
# In your own repository, change `uses: ./` to `uses: OWNER/REPO@COMMIT`, a copy of tkg that you trust.
name: Anchor refresh

on:
  pull_request:
  push:
    branches: [main]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  review:
    if: github.event_name == 'pull_request'
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v6
        with:
          fetch-depth: 0
          persist-credentials: false

      - uses: ./
        with:
          mode: review
          base: ${{ github.event.pull_request.base.sha }}

  refresh:
    if: github.event_name != 'pull_request'
    runs-on: ubuntu-latest
    timeout-minutes: 20
    concurrency: anchor-refresh-${{ github.ref }}
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v6
        with:
          ref: ${{ github.ref }}

      - uses: ./
        id: graph
        with:
          mode: refresh

      - name: Commit the graph
        if: steps.graph.outputs.stale == 'true'
        run: |
          git add --all
          git -c user.name=tkg -c user.email=tkg@example.invalid commit -m 'Refresh the knowledge graph'
          git push
