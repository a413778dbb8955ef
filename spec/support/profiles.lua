-- Devices that we cannot run, imitated by libraries/profiled.c. Each file in spec/profiles gives
-- the `sources` of its figures, and these fields:
--
--   What the device reports: platform, name, board, vendor, version, driver, language, profile,
--   extensions, type, compute_units, clock_mhz, max_group_size, max_group_shape, local_memory,
--   global_memory, max_allocation, max_parameter_size, unified_memory, vector_width,
--   single_fp_config, images, and NVIDIA's capability_major, capability_minor and watchdog.
--
--   kernel_group        the largest group that a kernel runs, if not max_group_size
--   local_kernel_group  the same for a kernel that has local memory
--   required_group      the largest that runs if the kernel requires it
--   reported_group      what the driver says of every kernel, whatever it runs
--   local_overhead      bytes of local memory that the compiler adds to each kernel
--   local_limit         what a kernel may really have, if not local_memory
--   max_global_size     work-items in one dimension of a launch
--   fails_in_event      a kernel with too much local memory is accepted, and only its event fails
--
-- A spec may also give:
--
--   host      the runtime that computes; Oclgrind, the quickest to build, by default
--   drop      a kernel, clEnqueueFillBuffer or clEnqueueCopyBuffer, which fails only in its event
--   dry       nothing runs
--   launches  a file that gets a line "kernel work-items group" for each launch
--   sources   a directory that gets a copy of each program's source
local cl = require "switchcl"
local faults = require "spec.support.faults"
local shell = require "spec.support.shell"

local profiles = { LIBRARY = shell.build .. "/spec/libprofiled.so", NAMES = {} }

for name in shell.run("ls spec/profiles"):gmatch "([%w_]+)%.lua" do
  table.insert(profiles.NAMES, name)
end

-- The variables that make the library imitate a device.
function profiles.env(name, overrides)
  local fields = dofile("spec/profiles/" .. name .. ".lua")
  fields.sources = nil
  for field, value in pairs(overrides or {}) do fields[field] = value end
  -- The program cache must not give one host the binaries of another.
  if fields.host then fields.driver = fields.driver .. " on " .. fields.host end
  local env = { UNRELIABLE_WRAPS = faults.library(fields.host or "oclgrind"),
    OCLGRIND_LOCAL_MEM_SIZE = tostring(256 * 1024) }
  for field, value in pairs(fields) do
    if type(value) == "table" then value = table.concat(value, " ") end
    env["PROFILE_" .. field] = tostring(value)
  end
  return env
end

-- A new isolated device.
function profiles.open(name, overrides)
  return assert(cl.open { runtime = profiles.LIBRARY, env = profiles.env(name, overrides) })
end

-- What the file of `launches` holds, which is then emptied.
function profiles.launches(path)
  local launches = {}
  for line in assert(io.open(path, "a+")):lines() do
    local kernel, items, group = line:match "(%S+) (%d+) (%d+)"
    launches[#launches + 1] = { kernel = kernel, items = tonumber(items), group = tonumber(group) }
  end
  os.remove(path)
  return launches
end

-- The same, as the kernels' names with spaces between them.
function profiles.kernels(path)
  local names = {}
  for i, launch in ipairs(profiles.launches(path)) do names[i] = launch.kernel end
  return table.concat(names, " ")
end

return profiles
