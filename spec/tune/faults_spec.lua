local cl = require "switchcl"
local expect = require "spec.support.expect"
local shell = require "spec.support.shell"
local support = require "spec.tune.support"

local function crash_reports()
  return shell.run("ls " .. shell.quote(cl.store().data .. "/crashes"))
end

for runtime, isolate in pairs { pocl = true, rusticl = false } do
  describe("tuning a space full of faults on " .. runtime, function()
    local device, options, result, trials, reports

    lazy_setup(function()
      device = assert(cl.open { runtime = runtime, isolate = isolate })
      reports = crash_reports()
      options = support.options(device, {
        params = { MODE = { 1, 2, 3, 4, 5, 6, 7, 8, 0 }, WORK = { 20000, 1 } },
        where = function(p) return p.MODE == 0 or p.WORK == 1 end,
        -- The slow one is also launched many times over, so that no busy machine makes it the best.
        launch = function(p)
          return { global = { 64, p.WORK == 1 and 1 or 64 }, group = { p.MODE == 8 and 7 or 8, 1 } }
        end,
      })
      result = cl.tune(options)
      trials = support.by("MODE", result)
    end)

    for _, case in ipairs {
      { 1, "crash", "SIGABRT" },
      { 2, "build", "refused on purpose" },
      { 3, "crash", "SIGSEGV" },
      { 4, "wrong", "1 of 64 elements are wrong; number 64 is 130, not 129" },
      { 5, "wrong", "number 18 is" },
      { 6, "crash", "wrote past the end of argument 1" },
      { 7, "launch", "local memory" },
      { 8, "launch", "does not divide" },
    } do
      it(("gives mode %d the status %s"):format(case[1], case[2]), function()
        assert.equal(case[2], trials[case[1]].status, trials[case[1]].reason)
        expect.text(trials[case[1]].reason, case[3])
        assert.is_nil(trials[case[1]].time)
      end)
    end

    it("picks the fastest right one", function()
      assert.equal(10, #result.trials)
      assert.same({ MODE = 0, WORK = 1 }, result.best.params)
      assert.is_true(result.best.time > 0)
      assert.equal("ok", support.by("WORK", result)[20000].status)
    end)

    it("leaves the caller's arrays and crash reports alone", function()
      assert.equal(("\0"):rep(4 * support.N), options.args[1]:to_bytes())
      assert.equal(reports, crash_reports())
    end)
  end)
end

describe("tuning", function()
  it("goes on after a kernel that hangs and a compiler that hangs", function()
    local device = assert(cl.open "pocl")
    local options = {
      device = device, kernel = "k", jobs = 1, progress = false, params = { MODE = { 0 } },
      launch = { global = { 8 }, group = { 8 } },
      args = { device:zeros(4, "i32") }, expect = { { 7, 0, 0, 0 } },
      source = [[
        kernel void k(global volatile int *o) {
          int s = o[1];
        #if MODE == 1
          while (o[2] == 0) {}
        #elif MODE == 2
          #pragma unroll 1000000
          for (int i = 0; i < 1000000; i++) s = s * s + o[i & 3];
        #endif
          o[0] = s + 7;
        }]],
    }
    assert.truthy(cl.tune(options).best) -- now it is cached, so the short limit covers no build
    options.params.MODE, options.timeout = { 1, 2, 0 }, 4
    local trials = support.by("MODE", cl.tune(options))
    assert.same({ "ok", "timeout", "timeout" },
      { trials[0].status, trials[1].status, trials[2].status })
  end)
end)

describe("a kernel that damages the worker and gives the right result", function()
  it("is charged with the crash that comes after it, and its victim is not", function()
    -- The word is past the tuner's guard, in the padding of PoCL's buffer, which nothing resets.
    local source = [[
      kernel void k(global int *o) {
        global volatile int *beyond = o + 1 + 1024 + 8;
      #if MODE == 1
        *beyond = 0x5eed;
      #elif MODE == 2
        if (*beyond == 0x5eed) *(global volatile int *)(size_t)o[0] = 1;
      #endif
        o[0] = 7;
      }]]
    local device = assert(cl.open { runtime = "pocl" })
    local result = cl.tune {
      device = device, source = source, kernel = "k", params = { MODE = { 1, 0, 2 } },
      launch = { global = { 1 } }, args = { device:zeros(1, "i32") }, expect = { { 7 } },
      progress = false,
    }
    local trials = support.by("MODE", result)
    assert.same({ "ok", "crash", "ok" }, { trials[0].status, trials[1].status, trials[2].status })
    expect.text(trials[1].reason, "damaged the worker's memory")
    assert.not_equal(1, result.best.params.MODE)
  end)
end)
