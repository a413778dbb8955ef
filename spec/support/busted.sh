#!/bin/sh
# Runs Busted with these arguments, on $LUA and against $BUILD.
here=$(dirname "$0")
: "${LUA:=lua5.4}"
case $("$LUA" -v 2>&1) in
"Lua 5.5"*)
  # Debian has no libraries for it, but those that are pure Lua load from 5.4's directory.
  export LUA_PATH="/usr/share/lua/5.4/?.lua;/usr/share/lua/5.4/?/init.lua;${LUA_PATH:-;}"
  exec "$here/env.sh" "$LUA" "$here/lua/runner.lua" "$@" ;;
*) exec "$here/env.sh" "$LUA" "$(command -v busted)" --ignore-lua "$@" ;;
esac
