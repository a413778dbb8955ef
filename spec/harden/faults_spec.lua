local faults = require "spec.support.faults"
local profiles = require "spec.support.profiles"
local sanitized = require "spec.harden.sanitized"
local shell = require "spec.support.shell"

-- The cache is not the other specs': a worker that fails costs the drivers' cache its contents.
local cache = shell.folder()

-- The variables that make the failing driver wrap a runtime.
local function wrapping(runtime)
  local built, nvidia = shell.build .. "/asan/spec/", runtime == "nvidia"
  local env = nvidia and profiles.env "ada" or { OCLGRIND_MAX_WGSIZE = 128 }
  env.OCL_ICD_VENDORS = built .. (nvidia and "libnvidia-opencl.so.failing" or "libfailing.so")
  env.INJECT_WRAPS = nvidia and built .. "libprofiled.so" or faults.library(runtime)
  env.SWITCHCL_WELL_KNOWN, env.OCLGRIND_NUM_THREADS = 0, 1
  return env
end

-- Oclgrind builds fastest, and with small groups it runs fast too. Only PoCL has SVM.
local RUNTIMES = { "oclgrind", "pocl", sanitized.THOROUGH and "nvidia" or nil }

-- Runs a script once for each runtime, and returns the sum of the numbers that `pattern` finds.
local function total(script, pattern)
  local sum = 0
  for _, runtime in ipairs(RUNTIMES) do
    local folder, env = shell.folder(), wrapping(runtime)
    env.INJECT_LEDGER = folder .. "/ledger"
    local output = sanitized.run("asan",
      ("env XDG_CACHE_HOME=%s XDG_DATA_HOME=%s lua5.4 spec/harden/%s %s"):format(
        shell.quote(cache), shell.quote(folder), script, runtime), env)
    for count in output:gmatch(pattern) do sum = sum + count end
  end
  return sum
end

-- The faults are those of sweep.lua. Isolated runs are slow, since many start a worker.
local SWEEPS = {
  { "malloc", "in process" }, { "malloc", "isolated", slow = true },
  { "driver", "in process", slow = true }, { "driver", "isolated" },
  { "lua", "in process" }, { "lua", "isolated", slow = true },
  { "driver-memory", "in process", slow = true }, { "driver-memory", "isolated", slow = true },
  { "exhaustion", "in process", slow = true }, { "exhaustion", "isolated", slow = true },
}

describe("failing each call in turn gives a clear error or the right result:", function()
  for _, case in ipairs(SWEEPS) do
    if sanitized.THOROUGH or not case.slow then
      it(table.concat(case, " "), function()
        local count = total(("sweep.lua %s '%s'"):format(table.unpack(case)), "(%d+) calls failed")
        assert(count >= 100, ("only %d calls were reached"):format(count))
      end)
    end
  end
end)

describe("a full collection at every allocation", function()
  it("changes no scenario's result", function()
    assert(total("collect.lua", "(%d+) runs agree") >= 30)
  end)
end)
