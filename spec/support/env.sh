#!/bin/sh
# Runs a command against the build in $BUILD, with a cache and a data folder of its own.
top=$(cd "$(dirname "$0")/../.." && pwd)
SWITCHCL_BUILD=$(cd "${BUILD:-$top/build}" && pwd) || exit
scripts=$SWITCHCL_BUILD/share/lua/5.4
export SWITCHCL_BUILD
export LUA_PATH_5_4="$scripts/?.lua;$scripts/?/init.lua;$top/?.lua;${LUA_PATH:-;}"
export LUA_CPATH_5_4="$SWITCHCL_BUILD/lib/lua/5.4/?.so;${LUA_CPATH:-;}"
export PATH="$SWITCHCL_BUILD/bin:$PATH"
export XDG_CACHE_HOME="$SWITCHCL_BUILD/spec/cache"
export XDG_DATA_HOME="$SWITCHCL_BUILD/spec/data/${SWITCHCL_SPEC_DATA:-all}"
export RUSTICL_ENABLE=llvmpipe
unset SWITCHCL_RUNTIME
exec "$@"
