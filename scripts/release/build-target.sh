#!/usr/bin/env bash
# Usage: build-target.sh TAG TARGET
# Builds the archive, the wheel and dist's manifest for TARGET, in target/distrib.
# On a Mac, the binary is signed if CODESIGN_CERTIFICATE is not empty.
set -euo pipefail
cd "$(dirname "$0")/../.."
tag=${1:?expected a tag, such as v1.2.3} target=${2:?expected a target triple}
output_directory=$PWD/target/distrib
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

if [[ $target == *-apple-darwin && -n ${CODESIGN_CERTIFICATE:-} ]]; then
  : "${CODESIGN_IDENTITY:?}" "${CODESIGN_CERTIFICATE_PASSWORD:?}"
  # Notarisation requires the hardened runtime.
  export CODESIGN_OPTIONS=runtime
else
  # A missing secret is an empty variable, which dist would try to sign with.
  unset CODESIGN_CERTIFICATE CODESIGN_CERTIFICATE_PASSWORD CODESIGN_IDENTITY
fi

dist build --tag "$tag" --artifacts local --target "$target" --output-format json >"$scratch/manifest"
mv "$scratch/manifest" "$output_directory/$target-dist-manifest.json"

# maturin cannot sign, so the wheel gets the archive's binary. `wheel pack` updates its hash.
maturin build --profile dist --target "$target" --out "$scratch"
wheel unpack --dest "$scratch/unpacked" "$scratch"/*.whl
cp "$output_directory/postbox-$target/postbox" "$scratch"/unpacked/*/*.data/scripts/
wheel pack --dest-dir "$output_directory" "$scratch"/unpacked/*
