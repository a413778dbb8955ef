#!/bin/sh
# foreign_headers.sh FOLDER: links there the headers that are the same on every system, so that a
# cross-compiler can have them without this system's C library around them.
set -eu
mkdir -p "$1"
for header in CL xxhash.h jansson.h jansson_config.h zip.h zipconf.h vkFFT.h; do
  ln -sf "/usr/include/$header" "$1"
done
