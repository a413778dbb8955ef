--- Run by bin/switchcl, with the root of the installation before the user's arguments.
local root = table.remove(arg, 1)
local scripts = root .. "/share/lua/5.4/"
package.path = scripts .. "?.lua;" .. scripts .. "?/init.lua;" .. package.path
package.cpath = root .. "/lib/lua/5.4/?.so;" .. package.cpath
os.exit(require "switchcl.cli"(arg), true)
