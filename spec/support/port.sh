#!/bin/sh
# port.sh NAME CC [EMULATOR...]: builds the library for another system in $BUILD/NAME, and runs the
# specs that need no driver on it.
set -eu
BUILD=${BUILD:-build}/$1
compiler=$2
shift 2

# The headers that are the same everywhere, without this system's C library around them.
mkdir -p "$BUILD/include"
ln -sf /usr/include/CL /usr/include/xxhash.h /usr/include/linux /usr/include/asm-generic \
  "/usr/include/$(cc -print-multiarch)/asm" "$BUILD/include"
flags="-idirafter $BUILD/include"

${MAKE:-make} BUILD="$BUILD" CC="$compiler" CPPFLAGS="$flags" CFLAGS="-O1 -Werror" \
  "$BUILD/lib/switchcl/libOpenCL.so.1" "$BUILD/lib/switchcl/worker" "$BUILD/spec/adopter" \
  "$BUILD/spec/call_entries" "$BUILD/spec/routing" "$BUILD/spec/libmock.so" "$BUILD/spec/libopaque.so"
BUILD=$BUILD PORT_CC="$compiler $flags" PORT_RUN="$*" \
  spec/support/env.sh busted --lua="${LUA:-lua5.4}" spec/embed/portable_spec.lua
