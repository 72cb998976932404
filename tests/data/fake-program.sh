#!/bin/sh
# A fake launchctl, systemctl, osascript or notify-send, selected by the name it is run as.
# Each call is recorded under $HOME, with 0x1f after an argument and 0x1e after a call.
name=${0##*/}
{
  printf '%s\037' "$@"
  printf '\036'
} >>"$HOME/$name.calls"

if [ -e "$HOME/$name.refuses" ]; then
  echo "no login session" >&2
  exit 1
fi
[ "$1" = --user ] && shift
case $1 in
bootstrap) [ ! -e "$HOME/$name.disabled" ] && : >"$HOME/$name.loaded" ;;
enable) if [ "$2" = --now ]; then : >"$HOME/$name.loaded"; else rm -f "$HOME/$name.disabled"; fi ;;
bootout | disable) rm "$HOME/$name.loaded" ;;
print | is-active) [ -e "$HOME/$name.loaded" ] ;;
# The job runs only if the test has written it to $HOME/job.sh.
kickstart)
  [ -e "$HOME/job.sh" ] || exit 0
  sh "$HOME/job.sh" &
  echo "$!"
  ;;
start) [ ! -e "$HOME/job.sh" ] || sh "$HOME/job.sh" ;;
esac
