-- Each release's stored files are put where it left them, and must be used. They are Oclgrind
-- 21.10's, because a file holds for one version of a driver.
local cl = require "switchcl"
local expect = require "spec.support.expect"
local json = require "dkjson"
local keep = require("spec.support.portable").keep
local releases = require "spec.release.releases"
local shell = require "spec.support.shell"
local stored = require "spec.release.stored"

local function script(text, env)
  local output, status = shell.lua(text, env)
  assert.equal(0, status, output)
  return output
end

-- Gives a file's format another version number, and returns the new contents.
local function renumber(path, number)
  local text, count = shell.read(path):gsub("^(switchcl %a+ )%d+", "%1" .. number)
  if count == 0 then text, count = text:gsub('"version":%d+', '"version":' .. number, 1) end
  assert.equal(1, count)
  shell.write(path, text)
  return text
end

local MULTIPLY = [[
  local device = assert(cl.open "oclgrind")
  local a = device:array({ { 1, 2 }, { 3, 4 } }, %q)
  local choice = cl.explain_gemm(a, a, { backend = %q })
  print(choice.record, choice.kernel, choice.skipped)
  if not choice.kernel:find "^clblast" then
    assert(cl.gemm(a, a, { backend = %q }):get(2, 2) == 22)
  end]]

local function multiply(record, env)
  local dtype, backend = record:match "\ntype: (%S+).*\nbackend: (%S+)"
  return script(MULTIPLY:format(dtype, backend, backend), env)
end

local function repeat_crash(path)
  local pocl = keep(assert(cl.open "pocl"))
  shell.write(path, (shell.read(path):gsub("'(/usr/[^']*)'", {
    ["/usr/local/lib/switchcl/worker"] = shell.quote(shell.build .. "/lib/switchcl/worker"),
    ["/usr/lib/libpocl.so"] = shell.quote(pocl.path) })))
  return shell.run("ulimit -c 0; timeout 300 sh " .. shell.quote(path))
end

local VERDICTS = [[
  local device = assert(cl.open "oclgrind")
  print(device:verdict "kernel", device:verdict "sample")]]

releases.each(function(version, folder)
  describe("stored by " .. version .. ",", function()
    local env, home, driver

    lazy_setup(function() driver = stored.fixed_driver() end)

    before_each(function()
      env = { XDG_CACHE_HOME = shell.folder() }
      env.XDG_DATA_HOME, home = env.XDG_CACHE_HOME, env.XDG_CACHE_HOME .. "/switchcl"
      releases.lines(('cp -R %s/stored "$TO" && chmod -R go= "$TO"'):format(folder), { TO = home })
    end)

    local function file(kind, pattern)
      return releases.lines("ls " .. shell.quote(home .. "/" .. kind) .. pattern)[1]
    end

    local function triple()
      return script(('print(require "spec.release.stored".triple %q)'):format(driver), env)
    end

    for _, path in ipairs(releases.lines(("ls %s/stored/records/*"):format(folder))) do
      local name, record = path:match "/[^/]*$", shell.read(path)
      it("a record chooses the kernel: " .. name:sub(2), function()
        expect.text(multiply(record, env),
          ("%s/records%s\t%s"):format(home, name, record:match "\nkernel: ([^\n]*)"))
      end)
    end

    it("a journal is resumed", function()
      local path = file("journal", "/*")
      local race = json.decode(shell.read(path):match '\n({"finalists[^\n]*)')
      local result = stored.tune(path)
      assert.same({ 3, race.finalists[1].time, "wrong", "build" },
        { result.resumed, result.best.time, result.trials[2].status, result.trials[3].status })
    end)

    it("a probe's verdict is read", function()
      assert.equal("true\tfalse\n", script(VERDICTS, env))
    end)

    it("a cache entry is hit", function()
      env.SWITCHCL_TRACE = 1
      local trace = triple()
      expect.text(trace, "triple(global int *x, int y)\t42\n", "clCreateProgramWithBinary")
      assert.is_nil(trace:match "clCreateProgramWithSource")
    end)

    it("a crash report repeats its crash", function()
      local output, status = repeat_crash(file("crash", "/repeat.sh"))
      expect.text(output, "launching k")
      assert.equal(128 + 11, status, output)
    end)

    it("a .npy file is loaded, and is what is still written", function()
      local device = keep(assert(cl.open "oclgrind"))
      local array = device:load(file("npy", "/*"))
      assert.same({ { 1, 2, 3 }, { 4, 5, -6.5 } }, array:to_table())
      array:save(home .. "/again.npy")
      assert.equal(shell.read(file("npy", "/*")), shell.read(home .. "/again.npy"))
    end)

    if version ~= "0.1.0" then -- which had none of these formats
      it("a program's binary is built", function()
        assert.same({ "triple(global int *x, int y)", 42 },
          { stored.triple("oclgrind", shell.read(file("program_binary", "/*"))) })
      end)

      for _, format in ipairs { "npz", "safetensors" } do
        it(("a .%s file is loaded"):format(format), function()
          local device = keep(assert(cl.open "oclgrind"))
          local arrays = device:load_arrays(file("archives", "/*." .. format))
          assert.same({ { { 1, 2 }, { 3, -4.5 } }, { 7 }, "i64" },
            { arrays.weight:to_table(), arrays.steps:to_table(), arrays.steps.dtype })
        end)
      end
    end

    describe("but with a version that is yet to come,", function()
      it("a record is reported and kept", function()
        local path = file("records", "/*-native.txt")
        local text = renumber(path, 99)
        expect.text(multiply(text, env), path .. ": ", "format is not version")
        expect.text(shell.run("switchcl tune list", env), "format is not version")
        assert.equal(text, shell.read(path))
      end)

      it("a journal is refused and kept", function()
        local path = file("journal", "/*")
        local text = renumber(path, 99)
        expect.error("argument", function() stored.tune(path) end, path, "format version 99")
        assert.equal(text, shell.read(path))
      end)

      it("a verdict is reported and kept", function()
        local path = file("probes", "/*-kernel.txt")
        local text = renumber(path, 99)
        local probe = [[local device = assert(cl.open "oclgrind")
          print(require "switchcl.probes".run(device, { "kernel" })[1].unsaved)]]
        expect.text(script(probe, env), path .. ": its format is not version")
        assert.equal(text, shell.read(path))
        env.SWITCHCL_TRACE = 1
        expect.text(script(VERDICTS, env), path .. " is not used: its format", "nil\tfalse\n")
      end)

      it("a cache entry is reported and made again", function()
        local path = file("programs", "/*")
        local text = renumber(path, 9)
        env.SWITCHCL_TRACE = 1
        expect.text(triple(), path .. " is compiled again: its format", "\t42\n")
        assert.not_equal(text, shell.read(path))
      end)

      it("a crash report stops at a step that is unknown", function()
        local path = file("crash", "/repeat.sh")
        local output, status = repeat_crash(
          shell.write(path, (shell.read(path):gsub("\n  build ", "\n  link "))))
        assert.equal(1, status, output)
        expect.text(output, "'link' is not")
      end)

      it("a .npy file is refused", function()
        local device = keep(assert(cl.open "oclgrind"))
        local path = file("npy", "/*")
        shell.write(path, (shell.read(path):gsub("NUMPY\1", "NUMPY\9")))
        expect.error("unsupported", function() device:load(path) end, "format is 9.0")
      end)
    end)
  end)
end)
