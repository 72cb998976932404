#!/usr/bin/env bash
# Usage: build-installers.sh TAG [DIST_OPTION]...
# From the output of build-target.sh for every target, in target/distrib, builds the shell installer,
# the Homebrew formula and the manual. All the files of a release are then in target/release-assets.
set -euo pipefail
cd "$(dirname "$0")/../.."
tag=${1:?expected a tag, such as v1.2.3}
input_directory=$PWD/target/distrib output_directory=$PWD/target/release-assets
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

dist build --tag "$tag" --artifacts global "${@:2}"
rm -rf "$output_directory"
mkdir "$output_directory"
cp "$input_directory"/{postbox.rb,*.tar.gz,*.whl} "$output_directory"
sed '1r scripts/release/installer-prelude.sh' "$input_directory/postbox-installer.sh" \
  >"$output_directory/postbox-installer.sh"
cd "$output_directory"

# Where a target's manifest is missing, dist omits its checksum, and both would install it unverified.
for installer in postbox-installer.sh postbox.rb; do
  archives=$(grep -oE 'postbox-[a-z0-9_-]+\.tar\.gz' "$installer" | sort -u)
  for archive in $archives; do
    checksum=$(sha256sum "$archive")
    if ! grep -q "${checksum%% *}" "$installer"; then
      echo "$installer does not contain the checksum of $archive" >&2
      exit 1
    fi
  done
done

tar -xf "postbox-$(rustc --print host-tuple).tar.gz" --strip-components 1 -C "$scratch"
mkdir -p "$scratch/postbox-manual/completions"
"$scratch/postbox" man "$scratch/postbox-manual/man1"
for shell in bash zsh fish; do
  "$scratch/postbox" completions "$shell" >"$scratch/postbox-manual/completions/postbox.$shell"
done
tar -czf postbox-manual.tar.gz -C "$scratch" postbox-manual

checksums=$(sha256sum -- *)
printf '%s\n' "$checksums" >SHA256SUMS
