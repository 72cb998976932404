#!/usr/bin/env bash
# Writes the workflow's own repository into Cargo.toml, which names none. dist derives its download
# URLs from it, and the binary its upgrade command.
set -euo pipefail
cd "$(dirname "$0")/../.."

url=${GITHUB_SERVER_URL:?}/${GITHUB_REPOSITORY:?}
manifest=$(awk -v url="$url" '
  /^(repository|homepage) = / { next }
  { print }
  $0 == "[package]" { printf "repository = \"%s\"\nhomepage = \"%s\"\n", url, url }
' Cargo.toml)
printf '%s\n' "$manifest" >Cargo.toml
