# Keeps the knowledge graph true to the code, under GitHub Actions or Gitea Actions.
# To use it in your own repository, change `uses: ./` to `uses: terraphim/tkg@<tag>`.
name: Anchor refresh

on:
  pull_request:
  push:
    branches: [main]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  check:
    if: github.event_name == 'pull_request'
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
          persist-credentials: false

      - uses: ./
        with:
          base: ${{ github.event.pull_request.base.sha }}

  # A merge on the server runs no hooks, and two fresh graphs can merge into a stale one.
  refresh:
    if: github.event_name != 'pull_request'
    runs-on: ubuntu-latest
    timeout-minutes: 20
    concurrency: anchor-refresh-${{ github.ref }}
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v4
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
