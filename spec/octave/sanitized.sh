#!/bin/sh
# Starts an Octave that can load the package when that is built with the sanitizers. It runs within
# `spec/harden/env.sh asan`, which collects the reports.
#
# Every stack leads back to Octave, whose own leaks are suppressed. So only the frame that allocated
# is kept, or ours would be suppressed too.
export ASAN_OPTIONS="$ASAN_OPTIONS:malloc_context_size=2"
export LSAN_OPTIONS="suppressions='$SWITCHCL_BUILD/spec/octave.supp'"
export PRELOAD_BEFORE="$LD_PRELOAD"
LD_PRELOAD="$(${CC:-cc} -print-file-name=libasan.so) $SWITCHCL_BUILD/spec/libpreload.so $LD_PRELOAD" \
  exec octave-cli "$@"
