--- Run by bin/switchcl, with the root of the installation before the user's arguments.
local root = table.remove(arg, 1)
local version = _VERSION:match "%d.*"
local scripts = root .. "/share/lua/" .. version .. "/"
package.path = scripts .. "?.lua;" .. scripts .. "?/init.lua;" .. package.path
local suffix = package.config:find "^\\" and ".dll;" or ".so;"
package.cpath = root .. "/lib/lua/" .. version .. "/?" .. suffix .. package.cpath
local module = io.open(scripts .. "switchcl/init.lua")
if not module then
  io.stderr:write("switchcl: runtime: ", root, " has no module for ", _VERSION, "\n")
  os.exit(1)
end
module:close()
os.exit(require "switchcl.cli"(arg), true)
