#!/usr/bin/env bash
# Usage: check-installers.sh ASSET_DIRECTORY
# Installs a release for this system from a loopback server, in scratch homes with no Rust on PATH.
# Needs git, curl, python3, ruby and uv.
set -euo pipefail
assets=$(cd "${1:?expected the output directory of build-installers.sh}" && pwd)
python=$(python3 -c 'import sys; print(sys.executable)') uv=$(command -v uv)
scratch=$(mktemp -d) server_pid='' home_count=0
trap 'kill $server_pid; rm -rf "$scratch"' EXIT

fail() {
  echo "FAIL: $*" >&2
  exit 1
}

# Serves the assets under /valid, and under /corrupt a well-formed archive with other bytes.
start_server() {
  mkdir -p "$scratch/www/corrupt" "$scratch/other"
  ln -s "$assets" "$scratch/www/valid"
  echo other >"$scratch/other/postbox"
  for archive in "$assets"/*.tar.gz; do
    tar -czf "$scratch/www/corrupt/${archive##*/}" -C "$scratch" other
  done
  mkfifo "$scratch/banner"
  "$python" -u -m http.server 0 --bind 127.0.0.1 --directory "$scratch/www" \
    >"$scratch/banner" 2>/dev/null &
  server_pid=$!
  exec 3<"$scratch/banner"
  read -r _ _ _ _ _ port _ <&3
  server_url=http://127.0.0.1:$port
}

# The system's programs, without Rust and without any that computes a checksum.
link_system_programs() {
  mkdir "$scratch/system"
  ln -sf /sbin/* "$scratch/system"
  ln -sf /usr/sbin/* "$scratch/system"
  ln -sf /bin/* "$scratch/system"
  ln -sf /usr/bin/* "$scratch/system"
  rm -f "$scratch/system"/{cargo,rustc,rustup,sha256sum,shasum,openssl}
}

# Selects an empty $home, and an empty $extra_bin that is first on its PATH.
create_home() {
  home=$scratch/home-$((home_count += 1)) extra_bin=$scratch/bin-$home_count
  mkdir "$home" "$extra_bin"
}

add_script() {
  printf '#!/bin/sh\n%s\n' "$2" >"$extra_bin/$1"
  chmod +x "$extra_bin/$1"
}

add_program() {
  add_script "$1" "exec '$(command -v "$1")' \"\$@\""
}

run_isolated() (
  cd "$home"
  env -i HOME="$home" TMPDIR="$home" GIT_CONFIG_NOSYSTEM=1 \
    PATH="$extra_bin:$home/.local/bin:$scratch/system" "$@"
)

run_installer() {
  run_isolated env POSTBOX_DOWNLOAD_URL="$server_url/$1" \
    sh -c "curl -LsSf $server_url/valid/postbox-installer.sh | sh"
}

install_wheel() {
  run_isolated "$uv" tool install --quiet --reinstall --python "$python" \
    --no-index --find-links "$server_url/valid/" postbox
}

assert_output() {
  local expected=$1 output
  output=$("${@:2}" 2>&1) || fail "${*:2} exited $?: $output"
  [[ $output == *"$expected"* ]] || fail "${*:2} did not print '$expected': $output"
}

# The installer must fail, print $2 and leave the home empty.
assert_refusal() {
  local output
  output=$(run_installer "$1" 2>&1) && fail "the installer exited 0: $output"
  [[ $output == *"$2"* ]] || fail "the installer did not print '$2': $output"
  [ -z "$(ls -A "$home")" ] || fail "the installer left $(ls -A "$home") in the home"
}

run_postbox() {
  run_isolated env POSTBOX_HOME="$home/$1" postbox "${@:2}"
}

check_exchange() {
  assert_output Harbour run_isolated postbox demo
  run_isolated git init --quiet --bare remote.git
  run_postbox laptop init remote.git --founder maya --machine laptop --origin northwind
  run_postbox laptop agent add aimee
  run_postbox mini init remote.git --founder noor --machine mini
  run_postbox mini agent add craig
  run_postbox laptop sync
  local id
  id=$(run_postbox laptop send --json --as aimee --to craig --origin northwind --kind question \
    --subject Deck --body 'Can it go out on Friday?' |
    "$python" -c 'import json, sys; print(json.load(sys.stdin)["id"])')
  run_postbox mini sync
  assert_output 'on Friday?' run_postbox mini read "$id" --as craig
  run_postbox mini reply "$id" --as craig --body 'Yes, Friday works.'
  run_postbox laptop sync
  assert_output 'Yes, Friday works.' run_postbox laptop thread "$id"
}

# What `postbox install` wrote must still be current after the command "$@" reinstalls the binary.
check_reinstall() {
  run_postbox laptop install --scheduler none
  "$@"
  assert_output 'Nothing to change.' run_postbox laptop install --scheduler none
}

start_server
link_system_programs

for program in sha256sum shasum openssl; do
  command -v "$program" >/dev/null || continue
  create_home
  add_program "$program"
  assert_refusal corrupt 'checksum mismatch'
  assert_output installing run_installer valid
  assert_output postbox run_isolated postbox --version
  echo "ok: with only $program, a wrong checksum is refused and a right one installs"
done
check_exchange >/dev/null
check_reinstall assert_output installing run_installer valid >/dev/null
echo "ok: the shell installer's binary runs the demo and an exchange, and can be reinstalled"

create_home
assert_refusal valid 'needs sha256sum, shasum or openssl'
echo "ok: with no checksum program, nothing is installed"

add_script sha256sum false
add_script uname "case \$1 in -m) echo x86_64 ;; *) echo FreeBSD ;; esac"
assert_refusal valid "there isn't a download for your platform"
echo "ok: on an unsupported system, nothing is installed"

create_home
install_wheel
check_exchange >/dev/null
check_reinstall install_wheel >/dev/null
echo "ok: the wheel's binary runs the demo and an exchange, and can be reinstalled"

assert_output 'Syntax OK' ruby -c "$assets/postbox.rb"
echo "ok: the Homebrew formula parses"
