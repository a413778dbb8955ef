local expect = require "spec.support.expect"
local faults = require "spec.support.faults"
local shell = require "spec.support.shell"
local support = require "spec.profile.support"

local where = support.where
local function program(name) return shell.quote(shell.build .. "/spec/" .. name) end

local UNEDITED = program "unedited" .. " 'kernel void first(global int *x) {}'"

-- Returns the slices of the trace, and what was printed.
local function profiled(options, command, env, expected_status)
  local folder = shell.folder()
  local output, status = shell.run(("cd %s && switchcl run %s --profile 'a trace.json' -- %s")
    :format(shell.quote(folder), options, command), env)
  assert.equal(expected_status or 0, status, output)
  assert.equal(1, #faults.files(folder))
  return support.slices(folder .. "/a trace.json"), output
end

local function names_of(slices)
  local names = {}
  for i, slice in ipairs(slices) do names[i] = slice.name end
  return table.concat(names, " ")
end

local function on_queues(slices)
  local commands = {}
  for _, slice in ipairs(slices) do
    commands[#commands + 1] = slice.track:find "^queue" and slice or nil
  end
  return commands
end

describe("switchcl run --profile", function()
  local OWN_LOADER = "env LD_PRELOAD=$(cc -print-file-name=libOpenCL.so.1) "

  for _, case in ipairs {
    { "pocl" }, { "pocl --isolate" }, { "rusticl" }, { "oclgrind-rt" },
    { "oclgrind", OWN_LOADER }, { "oclgrind --isolate", OWN_LOADER },
  } do
    it(("traces a program%s on %s"):format(case[2] and " with its own loader" or "", case[1]),
      function()
        local slices, output = profiled("--runtime " .. case[1], (case[2] or "") .. UNEDITED)
        assert.equal("first: 0\nsecond: 0, 42\n", output)
        local commands = on_queues(slices)
        assert.equal("first download k download", names_of(where(commands, { ph = "X" })))
        assert.equal(4, commands[2].bytes)
        assert.equal(2, #where(slices, { cat = "compile", call = "clBuildProgram" }))
        assert.equal(2, #where(slices, { cat = "wait", call = "clEnqueueReadBuffer" }))
      end)
  end

  for _, options in ipairs { "pocl", "pocl --isolate" } do
    it("keeps a program's events and queues working, on " .. options, function()
      local slices, output = profiled("--runtime " .. options, program "profiled_queues")
      assert.equal("", output)
      local seen = {}
      for _, command in ipairs(on_queues(slices)) do
        local key = ("%s %s %d %s"):format(command.track:match "^queue (%d+)", command.name,
          command.bytes, command.ph)
        seen[key] = (seen[key] or 0) + 1
      end
      assert.same({ ["1 upload 24 X"] = 1, ["1 map 16 X"] = 1, ["1 map 0 X"] = 1,
        ["1 fill 96 X"] = 1, ["2 spin 0 X"] = 8, ["3 fill 8 X"] = 1, ["4 fill 4 i"] = 1 }, seen)
    end)
  end

  it("follows a program that has threads and callbacks, and closes its runtime", function()
    local slices, output = profiled("--runtime oclgrind",
      program "plain_queues" .. " isolated:pocl callbacks waiting_threads")
    assert.equal("", output)
    assert.is_true(#where(slices, { track = "host thread 2" }) > 0)
  end)

  it("outlives a crash of an isolated driver", function()
    local slices, output = profiled("--isolate --runtime " .. shell.quote(faults.UNRELIABLE),
      program "unedited" .. " 'kernel void crash(global int *x) {}'", (faults.home(faults.env())))
    expect.text(output, "kernel 'crash'", "first: -2\nsecond: 0, 42\n")
    assert.equal("k download", names_of(where(on_queues(slices), { ph = "X" })))
  end)

  it("puts all of a program's processes in one trace, wherever they run", function()
    local slices = profiled("--runtime oclgrind", "sh -c " .. shell.quote(
      ("cd /; %s & %s & %s; wait; clinfo -l; exit 3"):format(UNEDITED, UNEDITED, UNEDITED)), nil, 3)
    local processes = {}
    for _, kernel in ipairs(where(slices, { name = "k" })) do processes[kernel.pid] = true end
    assert.equal(3, #where(slices, { name = "k" }))
    for _, slice in ipairs(slices) do assert.is_true(processes[slice.pid]) end
  end)

  it("has the operations and lines of a script, with a profile of its own inside", function()
    local script = shell.write(shell.folder() .. "/script.lua", [[
      local cl = require "switchcl"
      local a = cl.ones(4)
      print(cl.profile(function() a:get(1) end).totals.downloaded)]])
    local slices, output = profiled("--runtime oclgrind", "$SWITCHCL_LUA " .. shell.quote(script))
    assert.equal("4\n", output)
    assert.equal(1, #where(slices, { cat = "fill", ph = "X", operation = "ones", line = 2 }))
    assert.equal(1, #where(slices, { cat = "download", ph = "X", file = script, line = 3 }))
  end)

  for _, isolate in ipairs { true, false } do
    it("times the work of a script that exits without closing, isolate = " .. tostring(isolate),
      function()
        local slices = profiled("--runtime oclgrind", "$SWITCHCL_LUA -e " .. shell.quote(
          ("local a = require 'switchcl'.open { isolate = %s }:ones(4) a:get(1) os.exit(0)")
          :format(isolate)))
        assert.equal("fill download", names_of(where(on_queues(slices), { ph = "X" })))
      end)
  end

  it("does not ask Oclgrind for times while the script exits", function()
    local slices, output = profiled("--runtime oclgrind", "$SWITCHCL_LUA -e " .. shell.quote [[
      local a = require "switchcl".open { isolate = false }:ones(4)
      io.stderr:write "exiting"
      os.exit(0)]], { SWITCHCL_TRACE = "1" })
    assert.equal("", output:match "exiting(.*)")
    assert.equal("fill", names_of(where(on_queues(slices), { ph = "i" })))
  end)

  it("leaves an empty trace for a program that does no work", function()
    assert.same({}, (profiled("--runtime oclgrind", "true")))
  end)

  it("does not start the program if the trace cannot be written", function()
    local output, status = shell.run(
      ("switchcl run --runtime oclgrind --profile %s -- echo started")
      :format(shell.quote(shell.folder() .. "/missing/trace.json")))
    assert.equal(1, status)
    assert.matches("^switchcl: argument: cannot save [^\n]*No such file[^\n]*\n$", output)
  end)

  it("does not overwrite what the program has put in its place", function()
    local path = shell.folder() .. "/trace.json"
    expect.text(shell.run(("switchcl run --runtime oclgrind --profile %s -- sh -c %s"):format(
      shell.quote(path), shell.quote(("echo mine > %s; %s"):format(shell.quote(path), UNEDITED)))),
      "something other than a trace")
    assert.equal("mine\n", shell.read(path))
  end)
end)
