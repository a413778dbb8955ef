#!/bin/sh
# Becomes bin/lua5.4 of a sanitized build. A sanitizer must be loaded before all else.
export PRELOAD_BEFORE="$LD_PRELOAD"
LD_PRELOAD="@PRELOAD@ $LD_PRELOAD" exec @LUA@ "$@"
