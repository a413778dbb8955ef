-- No server runs here, so a local device stands for it. spec/remote/hosts.lua uses a real one.
local cl = require "switchcl"
local open, runtimes = cl.open, cl.runtimes

function cl.open(options)
  if type(options) == "table" then options.remote = nil end
  return open(options)
end

function cl.runtimes() return runtimes() end
