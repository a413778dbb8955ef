-- ROCm reports some failures only in the event of the command.
local cl = require "switchcl"
local expect = require "spec.support.expect"
local faults = require "spec.support.faults"
local portable = require "spec.support.portable"
local keep = portable.keep
local profiles = require "spec.support.profiles"

-- The command that is dropped, what the error calls it, and a script that queues it.
local CASES = {
  { "map", "kernel 'map'", "result = a + 1" },
  { "reduce", "kernel 'reduce'", "result = a:sum(1)" },
  { "gemm", "kernel 'gemm'", "result = a * a" },
  { "clEnqueueFillBuffer", "clEnqueueFillBuffer", "result = device:ones(4)" },
  { "clEnqueueCopyBuffer", "clEnqueueCopyBuffer", "result = a:copy()" },
  { "own", "kernel 'own'", [[result = a
    device:build "kernel void own(global float *x) { *x = 1; }":kernel "own"({ global = 1 }, a)]] },
}

describe("a command that fails only in its event", function()
  for _, isolate in ipairs { true, false } do
    for _, case in ipairs(CASES) do
      local where = isolate and "isolated" or "in process"
      it(("is an error at the next wait: %s, %s"):format(case[1], where), function()
        local output = faults.script(([[
          local device = assert(cl.open { runtime = %q, isolate = %s })
          local a, result = device:array { { 1, 2 }, { 3, 4 } }
          for _, wait in ipairs {
            function() result:to_table() end,
            function() device:finish() end,
            function() for _ = 1, 300 do a:t():copy() end device:finish() end,
          } do
            %s
            print(select(2, pcall(wait)))
          end
          print(a:get(2, 2))]]):format(profiles.LIBRARY, isolate, case[3]),
          profiles.env("rdna", { drop = case[1] }))
        local line = ("switchcl: device: an earlier command did not run: %s"):format(case[2])
        line = line .. "[^\n]*CL_INVALID_OPERATION[^\n]*\n"
        assert.matches("^" .. line:rep(3) .. portable.printed "4.0\n$", output)
      end)
    end
  end

  it("does not fail later launches again and again, if it was to hold the host back", function()
    local device = keep(profiles.open("rdna", { drop = "lost" }))
    local program = assert(device:build "kernel void lost() {} kernel void sound() {}")
    local lost, sound, failures = program:kernel "lost", program:kernel "sound", 0
    for launch = 1, 3 * 2048 do -- each 2,048th launch waits for the last such one
      local ok = pcall(launch == 2048 and lost or sound, { global = 1 })
      failures = failures + (ok and 0 or 1)
    end
    assert.equal(1, failures)
  end)

  it("is an error for a kernel that is timed", function()
    local device = keep(profiles.open("rdna", { drop = "map" }))
    local a = device:ones(4)
    local event = device:time(cl.add, a, a)
    expect.error("device", function() return event:seconds() end, "kernel 'map'")
  end)
end)
