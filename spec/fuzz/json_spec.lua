-- Seeded damage to the JSON that the tuner reads. Any error must be one of switchcl's own.
local Session = require "switchcl.tune.gemm.session"
local Space = require "switchcl.tune.space"
local devices = require "spec.support.devices"
local errors = require "switchcl.errors"
local expression = require "switchcl.tune.t1.expression"
local import = require "switchcl.tune.gemm.import"
local read_problem = require "switchcl.tune.t1"
local records = require "switchcl.tune.records"
local search = require "switchcl.tune.search"
local shell = require "spec.support.shell"

local AWKWARD = { "null", "true", "false", "0", "-1", "1.0", "2", "1e999", "-1e999", "1e308",
  "1e-320", "9223372036854775807", '""', '"ok"', '"crash"', '"%s\\u0000"', '"\255"', "[]", "{}",
  "[1]", "[[1]]", "[null]", '[1,null,1]', '{"n":1e7}', '{"1":1}' }
local REFUSALS = { argument = true, unsupported = true }
local VALUES = { '():"[^"]*"()', "():[%d.e+-]+()", "():%b[]()", "():%b{}()", "()[%[,][%d.e+-]+()" }

local function pick(choices) return choices[math.random(#choices)] end

-- Most changes put another value in a value's place, since few others leave it JSON.
local function damaged(text)
  for _ = 1, math.random(3) do
    local places, at = {}, math.random(#text + 1)
    for first, after in text:gmatch(pick(VALUES)) do places[#places + 1] = { first, after } end
    if #places > 0 and math.random(4) > 1 then
      local place = pick(places)
      text = text:sub(1, place[1]) .. pick(AWKWARD) .. text:sub(place[2])
    else
      text = text:sub(1, at - 1) .. pick { "", string.char(math.random(0, 255)), "\n", '"', "[" }
        .. text:sub(at + math.random(0, 5))
    end
  end
  return text
end

-- FUZZ_RUNS makes it longer. Some copies must be accepted, and some refused.
local function fuzz(sound, runs, read)
  local path, accepted = shell.folder() .. "/input", 0
  runs = tonumber(os.getenv "FUZZ_RUNS") or runs
  math.randomseed(1)
  for _ = 1, runs do
    local text = damaged(sound)
    os.remove(path)
    assert(io.open(path, "wb")):write(text):close()
    local ok, problem = xpcall(read, function(message)
      return REFUSALS[errors.split(message)] and "refused" or debug.traceback(message)
    end, path)
    if not ok and problem ~= "refused" then error(("%s\nfrom: %s"):format(problem, text), 0) end
    accepted = accepted + (ok and 1 or 0)
  end
  assert.is_true(accepted > runs / 40 and accepted < runs, accepted)
end

describe("damaged JSON", function()
  it("in a journal is refused or passed over, and every report can be made", function()
    local worker = {}
    function worker.try(_, params)
      if params.A == 3 then return { status = "wrong", reason = "it is" } end
      return { status = "ok", time = params.A, samples = { params.A, 2 }, build_time = 0.5 }
    end
    function worker.race(_, configurations)
      return table.move({ { 1 }, { 1 }, { 1 }, { 1 }, { 1 } }, 1, #configurations, 1, {})
    end
    local function resume(path)
      local result = search { title = "t", space = Space.new { A = { 1, 2, 3 }, B = { "x", "y" } },
        device = { name = "", platform = "", version = "", driver = "" }, identity = {},
        start = {}, worker = worker, ahead = { jobs = 2 }, journal = path,
        budget = { seconds = 1000 }, strategy = pick { "annealing", "bayesian", "forest" },
        configure = function(params) return params end, compile = function() return {} end,
        launch_of = function() return "global 1" end }
      for _, format in ipairs { "table", "csv", "t4", "html" } do result:report(format) end
    end
    local path = shell.folder() .. "/sound"
    math.randomseed(1)
    resume(path)
    -- The clock and the order of keys would otherwise change where the seeded damage falls.
    local sound = shell.read(path):gsub('"elapsed":[^,}]+', '"elapsed":0.25')
      :gsub('"date":"[^"]*"', '"date":"2025-03-01T10:15:00Z"')
      :gsub('{("B":"%a"),("A":%d)}', "{%2,%1}")
    fuzz(sound, 500, resume)
  end)

  it("from CLBlast's tuners is refused, or makes a plan that keeps the rules", function()
    local device = devices.shared("oclgrind", true)
    stub(Session, "find_fault")
    stub(records, "save", "a path")
    finally(function()
      Session.find_fault:revert()
      records.save:revert()
    end)
    fuzz(([[{"kernel_family":"gemm_routine","precision":"32","best_time":"0.5","arg_m":"64",
      "best_parameters":"PAD_DIMX=8 PAD_DIMY=8 PAD_WPTX=1 PAD_WPTY=2 XGEMM_MIN_INDIRECT_SIZE=90",
      "device":%q,"results":[{"time":1}]}]]):format(device.name), 1000, function(path)
      import(device, { path })
    end)
  end)

  it("in a T1 problem is refused, or gives conditions and sizes that can be evaluated", function()
    local device, source = devices.shared("oclgrind", true), shell.folder() .. "/scale.cl"
    local sound = shell.read "spec/tune/problem/scale.json":gsub('": ', '":')
      :gsub("scale%.cl", function() return shell.write(source, "") end)
    fuzz(sound, 400, function(path)
      local options = read_problem(path, function() return device end, {})
      local space = Space.new(options.params, options.where)
      options.launch(space:params(space.example))
    end)
  end)
end)

describe("a random string of an expression's tokens", function()
  local VALUES_OF = { "A", "T", "0", "-3", "2.5", "1e308", "2**52", "'x'", "[]", "[A, [1]]",
    "range(A)", "max(A)", "(A", "min(1", "[i for i in A", "not A", "~A", "A[-1]" }
  local LINKS = { "+", "-", "*", "/", "//", "%", "**", "<<", ">>", "&", "|", "^", "<", "==", "in",
    "not in", "and", "or", "if A else", ",", ") *", "] +", "if" }

  it("has a value, or gets an error of switchcl's own", function()
    local accepted, runs = 0, tonumber(os.getenv "FUZZ_RUNS") or 3000
    math.randomseed(1)
    for _ = 1, runs do
      local source = pick(VALUES_OF)
      for _ = 1, math.random(3) do
        source = source .. " " .. pick(LINKS) .. " " .. pick(VALUES_OF)
      end
      local ok, problem = pcall(function()
        return expression(source, "", { variables = { A = { 3 }, T = { "x" } } }) { A = 3, T = "x" }
      end)
      assert(ok and problem ~= nil or errors.split(problem) == "argument", source)
      accepted = accepted + (ok and 1 or 0)
    end
    assert.is_true(accepted > runs / 20 and accepted < runs, accepted)
  end)
end)
