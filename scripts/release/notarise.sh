#!/usr/bin/env bash
# Usage: notarise.sh BINARY
# Submits a signed BINARY to Apple, if NOTARY_KEY is not empty. A ticket cannot be stapled to a bare
# binary, so the file does not change, and Gatekeeper looks the ticket up online.
set -euo pipefail
binary=${1:?expected the path of a signed binary}

if [ -z "${NOTARY_KEY:-}" ]; then
  echo "NOTARY_KEY is empty, so $binary is not notarised."
  exit 0
fi
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
printf '%s\n' "$NOTARY_KEY" >"$scratch/key.p8"
credentials=(--key "$scratch/key.p8" --key-id "${NOTARY_KEY_ID:?}" --issuer "${NOTARY_ISSUER:?}")

ditto -c -k "$binary" "$scratch/postbox.zip"
result=$(xcrun notarytool submit "$scratch/postbox.zip" "${credentials[@]}" --wait --output-format json)
# notarytool can exit 0 for a rejected submission.
if [ "$(jq -r .status <<<"$result")" != Accepted ]; then
  echo "Apple did not accept $binary: $result" >&2
  xcrun notarytool log "$(jq -r .id <<<"$result")" "${credentials[@]}" >&2
  exit 1
fi
