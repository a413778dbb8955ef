-- Each file in samples/ is in the first version of its format, and must never be changed:
-- later versions have to read it. The cache's entry is read in spec/fuzz/parsers_spec.lua.
local cl = require "switchcl"
local core = require "switchcl.core"
local devices = require "spec.support.devices"
local expect = require "spec.support.expect"
local records = require "switchcl.tune.records"
local shell = require "spec.support.shell"

local function sample(name) return shell.read("spec/store/samples/" .. name) end

local function replace(text, old, new)
  local first, last = assert(text:find(old, 1, true))
  return text:sub(1, first - 1) .. new .. text:sub(last + 1)
end

-- The ways that a file may come back from an editor, each at a path with a space and an accent.
local function each_form(name, text, check)
  for _, form in ipairs { text, "\u{feff}" .. text:gsub("\n", "\r\n"),
    "\n" .. text:gsub("\n", " \n\n"), (text:gsub("\n$", "")) } do
    check(shell.write(shell.folder() .. "/mes données/" .. name, form), form)
  end
end

local function decimal_comma()
  local folder = shell.folder()
  assert.same({ "", 0 },
    { shell.run(("localedef -i de_DE -f UTF-8 %s/de_DE.UTF-8"):format(shell.quote(folder))) })
  return { LOCPATH = folder, LC_ALL = "de_DE.UTF-8" }
end

describe("the first version of", function()
  local device
  lazy_setup(function() device = devices.shared("oclgrind", true) end)

  it("a .npy file is read, and is what is still written", function()
    local array, path = device:load "spec/store/samples/npy/f32.npy", shell.folder() .. "/a.npy"
    assert.same({ { 1, 2, 3 }, { 4, 5, -6.5 } }, array:to_table())
    array:save(path)
    assert.equal(sample "npy/f32.npy", shell.read(path))
  end)

  it("a probe's verdict is read", function()
    device:set_verdict("sample", true)
    local stored = shell.run("ls " .. shell.quote(cl.store().data) .. "/probes/*-sample.txt")
    each_form("verdict", sample "probe/failed.txt", function(_, form)
      shell.write(stored:match "[^\n]+", form)
      local fresh <close> = assert(cl.open "oclgrind")
      assert.is_false(fresh:verdict "sample")
    end)
  end)

  it("a record is read, and its kernel still exists", function()
    each_form("record.txt", sample "records/native.txt", function(path)
      local record = core.read_records(path)[1]
      assert.same({ nil, "0.0125", "tiny-tiny-tiny" },
        { record.problem, record.seconds, record.shape })
      local stored, a = records.save(device, record), device:empty { 32, 32 }
      local choice = cl.explain_gemm(a, a)
      core.forget_record(stored)
      assert.same({ stored, "gpu BM=16 BN=32 BK=4 TM=4 TN=4 SPLIT=0" },
        { choice.record, choice.kernel })
    end)
  end)

  describe("a journal", function()
    local TUNE = [[
      local cl, path = require "switchcl", ...
      local device <close> = assert(cl.open "oclgrind")
      return cl.tune { device = device, kernel = "halve", params = { BY = { 2, 4, "two" } },
        source = "kernel void halve(global float *x) { x[get_global_id(0)] /= BY; }",
        launch = { global = { 2 } }, args = { device:array { 2, 6 } }, expect = { { 1, 3 } },
        journal = path, progress = false }]]

    local function journal()
      return replace(sample "journal/halve.jsonl",
        "Oclgrind, OpenCL 1.2 (Oclgrind 21.10), Oclgrind 21.10",
        ("%s, %s, %s"):format(device.platform, device.version, device.driver))
    end

    it("is resumed", function()
      each_form("halve.jsonl", journal(), function(path)
        local result = load(TUNE)(path)
        assert.same({ 3, 0.000161792, "wrong", "build" },
          { result.resumed, result.best.time, result.trials[2].status, result.trials[3].status })
      end)
    end)

    it("is resumed, added to and reported alike under a decimal comma", function()
      local whole = shell.write(shell.folder() .. "/whole", journal())
      local begun = shell.write(shell.folder() .. "/begun", journal():match "^.-\n")
      local script = ([[assert(os.setlocale "" and ("%%.1f"):format(1) == "1,0")
        local tune = load %q
        tune %q
        io.write(tune %q:report "csv")]]):format(TUNE, begun, whole)
      assert.equal(load(TUNE)(whole):report "csv", (shell.lua(script, decimal_comma())))
      assert.equal(3, load(TUNE)(begun).resumed)
    end)
  end)

  it("a crash report can be repeated", function()
    local folder = shell.folder() .. "/un échec.crash"
    local script = replace(sample "crash/repeat.sh", "/usr/local", shell.build)
    shell.write(folder .. "/repeat.sh", replace(script, "/usr/lib/libOpenCL.so", device.path))
    shell.write(folder .. "/source-1.cl", sample "crash/source-1.cl")
    local output, status = shell.run("sh " .. shell.quote(folder .. "/repeat.sh"))
    assert.equal(0, status, output)
    expect.text(output, "x[0] is 0, y is 258, at 3 of 2")
  end)
end)

describe("a stored file past its limit", function()
  local function sparse(mebibytes)
    local path = shell.folder() .. "/large"
    shell.run(("truncate -s %d %s"):format((mebibytes << 20) + 1, shell.quote(path)))
    return path
  end

  it("is refused unread", function()
    local device = devices.shared("oclgrind", true)
    expect.error("argument", function() core.read_records(sparse(4)) end, "4 MiB")
    expect.error("argument", function()
      require "switchcl.tune.gemm.import"(device, { sparse(16) })
    end, "16 MiB")
    expect.error("argument", function()
      cl.tune { device = device, source = "", kernel = "k", params = { A = { 1 } }, launch = {},
        args = {}, journal = sparse(256) }
    end, "256 MiB")
  end)
end)
