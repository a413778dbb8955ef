-- Budgets of seconds, on a made-up clock.
local Session = require "switchcl.tune.gemm.session"
local Space = require "switchcl.tune.space"
local Worker = require "switchcl.tune.worker"
local cl = require "switchcl"
local core = require "switchcl.core"
local devices = require "spec.support.devices"
local errors = require "switchcl.errors"
local expect = require "spec.support.expect"
local keep = require("spec.support.portable").keep
local native = require "switchcl.tune.gemm.native"
local search = require "switchcl.tune.search"
local shell = require "spec.support.shell"
local support = require "spec.tune.support"

describe("a budget of seconds", function()
  local clock, real_now
  before_each(function()
    clock, real_now = 0, core.now
    core.now = function() return clock end
  end)
  after_each(function() core.now = real_now end)

  -- Each batch takes `compiling(number)` seconds, and each launch `time`.
  local function run(seconds, time, compiling)
    local values, batches, raced, worker = {}, 0, 0, {}
    for i = 1, 500 do values[i] = i end
    function worker.try()
      clock = clock + 4 * time
      return { status = "ok", time = time, samples = { time } }
    end
    function worker.race(_, configurations, rounds)
      local samples = {}
      for i in ipairs(configurations) do samples[i] = { time } end
      clock, raced = clock + #samples * (rounds + 1) * time, #samples
      return samples
    end
    local result = search { title = "made up", space = Space.new { A = values }, start = {},
      device = { name = "", platform = "", version = "", driver = "" }, identity = {},
      worker = worker, ahead = { jobs = 2 }, budget = { seconds = seconds }, strategy = "random",
      configure = function(params) return params end,
      compile = function(_, within)
        batches = batches + 1
        clock = clock + math.min(compiling(batches), within)
        return {}
      end }
    return #result.trials, raced
  end

  it("is nearly used up, but not passed, when builds are slow", function()
    assert.same({ 6, 5 }, { run(10, 0.001, function() return 3 end) })
    assert.is_true(clock > 9 and clock <= 10, clock)
  end)

  it("leaves fewer finalists in the race when kernels are slow", function()
    assert.same({ 4, 1 }, { run(22, 1, function() return 0 end) })
    assert.equal(20, clock)
  end)

  it("ends the wait for a compiler that hangs", function()
    assert.same({ 2, 0 }, { run(5, 0.001, function(batch) return batch == 2 and 30 or 1 end) })
    assert.near(5, clock, 1e-9)
  end)
end)

describe("a budget that ends while something hangs or crawls", function()
  local BUDGET, TIMEOUT = 10, 30
  local clock, real_now, launched
  before_each(function()
    clock, real_now, launched = 0, core.now, {}
    core.now = function() return clock end
  end)
  after_each(function() core.now = real_now end)

  local function spend(seconds)
    clock = clock + math.min(seconds or 0, TIMEOUT)
    if (seconds or 0) > TIMEOUT then errors.raise("timeout", "it hangs") end
  end

  -- A real worker, whose builds and launches take what `costs(A, launches so far)` says.
  local function run(costs, journal)
    local worker = Worker.new({ env = {} }, TIMEOUT)
    local device = { finish = function() end, close = function() end }
    function device.time(_, action)
      local began = clock
      action()
      return { seconds = function() return clock - began end, close = function() end }
    end
    function worker.ready() worker.device = device return device end
    function worker.close() worker.history = {} end
    function worker.prepare(params)
      spend(costs(params.A, 0).build)
      return { reset = function() end, check = function() end, launch = function()
        launched[params.A] = (launched[params.A] or 0) + 1
        spend(costs(params.A, launched[params.A]).launch or 0.001)
      end }
    end
    local result = search { title = "made up", space = Space.new { A = { 1, 2, 3 } }, start = {},
      device = { name = "", platform = "", version = "", driver = "" }, identity = {},
      worker = worker, ahead = { jobs = 1 }, budget = { seconds = BUDGET }, journal = journal,
      configure = function(params) return params end, compile = function() return {} end }
    assert.is_true(clock <= BUDGET + TIMEOUT, clock)
    return result
  end

  local function only(A, cost) return function(own) return own == A and cost or {} end end

  it("does not try a hanging kernel again, until the journal is resumed", function()
    local path = shell.folder() .. "/j"
    local result = run(only(2, { launch = math.huge }), path)
    assert.same({ 1, "timeout", 1 }, { result.best.params.A, result.trials[2].status, launched[2] })
    clock = 0
    assert.equal("ok", run(only(), path).trials[2].status)
  end)

  it("does not launch what took the rest of it to build", function()
    assert.equal(1, #run(only(2, { build = 29, launch = math.huge })).trials)
    assert.is_nil(launched[2])
  end)

  it("times a first kernel that is nearly too slow by its only launch", function()
    assert.same({ 29 }, run(only(1, { launch = 29 })).best.samples)
  end)

  it("takes no more samples of a slow kernel", function()
    assert.equal(1, #run(only(2, { launch = 9 })).trials[2].samples)
  end)

  it("does not seek a culprit for long", function()
    run(function(A, count)
      return { launch = A == 3 and count == 1 and errors.raise("crash", "after another")
        or A < 3 and count > 8 and 25 or nil }
    end)
    assert.equal(9, launched[2])
  end)

  it("does not try a finalist that hangs again", function()
    local result = run(function(A, count)
      return { launch = A == 1 and count > 9 and 99 or nil }
    end)
    assert.same({ "timeout", 10 }, { result.trials[1].status, launched[1] })
    assert.equal("ok", result.best.status)
  end)

  describe("in `where`", function()
    local function tune(parameters, where)
      local options = support.options(devices.shared("oclgrind", true), { budget = BUDGET,
        timeout = TIMEOUT, jobs = 8, where = function(p)
          clock = clock + 0.01
          return where(p)
        end })
      for i = 1, parameters do options.params["P" .. i] = { 1, 2, 3, 4, 5, 6, 7, 8, 9, 10 } end
      return cl.tune(options)
    end

    it("still runs a trial, in a space that is listed or sampled", function()
      for _, parameters in ipairs { 4, 9 } do
        clock = 0
        assert.truthy(tune(parameters, function(p) return p.P1 + p.P2 + p.P3 == 3 end).best)
        assert.is_true(clock <= BUDGET + TIMEOUT, clock)
      end
    end)

    it("gives up if it has allowed nothing", function()
      expect.error("argument", function() tune(9, function() end) end, "within the budget")
      assert.near(BUDGET + TIMEOUT, clock, 0.1)
    end)
  end)
end)

describe("a short budget for GEMM", function()
  it("has room for another family only with a few trials for each", function()
    for trials, wanted in pairs { [3] = { "gpu" }, [4] = { "cpu", "gpu" } } do
      local session = keep(Session.new { device = devices.shared("oclgrind", true), jobs = 1 })
      local surveyed = {}
      function session.try(_, _, kernel)
        surveyed[#surveyed + 1] = kernel:match "^%a+"
        return { time = 1 }
      end
      function session.search() return {} end
      session:allow(nil, trials)
      native(session, { m = 8, n = 8, k = 8, dtype = "f32", out = "f32" }, "gpu")
      table.sort(surveyed)
      assert.same(wanted, surveyed)
    end
  end)

  it("runs only the probes, and says so for each back end", function()
    local device = devices.shared("oclgrind", true)
    local tunings = cl.tune_gemm { device = device, budget = 1e-6 }
    assert.is_true(device:verdict "odd-unroll")
    assert.equal(2, #tunings)
    for _, tuning in ipairs(tunings) do
      assert.same({}, tuning.searches)
      assert.equal("the budget was too short for a trial", tuning.reason)
    end
  end)
end)
