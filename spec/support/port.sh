#!/bin/sh
# port.sh aarch64|musl [BUSTED'S ARGUMENTS...]: builds everything for another system in $BUILD/NAME,
# and runs specs on it. aarch64 gets Debian's arm64 Lua and drivers, under qemu-user. musl has
# neither, so this system's Lua runs those specs that need only C programs and fake drivers.
set -eu
port=$1
shift
mkdir -p "${BUILD:=build}/$port/system"
BUILD=$(cd "$BUILD/$port" && pwd)
export BUILD

# The headers that are the same everywhere, without this system's C library around them.
native=/usr/include/$(cc -print-multiarch)
src/install/foreign_headers.sh "$BUILD/system"
ln -sf /usr/include/linux /usr/include/asm-generic "$native/asm" "$native/lua5.4-deb-multiarch.h" \
  "$BUILD/system"

# build CC [GOAL]: sets PORT_CC too, for the specs that compile.
build() {
  export PORT_CC="$1 -idirafter $BUILD/system"
  ${MAKE:-make} BUILD="$BUILD" CC="$PORT_CC" CFLAGS="-O1 -Werror" all ${2:+"$2"} $(
    for name in $hosts libmock.so libopaque.so libno_loader.so libunreliable.so; do
      echo "$BUILD/spec/$name"; done)
}
hosts="adopter call_entries forks keep_signals many_drivers many_threads own_loader routing
  sealed_imports"

# emulate PROGRAM SCRIPT: the kernel may have no binfmt_misc entry for qemu, so scripts start it.
emulate() {
  printf '#!/bin/sh\nexec qemu-aarch64 -cpu cortex-a72 -L "%s" "%s" "$@"\n' "$root" "$1" > "$2"
  chmod +x "$2"
}

case $port in
aarch64)
  root=$BUILD/root
  spec/support/foreign_root.sh "$root" arm64 lua5.4 lua-busted lua-argparse lua-dkjson \
    pocl-opencl-icd mesa-opencl-icd oclgrind libclblast1
  # PoCL looks for its kernel library beside itself, by a call that qemu does not redirect.
  echo "$root/usr/lib/aarch64-linux-gnu/libpocl.so.2" > "$root/etc/OpenCL/vendors/pocl.icd"
  build aarch64-linux-gnu-gcc "$BUILD/spec/lua/5.4/unruly.so"
  for program in lib/switchcl/worker $(printf 'spec/%s ' $hosts); do
    program=$BUILD/$program
    [ "$(head -c 2 "$program")" = '#!' ] || mv "$program" "$program.elf"
    emulate "$program.elf" "$program"
  done
  emulate "$root/usr/bin/lua5.4" "$BUILD/bin/lua5.4"
  emulate "$root/usr/bin/aarch64-linux-gnu-ld" "$BUILD/bin/aarch64-unknown-linux-gnu-ld" # PoCL's
  [ $# != 0 ] || set -- spec/loader spec/embed/portable_spec.lua
  PORT_EMULATED=1 SWITCHCL_SPEC_RUNS=2 spec/support/env.sh lua5.4 "$root/usr/bin/busted" \
    --helper=spec/support/emulated.lua "$@"
  ;;
musl)
  build musl-gcc
  spec/support/env.sh busted --lua="${LUA:-lua5.4}" "${@:-spec/embed/portable_spec.lua}"
  ;;
*)
  echo "There is no port called $port." >&2
  exit 2
  ;;
esac
