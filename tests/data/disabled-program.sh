#!/bin/sh
# Replaces each program in disabled-programs/, so that no test reaches the real desktop,
# scheduler or GitHub account of the machine that runs it.
echo "${0##*/} is disabled in tests" >&2
exit 1
