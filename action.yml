name: tkg
description: Check that a project's knowledge graph is true to its code, or refresh it.

inputs:
  mode:
    description: '`check` fails on a stale graph and annotates it. `refresh` updates the files in the workspace.'
    default: check
  directory:
    description: The folder that holds .terraphim.
    default: .
  base:
    description: A fetched commit. If set, the job's summary says how the graph differs from that commit's.
    default: ''

outputs:
  stale:
    description: '`true` if the graph was stale.'
    value: ${{ steps.graph.outputs.stale }}

runs:
  using: composite
  steps:
    - uses: actions/setup-go@v5
      with:
        go-version: stable
        cache: false

    - name: Build tkg
      id: build
      shell: bash
      env:
        SOURCE: ${{ github.action_path }}
      run: |
        bin=$(mktemp -d)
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
          refresh)
            changes=$(tkg refresh --dry-run --all-roles --quiet -- "$DIRECTORY")
            stale=$((${#changes} > 0))
            tkg refresh --all-roles -- "$DIRECTORY"
            ;;
          *)
            echo "mode must be check or refresh" >&2
            exit 2
            ;;
        esac
        if ((stale)); then echo stale=true; else echo stale=false; fi >>"$GITHUB_OUTPUT"
        if [ -n "$BASE" ] && ((status < 2)); then
          (cd -- "$DIRECTORY" && tkg diff --format markdown -- "$BASE") | tee -a "${GITHUB_STEP_SUMMARY:-/dev/null}"
        fi
        exit "$status"
