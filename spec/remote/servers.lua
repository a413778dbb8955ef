-- pocld, in the far half of the network that network.sh makes.
assert(os.getenv "SWITCHCL_SPEC_NETWORK" == "private", "run these specs with `make test-remote`")

local cl = require "switchcl"
local faults = require "spec.support.faults"
local shell = require "spec.support.shell"

local VERSION = assert(os.getenv "SWITCHCL_SPEC_POCL")
-- pocld has no sanitizer, and so cannot load the libraries of a build that has one.
local BUILD = shell.build:gsub("/asan$", "")
local PREFIX = BUILD .. "/tools/pocl-" .. VERSION

local servers = { VERSION = VERSION, BUILD = BUILD,
  CLIENT = PREFIX .. "/etc/OpenCL/vendors/pocl.icd" }

-- For another process, which then finds the client beside the system's PoCL, as pocl-2.
function servers.env(env)
  env = env or {}
  env.CONDA_PREFIX = PREFIX
  return env
end

local Server = {}
Server.__index = Server

function Server:open(options)
  options = options or {}
  options.remote, options.runtime = self.address, servers.CLIENT
  return cl.open(options)
end

function Server:freeze() shell.run("kill -STOP " .. self.process) end

function Server:close()
  if not self.process then return end
  faults.kill(self.process)
  faults.eventually(function() return not (faults.is_running(self.process) or self:listens()) end)
  self.process = nil
end

function Server:listens()
  return shell.run("ip netns exec far ss -Hltn sport = " .. self.port + 1) ~= ""
end

-- `launcher` is the start of the command line.
function Server:start(variables, launcher)
  local env = { OCL_ICD_VENDORS = servers.CLIENT, POCL_DEVICES = "cpu",
    POCL_CACHE_DIR = shell.build .. "/spec/cache/pocld-" .. VERSION }
  for name, value in pairs(variables or {}) do env[name] = value end
  self.process = assert(tonumber((shell.run(
    ("ip netns exec far %s %s -a 192.0.2.2 -p %d > /dev/null 2>&1 & echo $!")
      :format(launcher or "", shell.quote(PREFIX .. "/bin/pocld"), self.port), env))))
  faults.eventually(function() return self:listens() end)
  return self
end

local next_port = 11000

-- Nothing listens there yet. Each test has its own, since pocld stalls whenever a client leaves.
function servers.new(port)
  if not port then next_port = next_port + 4 end
  port = port or next_port
  return setmetatable({ port = port, address = "gpu-box:" .. port }, Server)
end

function servers.start(...) return servers.new():start(...) end

return servers
