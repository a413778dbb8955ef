#!/bin/sh
# Runs Busted with these arguments, inside `spec/harden/env.sh asan`.
here=$(cd "$(dirname "$0")" && pwd)
export ASAN_OPTIONS="$ASAN_OPTIONS:suppressions='$here/pocl.supp'"
# The Octave package is made from the plain build, so that test would sanitize nothing.
exec "$here/../support/busted.sh" --filter-out=from.Octave "$@"
