# As pre-commit expects, these hooks change only the work tree and fail when they do: it sets
# unstaged edits aside while they run, and could not put them back over a changed index.
# For a project in a subfolder, give its path in `args`.
- id: tkg-refresh
  name: refresh the knowledge graph
  description: Builds tkg, which needs a C compiler, and refreshes the graph from the staged code.
  entry: tkg refresh --staged --no-stage --all-roles --quiet
  language: golang
  pass_filenames: false
  always_run: true
  stages: [pre-commit]
  minimum_pre_commit_version: '3.2.0'

- id: tkg-refresh-system
  name: refresh the knowledge graph
  description: Refreshes the graph from the staged code, with the tkg on PATH.
  entry: tkg refresh --staged --no-stage --all-roles --quiet
  language: system
  pass_filenames: false
  always_run: true
  stages: [pre-commit]
  minimum_pre_commit_version: '3.2.0'
