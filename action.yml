name: tkg
description: Check that a project's knowledge graph is true to its code, or refresh it.

inputs:
  mode:
    description: >-
      `review` fails on a fault in the concept files, and lets the generated files lag. `check` fails on a stale
      graph and annotates it. `refresh` updates the files in the workspace.
    default: check
  directory:
    description: The folder that holds .terraphim.
    default: .
  base:
    description: A fetched commit. If set, the job's summary says how the graph and its coverage differ from that commit's.
    default: ''

outputs:
  stale:
    description: '`true` if the graph was stale.'
    value: ${{ steps.graph.outputs.stale }}

runs:
  using: composite
  steps:
    # setup-go changes PATH for the rest of the job, so it runs only where there is no Go to displace.
    - id: go
      shell: bash
      run: command -v go >/dev/null || echo missing=true >>"$GITHUB_OUTPUT"

    - if: steps.go.outputs.missing == 'true'
      uses: actions/setup-go@v6
      with:
        go-version: stable
        cache: false

    - name: Build tkg
      shell: bash
      env:
        SOURCE: ${{ github.action_path }}
      run: |
        bin=$(mktemp -d)
        # An older Go fetches the one that go.mod names into its module cache, for this command alone.
        env -u GOOS -u GOARCH -u GOFLAGS GOTOOLCHAIN=auto GOWORK=off CGO_ENABLED=1 CGO_CFLAGS='-O2 -w -fsigned-char' \
          go build -C "$SOURCE" -buildvcs=false -o "$bin/tkg" ./cmd/tkg
        echo "$bin" >>"$GITHUB_PATH"

    - name: Check or refresh the graph
      id: graph
      shell: bash
      env:
        MODE: ${{ inputs.mode }}
        DIRECTORY: ${{ inputs.directory }}
        BASE: ${{ inputs.base }}
      run: |
        status=0
        case "$MODE" in
          check)
            tkg refresh --check --all-roles -- "$DIRECTORY" || status=$?
            stale=$((status == 1))
            ;;
          review | refresh)
            changes=$(tkg refresh --dry-run --all-roles --quiet -- "$DIRECTORY")
            stale=$((${#changes} > 0))
            if [ "$MODE" = refresh ]; then
              tkg refresh --all-roles -- "$DIRECTORY"
            else
              (cd -- "$DIRECTORY" && tkg lint) || status=$?
            fi
            ;;
          *)
            echo "mode must be review, check or refresh" >&2
            exit 2
            ;;
        esac
        if ((stale)); then echo stale=true; else echo stale=false; fi >>"$GITHUB_OUTPUT"
        if [ -n "$BASE" ] && ((status < 2)); then
          cd -- "$DIRECTORY"
          {
            tkg diff --format markdown -- "$BASE"
            echo
            tkg lint --since "$BASE" --format markdown
          } | tee -a "${GITHUB_STEP_SUMMARY:-/dev/null}"
        fi
        exit "$status"
