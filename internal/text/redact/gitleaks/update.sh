#!/bin/sh
# Copies the rule file and licence of a gitleaks release (default: the newest) into this folder.
set -eu
cd "$(dirname "$0")"
module=github.com/zricethezav/gitleaks/v8
version=$(go list -m -f '{{.Version}}' "$module@${1:-latest}")
go mod download "$module@$version"
source=$(go list -m -f '{{.Dir}}' "$module@$version")
install -m 644 "$source/config/gitleaks.toml" "$source/LICENSE" .
echo "$version" >VERSION
