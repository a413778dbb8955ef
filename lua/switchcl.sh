#!/bin/sh
root=$(dirname "$(readlink -f "$0")")/..
exec @LUA@ "$root/share/lua/5.4/switchcl/cli/start.lua" "$root" "$@"
