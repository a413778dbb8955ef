local cl = require "switchcl"
local devices = require "spec.support.devices"
local expect = require "spec.support.expect"
local json = require "dkjson"
local keep = require("spec.support.portable").keep
local shell = require "spec.support.shell"
local support = require "spec.tune.support"

local function tune(path, changes, runtime)
  local options = support.options(devices.shared(runtime or "oclgrind", true), changes)
  options.journal, options.params = path, { MODE = { 0, 4 }, WORK = { 1, 2, 3, 4, 5, 6 } }
  return cl.tune(options)
end

-- The trials in a journal, as text, in order.
local function trials_in(path)
  local trials = {}
  for line in io.lines(path) do
    local entry = json.decode(line)
    if entry and entry.point then
      trials[#trials + 1] = table.concat(entry.point, ",") .. " " .. entry.status
    end
  end
  return trials
end

describe("a journal", function()
  -- The script sends itself the signal as it is asked for the launch of its second new trial.
  local SCRIPT = [[
    local support, launches = require "spec.tune.support", nil
    local process = io.open "/proc/self/stat":read "*n"
    cl.tune(support.options(cl.open "oclgrind", {
      params = { MODE = { 0, 2 }, WORK = { 1, 2, 3, 4, 5 }, A = { 1, 2, 3, 4, 5 } },
      strategy = "random", seed = 7, budget = { trials = 14 }, journal = os.getenv "JOURNAL",
      progress = function() launches = launches or 0 end,
      launch = function()
        launches = launches and launches + 1
        local signal = launches == 2 and os.getenv "SIGNAL"
        if signal then io.popen(("kill -%s %d"):format(signal, process)):close() end
        return { global = { 64 } }
      end,
    }))]]

  it("gives a run that is killed ten times the trials of one left alone", function()
    local folder = shell.folder()
    local alone, killed = folder .. "/alone.jsonl", folder .. "/killed.jsonl"
    assert.same({ "", 0 }, { shell.lua(SCRIPT, { JOURNAL = alone }) })
    for round = 1, 10 do
      local signal = round % 3 == 0 and "INT" or "KILL"
      local _, status = shell.lua(SCRIPT, { JOURNAL = killed, SIGNAL = signal })
      assert.equal(signal == "KILL" and 137 or 1, status)
      assert.equal(round, #trials_in(killed))
    end
    assert.same({ "", 0 }, { shell.lua(SCRIPT, { JOURNAL = killed }) })
    assert.equal(14, #trials_in(alone))
    assert.same(trials_in(alone), trials_in(killed))
  end)

  it("runs a trial again whose compiler was killed", function()
    local faults, folder = require "spec.support.faults", shell.folder()
    local env = faults.env()
    env.UNRELIABLE_VERSION = "unreliable " .. math.random(2 ^ 30) -- so that nothing is cached
    env.UNRELIABLE_KILLED_WHILE = shell.write(folder .. "/marker", "")
    local device = keep(faults.open { env = env })
    local options = support.options(device, { journal = folder .. "/j" })
    expect.text(cl.tune(options).trials[1].reason, "SIGKILL")
    os.remove(env.UNRELIABLE_KILLED_WHILE)
    assert.equal("ok", cl.tune(options).trials[1].status)
    assert.equal(1, cl.tune(options).resumed)
  end)

  it("leads a strategy that learns back to where it was", function()
    for _, strategy in ipairs { "bayesian", "forest" } do
      local path = shell.folder() .. "/j"
      local changes = { strategy = strategy, budget = { trials = 10 }, jobs = 2 }
      tune(path, changes)
      local whole = trials_in(path)
      shell.write(path, shell.read(path):match(("[^\n]*\n"):rep(10)))
      changes.jobs = 1
      assert.equal(9, tune(path, changes).resumed)
      assert.same(whole, trials_in(path))
    end
  end)

  it("teaches the default strategy every trial that another one chose", function()
    local strategies, path = require "switchcl.tune.strategy", shell.folder() .. "/j"
    tune(path, { strategy = "exhaustive", budget = { trials = 5 }, jobs = 1 })
    local forest, learnt = strategies.forest, 0
    finally(function() strategies.forest = forest end)
    function strategies.forest(pool)
      local strategy = forest(pool)
      local learn = strategy.learn
      function strategy.learn(...)
        learnt = learnt + 1
        learn(...)
      end
      return strategy
    end
    local result = tune(path, { budget = { trials = 6 } })
    assert.same({ "forest", 5, 6, 6 }, { result.strategy, result.resumed, #result.trials, learnt })
  end)

  describe("that is complete", function()
    local path, first, contents
    lazy_setup(function()
      path = shell.folder() .. "/j"
      first = tune(path, { budget = { trials = 4 } })
      contents = shell.read(path)
    end)
    before_each(function() shell.write(path, contents) end)

    it("gives the same result with no launch, however an editor saved it", function()
      for _, text in ipairs { contents, "\239\187\191\r\n" .. contents:gsub("\n", " \r\n\r\n") } do
        shell.write(path, text)
        local again = tune(path, { budget = { trials = 4 }, launch = error })
        assert.same({ first.trials, first.best }, { again.trials, again.best })
      end
    end)

    it("repeats only the trials whose launch has changed", function()
      local changed = first.trials[2].params
      local function launch(params)
        local is_changed = params.MODE == changed.MODE and params.WORK == changed.WORK
        return { global = 64.0, group = { is_changed and 7 or 8 } }
      end
      local again = tune(path, { budget = { trials = 4 }, launch = launch })
      assert.same({ 3, changed, "launch" },
        { again.resumed, again.trials[4].params, again.trials[4].status })
      assert.equal(4, tune(path, { budget = { trials = 4 }, launch = launch }).resumed)
    end)

    it("is refused to a second search while the first runs, and free again afterwards", function()
      local refusal
      local function intrude()
        refusal = refusal or expect.error("argument", function() tune(path) end, path, "in use")
      end
      tune(path, { budget = { trials = 4 }, progress = intrude })
      assert.truthy(refusal)
      assert.equal(contents, shell.read(path))
      assert.equal(4, tune(path, { budget = { trials = 4 } }).resumed)
    end)

    it("repeats only a trial whose line was torn", function()
      shell.write(path, contents:match(("[^\n]*\n"):rep(5)):sub(1, -20))
      assert.equal(3, tune(path, { budget = { trials = 4 } }).resumed)
      assert.equal(4, #trials_in(path))
    end)

    it("repeats a trial whose time cannot be true", function()
      local lines = contents:match(("[^\n]*\n"):rep(5))
      for _, change in ipairs { { '"time":[^,]*', '"time":2e-8' },
        { '"time":[^,]*(.-)"samples":%b[]', '"time":1e-300%1"samples":[1e-300]' } } do
        shell.write(path, (lines:gsub(change[1], change[2], 1)))
        local again = tune(path, { budget = { trials = 4 } })
        assert.equal(3, again.resumed)
        assert.is_true(again.best.time > 1e-7)
      end
    end)

    it("starts again if even its first line was torn", function()
      shell.write(path, contents:sub(1, 30))
      assert.equal(1, #tune(path, { budget = { trials = 1 } }).trials)
    end)

    it("is refused, and kept, for another source, input size or device", function()
      local device = devices.shared("oclgrind", true)
      local args = support.options(device).args
      args[3] = device:zeros(2, "i32")
      for reason, call in pairs {
        ["another source"] = { { source = support.SOURCE .. "\n// more" } },
        ["another input size"] = { { args = args } },
        ["another check"] = { { expect = false } },
        ["another device"] = { {}, "rusticl" },
      } do
        expect.error("argument", function() tune(path, table.unpack(call)) end, reason, path)
        assert.equal(contents, shell.read(path))
      end
    end)
  end)

  describe("whose check changes", function()
    local device, path
    before_each(function()
      device, path = devices.shared("oclgrind", true), shell.folder() .. "/j"
    end)

    -- Adds 1 to `x`, and gives the number of trials resumed and the status of the only one.
    local function add_one(x, changes)
      changes.device, changes.journal, changes.jobs, changes.progress = device, path, 1, false
      changes.source, changes.kernel = "kernel void add(global float *x) { *x += A; }", "add"
      changes.params, changes.launch = { A = { 1 } }, { global = 1 }
      changes.args = { device:array { x } }
      local result = cl.tune(changes)
      return result.resumed .. " " .. result.trials[1].status
    end

    it("repeats its trials for another tolerance", function()
      local function within(limit)
        return add_one(1, { expect = { { 2.5 } }, tolerance = { absolute = limit } })
      end
      assert.same({ "0 ok", "0 wrong", "1 wrong" }, { within(1), within(0.1), within(0.1) })
    end)

    it("repeats them for another reference", function()
      local function against(A, source)
        return add_one(1, { reference = { params = { A = A }, source = source } })
      end
      assert.same({ "0 wrong", "0 ok", "0 wrong" },
        { against(2), against(1), against(1, "kernel void add(global float *x) { *x = 9; }") })
    end)

    it("repeats them for other expected values, unless the input is another too", function()
      local function from(x, wanted) return add_one(x, { expect = { device:array { wanted } } }) end
      assert.same({ "0 wrong", "0 ok", "1 ok" }, { from(1, 3), from(1, 2), from(7, 8) })
    end)
  end)

  it("notices a change in an included header, but not in how it was saved", function()
    local folder = shell.folder()
    local changes = { source = '#include "own.h"\n' .. support.SOURCE, include = { folder },
      budget = { trials = 1 }, strategy = "exhaustive" }
    shell.write(folder .. "/own.h", "#define OWN 1\n")
    assert.truthy(tune(folder .. "/j", changes).best)
    shell.write(folder .. "/own.h", "\239\187\191#define OWN 1\r\n")
    assert.equal(1, tune(folder .. "/j", changes).resumed)
    shell.write(folder .. "/own.h", "#define OWN 2\n")
    expect.error("argument", function() tune(folder .. "/j", changes) end, "another source")
  end)

  it("notices a change in a struct that is passed by value", function()
    local device, path = devices.shared("oclgrind", true), shell.folder() .. "/j"
    local S = cl.struct("S", "int n;")
    local function with(args)
      return tune(path, { args = args, expect = { { 5 } }, launch = { global = 1 },
        source = S.source .. "kernel void twice(global int *x, S s) { *x = s.n; }",
        budget = { trials = 1 }, strategy = "exhaustive" })
    end
    local x = device:zeros(1, "i32")
    assert.truthy(with { x, S { n = 5 } }.best)
    assert.equal(1, with { x, S { n = 5 } }.resumed)
    expect.error("argument", function() with { x, S { n = 6 } } end, "another input size")
    expect.error("argument", function() with { device:structs(1, S) } end, "structs:bytes()")
  end)

  it("is refused if its version is another, or no number", function()
    for version, reason in pairs { ["2"] = "version 2, not 1", ['{"n":1e7}'] = "damaged" } do
      local path = shell.write(shell.folder() .. "/j",
        ('{"format":"switchcl journal","identity":{},"version":%s}'):format(version))
      expect.error("argument", function() tune(path) end, reason)
    end
  end)

  it("never writes over some other file", function()
    for _, text in ipairs { "my notes", ("["):rep(100000), '{"format":"switchcl journal"}' } do
      local path = shell.write(shell.folder() .. "/notes", text)
      expect.error("argument", function() tune(path) end, "is not a journal")
      assert.equal(text, shell.read(path))
    end
  end)
end)
