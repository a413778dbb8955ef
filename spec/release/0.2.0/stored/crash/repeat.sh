#!/bin/sh
# Repeats the calls in one process, with every buffer zeroed. Any arguments go before the
# program: sh repeat.sh gdb --args
cd "$(dirname "$0")" || exit
exec env 'RUSTICL_ENABLE=llvmpipe' "$@" '/usr/local/lib/switchcl/worker' --repeat '/usr/lib/libpocl.so' 0 \
  build source-1.cl '-cl-kernel-arg-info' \
  launch 'k' 2 2 2 buffer:4 bytes:02010000 local:16
