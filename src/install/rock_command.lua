#!/usr/bin/env lua
-- The command in a rock. LuaRocks wraps it in a script that finds the modules.
os.exit(require "switchcl.cli"(arg), true)
