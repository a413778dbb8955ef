-- Problems in the T1 format. Each is problem/scale.json, with a change.
local cl = require "switchcl"
local devices = require "spec.support.devices"
local expect = require "spec.support.expect"
local json = require "dkjson"
local read_problem = require "switchcl.tune.t1"
local shell = require "spec.support.shell"

local PROBLEM, SOURCE = "spec/tune/problem/scale.json", "spec/tune/problem/scale.cl"

-- `change` gets the KernelSpecification, the whole problem and its directory.
local function write(change)
  local problem, folder = json.decode(shell.read(PROBLEM)), shell.folder()
  shell.write(folder .. "/scale.cl", shell.read(SOURCE))
  change(problem.KernelSpecification, problem, folder)
  return shell.write(folder .. "/problem.json", json.encode(problem))
end

local function read(change, chosen)
  return read_problem(write(change), function() return devices.shared("oclgrind", true) end,
    chosen or {})
end

describe("switchcl tune PROBLEM.json", function()
  local function run(path, flags)
    return shell.run(("switchcl tune %s --runtime oclgrind --jobs 1 %s"):format(shell.quote(path),
      flags or ""))
  end

  it("tunes the kernel, checks it, writes reports and resumes", function()
    local stem = shell.folder() .. "/out"
    local flags = ("--report %s --journal %s.jsonl"):format(shell.quote(stem), shell.quote(stem))
    local output, status = run(PROBLEM, flags)
    assert.equal(0, status, output)
    expect.text(output, "4 trials, 3 ok, exhaustive", "1 wrong, such as SKEW=0.25 WG=8")
    expect.text(shell.read(stem .. "-scale.csv"), "trial,SKEW,WG,status")
    local journal = shell.read(stem .. ".jsonl")
    local summary = json.decode((run(PROBLEM, flags .. " --json")))
    assert.same({ 4, true, 0 }, { summary.trials, summary.checked, summary.best.params.SKEW })
    assert.equal(journal, shell.read(stem .. ".jsonl"))
  end)

  it("counts the making of its arrays against the budget", function()
    local core, output = require "switchcl.core", require "switchcl.cli.output"
    local now, delay = core.now, 0
    local clock = stub(core, "now", function() return now() + delay end)
    local printer = stub(output, "json")
    package.loaded["switchcl.tune.t1"] = function(...)
      delay = 1000
      return read_problem(...)
    end
    finally(function()
      package.loaded["switchcl.tune.t1"] = read_problem
      clock:revert()
      printer:revert()
    end)
    assert.equal(0, require "switchcl.cli" { "tune", PROBLEM, "--runtime=oclgrind", "--jobs=1",
      "--budget=600", "--json" })
    local summary = printer.calls[1].vals[1]
    assert.same({ 1, true }, { summary.trials, summary.seconds >= 1000 })
  end)

  it("fails if no trial is ok, and says what it did not take from the file", function()
    local output, status = run(write(function(kernel, problem)
      kernel.KernelName, kernel.ReferenceArguments, problem.Search.Name = "other", nil, "MCMC"
    end), "--trials 1")
    assert.equal(1, status)
    expect.text(output, "no strategy 'MCMC'", "no ReferenceArguments", "1 trials, 0 ok")
  end)

  it("refuses CUDA, GEMM's options, and a word that is no action", function()
    expect.text(run(write(function(kernel) kernel.Language = "CUDA" end)),
      "unsupported: ", "KernelSpecification.Language is 'CUDA'; switchcl takes OpenCL")
    expect.text(run(PROBLEM, "--dtype f64"), "--dtype does not apply")
    expect.text(run "lsit", "the action must be one of")
  end)
end)

describe("a T1 problem", function()
  it("gives each parameter values of its type", function()
    local params = read(function(_, problem)
      local list = problem.ConfigurationSpace.TuningParameters
      list[3] = { Name = "ON", Type = "bool", Values = "[True, False]" }
      list[4] = { Name = "T", Type = "string", Values = "['float', \"half\"]" }
    end).params
    assert.same({ WG = { 4, 8, 16 }, SKEW = { 0, 0.25 }, ON = { true, false },
      T = { "float", "half" } }, params)
    assert.equal("integer", math.type(params.WG[1]))
  end)

  it("counts work-items, work-groups, or divisors of its size", function()
    local function launch(changes)
      return read(function(kernel)
        for name, value in pairs(changes) do kernel[name] = value end
      end).launch { WG = 8 }
    end
    assert.same({ global = { 32 }, group = { 8 } }, launch {})
    assert.same({ global = { 32, 3 }, group = { 8, 1 } },
      launch { GlobalSizeType = "CUDA", GlobalSize = { X = "32 // WG", Y = "3", Z = "1" } })
    assert.same({ global = { 56, 6 }, group = { 8, 2 } },
      launch { ProblemSize = { 100, 5 }, GridDivX = { "WG", "2" },
        LocalSize = { X = "WG", Y = "2" } })
  end)

  it("fills its arguments", function()
    local args = read(function(kernel, _, folder)
      shell.write(folder .. "/data.bin", ("i2i2"):pack(-3, 4))
      local function vector(Type, Size, FillType, FillValue, DataSource)
        return { MemoryType = "Vector", Type = Type, Size = Size, FillType = FillType,
          FillValue = FillValue, DataSource = DataSource }
      end
      kernel.ReferenceArguments, kernel.SharedMemory = nil, 48
      kernel.Arguments = { vector("float2", "max(WG) // 8", "Constant", 1.5),
        vector("int32", 3, "Generator", nil, "WG - i * 2.5"), vector("float", 500, "Random", 40),
        vector("int16", nil, "BinaryRaw", nil, "data.bin"),
        { MemoryType = "Scalar", Type = "double2", FillValue = 3 },
        { MemoryType = "Local", Type = "custom", TypeSize = 12, Size = "WG" } }
    end).args
    assert.same({ 1.5, 1.5, 1.5, 1.5 }, args[1]:to_table())
    assert.same({ 4, 1, -1 }, args[2] { WG = 4 }:to_table())
    local random = args[3]:to_table()
    table.sort(random)
    assert.is_true(random[1] >= 0 and random[1] < 2 and random[500] > 38 and random[500] <= 40)
    assert.same({ { -3, 4 }, "i16" }, { args[4]:to_table(), args[4].dtype })
    assert.same({ { 3, 3 }, cl.local_memory(96), cl.local_memory(48) },
      { args[5], args[6] { WG = 8 }, args[7] })
  end)

  it("checks by its method and threshold", function()
    for _, case in ipairs { { "SideBySideComparison", 0.3, 0.2 },
      { "AbsoluteDifference", 8.1, 7.9 },
      { "SideBySideRelativeComparison", 0.13, 0.12 } } do
      for i, status in ipairs { "ok", "wrong" } do
        local options = read(function(kernel, problem)
          problem.ConfigurationSpace.TuningParameters[2].Values = "[0.25]"
          local reference = kernel.ReferenceArguments[1]
          reference.ValidationMethod, reference.ValidationThreshold = case[1], case[i + 1]
        end, { progress = false })
        assert.equal(status, cl.tune(options).trials[1].status, case[1])
      end
    end
  end)

  it("has the least of its budgets, unless the command gives one", function()
    local function budgets(_, problem)
      problem.Budget[2] = { Type = "ConfigurationFraction", BudgetValue = 0.5 }
      problem.Budget[3] = { Type = "ConfigurationCount", BudgetValue = 3 }
    end
    assert.same({ seconds = 600, trials = 2 }, read(budgets).budget)
    assert.same({ trials = 9 }, read(budgets, { budget = { trials = 9 } }).budget)
  end)

  it("reads the same with a byte order mark, CRLF and nulls", function()
    local path = write(function() end)
    shell.write(path, "\239\187\191\r\n" .. shell.read(PROBLEM):gsub("\n", "\r\n")
      :gsub('"Language"', '"Stream": null, "SharedMemory": null, %0'))
    assert.equal(4, #read_problem(path, function() return devices.shared("oclgrind", true) end,
      {}).args)
  end)

  for _, case in ipairs {
    { "unsupported", "Arguments[1].FillType is 'Script'",
      function(kernel) kernel.Arguments[2].FillType = "Script" end },
    { "unsupported", "Arguments[0].MemoryType is 'Symbol'",
      function(kernel) kernel.Arguments[1].MemoryType = "Symbol" end },
    { "argument", "is not a T1 file", function(_, problem) problem.KernelSpecification = nil end },
    { "argument", "LocalSize.X is missing", function(kernel) kernel.LocalSize = nil end },
    { "argument", "KernelFile: cannot read", function(kernel) kernel.KernelFile = "none.cl" end },
    { "argument", "DataSource: cannot read", function(kernel)
      kernel.Arguments[2].FillType, kernel.Arguments[2].DataSource = "BinaryRaw", "none.bin"
    end },
    { "argument", "Arguments[0]: 300 is out of range", function(kernel)
      kernel.Arguments[1].Type, kernel.Arguments[1].FillValue = "uint8", 300
    end },
    { "argument", "Arguments[0]: ", function(kernel) -- 2^64 bytes, which an integer takes for 0
      local first = kernel.Arguments[1]
      first.Type, first.TypeSize, first.Size = "custom", 2 ^ 32, 2 ^ 32
    end },
    { "argument", "TargetName names several", function(kernel) kernel.Arguments[2].Name = "y" end },
    { "argument", "TuningParameters[1]: 'a [31m' cannot name a parameter", function(_, problem)
      problem.ConfigurationSpace.TuningParameters[2].Name = "a\27[31m"
    end },
    { "argument", "Arguments must be of type array, not string",
      function(kernel) kernel.Arguments = "x" end },
    { "argument", "Size must be from 1", function(kernel) kernel.Arguments[1].Size = 0 end },
    { "argument", "at most 2^24", function(kernel) kernel.Arguments[2].Size = 2 ^ 25 end },
    { "argument", "bytes, not 128", function(kernel)
      kernel.Arguments[2].FillType, kernel.Arguments[2].DataSource = "BinaryRaw", "scale.cl"
    end },
    { "argument", "TargetName names no Vector",
      function(kernel) kernel.ReferenceArguments[1].TargetName = "a" end },
    { "argument", "holds 0.25, which is not of type int",
      function(_, problem) problem.ConfigurationSpace.TuningParameters[2].Type = "int" end },
    { "argument", "Name repeats 'WG'",
      function(_, problem) problem.ConfigurationSpace.TuningParameters[2].Name = "WG" end },
    { "argument", "Conditions[0].Expression, \"exec('1')\": there is no function",
      function(_, problem) problem.ConfigurationSpace.Conditions[1].Expression = "exec('1')" end },
  } do
    it("is refused: " .. case[2], function()
      expect.error(case[1], function() read(case[3]) end, case[2])
    end)
  end
end)
