#!/bin/sh
# The entry of .pre-commit-hooks.yaml. pre-commit knows how to install no C program, so this runs
# the tama on PATH, or else gets one, once, into the clone that pre-commit keeps.
set -eu

here=$(dirname "$0")
tama=$(command -v tama) || tama=$(sh "$here/get-tama.sh" "$here/../../build/kept")
exec "$tama" scan --format refusal "$@"
