local cl = require "switchcl"
local core = require "switchcl.core"
local devices = require "spec.support.devices"
local expect = require "spec.support.expect"
local json = require "dkjson"
local shell = require "spec.support.shell"
local support = require "spec.tune.support"

local function tune(changes)
  return cl.tune(support.options(devices.shared("oclgrind", true), changes))
end

local function statuses(result)
  local list = {}
  for i, trial in ipairs(result.trials) do list[i] = trial.status end
  return list
end

describe("the check of a result", function()
  local params = { MODE = { 0, 4, 5 }, WORK = { 1 } }

  it("can be a reference kernel", function()
    local reference = { params = { MODE = 0, WORK = 0 } }
    assert.same({ "ok", "wrong", "wrong" },
      statuses(tune { params = params, expect = false, reference = reference }))
    reference.params.MODE = 2
    expect.error("build", function() tune { expect = false, reference = reference } end,
      "the reference kernel failed")
  end)

  it("can be a function, which NaN does not get past", function()
    local result = tune { params = params, expect = function(args)
      for i, value in ipairs(args[1]:to_table()) do
        if math.abs(value - (2 * i + 1)) > 0.01 then return false, "off at " .. i end
      end
      return true
    end }
    assert.same({ "ok", "wrong", "wrong" }, statuses(result))
    assert.equal("off at 64", result.trials[2].reason)
    expect.text(result.trials[3].reason, "element 18 is NaN")
  end)

  it("takes a tolerance, which NaN does not get past", function()
    assert.same({ "ok", "ok", "wrong" },
      statuses(tune { params = params, tolerance = { absolute = math.huge } }))
  end)

  it("wants NaN just where the reference or the expected values have it", function()
    local device = devices.shared("oclgrind", true)
    local changes = { params = { V = { 0, 1, 2 } }, launch = { global = 1 },
      args = { device:array { 4, -1 } }, expect = false, reference = { params = { V = 0 } },
      source = [[kernel void twice(global float *x) {
        x[0] = V == 1 ? NAN : sqrt(x[0]);
        x[1] = V == 2 ? 0 : sqrt(x[1]);
      }]] }
    assert.same({ "ok", "wrong", "wrong" }, statuses(tune(changes)))
    changes.expect, changes.reference = { { 2, 0 / 0 } }, nil
    assert.same({ "ok", "wrong", "wrong" }, statuses(tune(changes)))
  end)

  it("takes a tolerance for one argument, and for the sum of the differences", function()
    local wanted = {}
    for i = 1, support.N do wanted[i] = 2 * i + 1.25 end
    local function with(total)
      return tune { expect = { wanted },
        tolerance = { absolute = 0, [1] = { absolute = 0.5, total = total } } }.trials[1]
    end
    assert.equal("ok", with(16).status)
    assert.equal("in argument 1, the differences add up to 16", with(15.9).reason)
  end)

  it("starts each trial from the arguments as they were given", function()
    local device = devices.shared("oclgrind", true)
    local x = device:array({ 1, 2 }, "i64")
    local result = tune {
      source = "kernel void twice(global long *y, global long *x) { y[0] += 1; x[1] *= 2; }",
      params = { A = { 1, 2, 3 } }, launch = { global = { 1 } }, args = { x, x },
      expect = { [2] = device:array({ 2, 4 }, "i32") },
    }
    assert.same({ "ok", "ok", "ok" }, statuses(result))
  end)

  it("says so if there is none", function()
    local result = tune { expect = false }
    assert.is_false(result.checked)
    for _, format in ipairs { "table", "html" } do
      expect.text(result:report(format), "not checked")
    end
  end)

  it("leaves no best if nothing passes", function()
    local result = tune { params = { MODE = { 2, 4 }, WORK = { 1 } } }
    assert.is_nil(result.best)
    for _, format in ipairs { "table", "html" } do expect.text(result:report(format), "no best") end
  end)

  it("tells large integers apart, and infinities from numbers", function()
    local function differ(dtype, format, a, b)
      return core.compare(dtype, format:pack(a), format:pack(b), 0.5, 0) > 0
    end
    assert.equal(1, core.compare("i64", "\255\255\255\255\255\255\255\127",
      "\254\255\255\255\255\255\255\127", 0.5, 0))
    assert.is_true(differ("f64", "d", 1e308, math.huge))
    assert.is_true(differ("f32", "f", 0 / 0, 0 / 0))
    assert.is_false(differ("f32", "f", math.huge, math.huge))
  end)

  it("is not loosened by one huge element", function()
    local values = ("f"):pack(1):rep(999) .. ("f"):pack(1e30)
    assert.near(1, core.typical_magnitude("f32", values), 0.2)
  end)
end)

describe("cl.tune", function()
  local large = { MODE = { 0 }, WORK = { 1 } }
  for _, name in ipairs { "A", "B", "C", "D" } do large[name] = { 1, 2, 3, 4, 5 } end

  it("chooses its strategy by the size of the space, and keeps to a budget of trials", function()
    assert.equal("exhaustive", tune().strategy)
    local start = { MODE = 0, WORK = 1, A = 5, B = 4, C = 3, D = 2 }
    local seen = {}
    local result = tune { params = large, budget = { trials = 9 }, start = { start },
      progress = function(state) seen[#seen + 1] = state end }
    assert.same({ "forest", 9, start },
      { result.strategy, #result.trials, result.trials[1].params })
    assert.same({ 9, true, result.best },
      { seen[#seen].trials, seen[#seen].done, seen[#seen].best })
  end)

  it("stops when its seconds are spent", function()
    assert.equal(1, #tune { params = large, budget = 1e-6, strategy = "exhaustive" }.trials)
  end)

  it("shows its progress on a terminal, and only there", function()
    local script = shell.write(shell.folder() .. "/tune.lua", [[
      local cl, support = require "switchcl", require "spec.tune.support"
      cl.tune(support.options(cl.open "oclgrind", { progress = false, budget = 100 }))]])
    local command = "$SWITCHCL_LUA " .. shell.quote(script)
    assert.equal("", (shell.run(command)))
    expect.text(shell.run(("script -qec %s /dev/null"):format(shell.quote(command))),
      "twice: 1/1 trials", " s left", "best ")
  end)

  it("lets an error in the caller's function through", function()
    assert.error_matches(function() tune { launch = function() error "my own" end } end, "my own")
  end)

  for message, changes in pairs {
    ["no option 'stratgy'"] = { stratgy = "random" },
    ["strategy must be one of"] = { strategy = "best" },
    ["kernel must be a string"] = { kernel = false },
    ["positive number of seconds"] = { budget = -1 },
    ["trials must be a whole number"] = { budget = { trials = 2.5 } },
    ["expect[4] does not name"] = { expect = { [4] = { 1 } } },
    ["that hold 64 f32"] = { expect = { { 1, 2 } } },
    ["expect is empty"] = { expect = {} },
    ["start[1] must give"] = { start = { { MODE = 9, WORK = 1 } } },
  } do
    it("refuses bad options: " .. message, function()
      expect.error("argument", function() tune(changes) end, message)
    end)
  end
end)

describe("the reports", function()
  local result
  lazy_setup(function()
    result = tune { params = { MODE = { 0, 2 }, WORK = { 1 }, NOTE = { '=1+"<b>,"', 2.5 } } }
  end)

  it("keep text as text in CSV", function()
    local lines = result:report "csv"
    expect.text(lines, "trial,MODE,NOTE,WORK,status,seconds,checked,reason\r\n",
      '1,0,"\'=1+""<b>,""",1,ok,', "4,2,2.5,1,build,,true,")
  end)

  it("give no two columns one name", function()
    local clashing = tune { params = { MODE = { 0 }, WORK = { 1 }, checked = { 1 }, reason = { 2 },
      seconds = { 3 }, status = { 4 }, time = { 5 }, trial = { 6 }, param_trial = { 7 } },
      source = "kernel void twice(global float *y, global float *x, global int *z) {}",
      expect = false }
    expect.text(clashing:report "csv", "trial,MODE,WORK,param_checked,param_trial,param_reason,"
      .. "param_seconds,param_status,time,param_param_trial,status,seconds,checked,reason\r\n"
      .. "1,0,1,1,7,2,3,4,5,6,ok,")
    for _, format in ipairs { "table", "html" } do
      expect.text(clashing:report(format), "param_time")
    end
  end)

  it("hold every trial in T4, in milliseconds", function()
    local t4 = json.decode(result:report "t4")
    assert.same({ "1.0.0", 4 }, { t4.schema_version, #t4.results })
    assert.same(result.trials[1].params, t4.results[1].configuration)
    assert.near(1e3 * result.trials[1].time, t4.results[1].measurements[1].value, 1e-9)
    assert.same({ "correct", "compile" }, { t4.results[1].invalidity, t4.results[2].invalidity })
  end)

  it("make one page of HTML that fetches and runs nothing", function()
    local path = shell.folder() .. "/report.html"
    result:save(path)
    local page = shell.read(path)
    expect.text(page, "Best time against trials", "Times by NOTE", "refused on purpose",
      "&lt;b&gt;")
    for _, absent in ipairs { "<script", "src=", "href=", '"<b>,', "nan" } do
      assert.is_nil(page:find(absent, 1, true))
    end
  end)

  it("say when they cannot be written", function()
    expect.error("argument", function() result:save "report.pdf" end, ".html")
    expect.error("runtime", function() result:save(shell.folder() .. "/no/report.csv") end)
  end)
end)
