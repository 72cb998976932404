# shellcheck shell=sh
# Postbox adds this to dist's installer, which skips its checksum where there is no sha256sum, as on
# an older Mac. It calls `sha256sum -b FILE` and reads the first word.
if command -v sha256sum >/dev/null; then
    :
elif command -v shasum >/dev/null; then
    sha256sum() { shasum -a 256 <"$2"; }
elif command -v openssl >/dev/null; then
    sha256sum() { openssl dgst -sha256 <"$2" | awk '{ print $NF }'; }
else
    echo "ERROR: nothing was installed: verifying the download needs sha256sum, shasum or openssl" >&2
    exit 1
fi

# It also leaves a rejected download in the temporary directory.
TMPDIR=$(mktemp -d) || exit 1
export TMPDIR
trap 'rm -rf "$TMPDIR"' EXIT
