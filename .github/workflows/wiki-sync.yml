# Publishes this project's L2 and L3 learnings to a Gitea wiki, from GitHub Actions or Gitea Actions, and
# offers what people edit there as a pull request. Copy it to your own repository, and set:
#
#   WIKI_URL, WIKI_REPO  variables: the Gitea server, and OWNER/NAME. (Gitea reserves names that start with GITEA_.)
#   WIKI_TOKEN           a secret, with the scope write:repository. Until these three are set, the job does nothing.
#   TKG_SOURCE           a variable: the git URL of a copy of tkg that you trust.
#   TKG_VERSION          an optional variable: the commit or tag of it to build.
#   WIKI_GLOSSARY        an optional variable: `true` also publishes the concepts.
name: Wiki sync

on:
  schedule:
    - cron: '23 4 * * *'
  workflow_dispatch:

permissions:
  contents: write
  pull-requests: write

concurrency: wiki-sync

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

      - uses: actions/checkout@v6
        if: steps.settings.outputs.ready == 'true'

      - uses: actions/setup-go@v6
        if: steps.settings.outputs.ready == 'true'
        with:
          go-version: stable
          cache: false

      - name: Install tkg
        if: steps.settings.outputs.ready == 'true'
        shell: bash
        env:
          SOURCE: ${{ vars.TKG_SOURCE }}
          VERSION: ${{ vars.TKG_VERSION }}
        run: |
          if [ -n "$SOURCE" ]; then
            cd "$(mktemp -d)"
            git init --quiet
            git fetch --quiet --depth 1 -- "$SOURCE" "${VERSION:-HEAD}"
            git checkout --quiet FETCH_HEAD
          elif ! grep -qsx 'module github.com/terraphim/tkg' go.mod; then
            echo "::error::Set the variable TKG_SOURCE to the git URL of a copy of tkg that you trust."
            exit 1
          fi
          go install ./cmd/tkg

      - name: Sync, and offer people's edits
        if: steps.settings.outputs.ready == 'true'
        shell: bash
        env:
          GITEA_URL: ${{ vars.WIKI_URL }}
          GITEA_TOKEN: ${{ secrets.WIKI_TOKEN }}
          TKG_WIKI_REPO: ${{ vars.WIKI_REPO }}
          GLOSSARY: ${{ vars.WIKI_GLOSSARY == 'true' }}
          REPOSITORY_TOKEN: ${{ github.token }}
        run: |
          # Status 1 says that a page waits for a person. All the others were synced.
          status=0
          tkg wiki sync --glossary="$GLOSSARY" || status=$?
          if ((status != 1)); then exit "$status"; fi

          tkg wiki pull --edits || (($? == 1))
          git add --all
          if git diff --cached --quiet; then
            echo "::warning::A wiki page needs a person; the log says which."
            exit
          fi

          # The branch is named for the edits, so that they are offered once, and no reviewer's work is replaced.
          edits=$(git diff --cached | grep -E '^\+(\+\+ |wiki_base: |<!-- tkg took in )' | git hash-object --stdin)
          branch=tkg/wiki-edits-${edits:0:10}
          if git ls-remote --exit-code --heads origin "$branch" >/dev/null; then
            echo "::notice::The wiki's edits are already offered, on the branch $branch."
            exit
          fi
          git -c user.name=tkg -c user.email=tkg@example.invalid commit --quiet -m 'Take in edits from the wiki'
          git push --quiet origin "HEAD:refs/heads/$branch"

          # GitHub and Gitea take the same request.
          body='People edited these pages on the wiki. tkg leaves them as they are until this is merged.'
          request=$(printf '{"title":"Take in edits from the wiki","body":"%s","head":"%s","base":"%s"}' \
            "$body" "$branch" "${GITHUB_REF_NAME//\"/\\\"}")
          if ! echo "Authorization: token $REPOSITORY_TOKEN" | curl --fail --silent --show-error --output /dev/null \
            --header @- --header 'Content-Type: application/json' --data "$request" \
            "$GITHUB_API_URL/repos/$GITHUB_REPOSITORY/pulls"; then
            echo "::warning::The edits are on the branch $branch, but this job may not open a pull request. Open one."
          fi
