-- Comes before a spec of another directory under Wine. There PoCL is the runtime `system`, and
-- stands in for Oclgrind too. What needs another runtime or a shell raises "needs Linux".
local cl = require "switchcl"
local devices = require "spec.support.devices"
local shell = require "spec.support.shell"

local function refuse() error "needs Linux" end
local open, each = cl.open, devices.each

function cl.open(options)
  if type(options) == "string" then options = { runtime = options } end
  local copy = {}
  for name, value in pairs(options or {}) do copy[name] = value end
  if copy.runtime and copy.runtime ~= "pocl" and copy.runtime ~= "oclgrind" then refuse() end
  copy.runtime = "system"
  return open(copy)
end

function devices.each(define) return each(define, { "pocl" }) end

shell.run = refuse
local absent = setmetatable({}, { __index = refuse })
function shell.module() return absent end
package.loaded["spec.support.profiles"] = absent
require "spec.support.faults".library = refuse

local folders = 0

function shell.folder()
  folders = folders + 1
  local path = ("%s/%d"):format(os.getenv "SWITCHCL_SPEC_SCRATCH", folders)
  assert(os.execute(('mkdir "%s"'):format(path:gsub("/", "\\"))))
  return path
end
