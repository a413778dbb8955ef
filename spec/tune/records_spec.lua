local cl = require "switchcl"
local core = require "switchcl.core"
local expect = require "spec.support.expect"
local json = require "dkjson"
local records = require "switchcl.tune.records"
local shell = require "spec.support.shell"

local PLAN = "gpu BM=16 BN=32 BK=4 TM=4 TN=4 SPLIT=0"
local PAD = "PAD_DIMX=8 PAD_DIMY=16 PAD_WPTX=2 PAD_WPTY=1"
local EXPLAIN = "switchcl tune explain --runtime oclgrind --shape 40x50x60"

local device

local function save(changes)
  local record = { type = "f32", shape = "small-small-small", backend = "native", kernel = PLAN,
    size = "40x50x60" }
  for name, value in pairs(changes or {}) do record[name] = value end
  return records.save(device, record, record.time or 0.002), record
end

local function explain(backend, m, dtype)
  return cl.explain_gemm(device:empty({ m or 40, 60 }, dtype or "f32"),
    device:empty({ 60, 50 }, dtype or "f32"), { backend = backend })
end

local function forget_all() shell.run("rm -rf " .. shell.quote(cl.store().data .. "/records")) end

describe("tuning records", function()
  before_each(function()
    forget_all()
    device = assert(cl.open "oclgrind")
  end)
  lazy_teardown(forget_all)

  it("choose the kernel for their type and shape class alone, here and in a new process", function()
    assert.is_nil(explain().record)
    local path = save()
    for _, backend in ipairs { "auto", "native" } do
      assert.same({ PLAN, path }, { explain(backend).kernel, explain(backend).record })
    end
    assert.is_nil(explain("clblast").record or explain("auto", 300).record)
    assert.is_nil(explain("auto", 40, "f16").record)
    expect.text(shell.run(EXPLAIN), PLAN, path)
  end)

  it("send a product to CLBlast by default only if one for `auto` says so", function()
    for _, dtype in ipairs { "c64", "f32" } do
      save { type = dtype, backend = "clblast", kernel = "clblast " .. PAD }
      assert.equal("clblast " .. PAD, explain("clblast", 40, dtype).kernel)
      assert.not_matches("clblast", explain("auto", 40, dtype).kernel)
      save { type = dtype, backend = "auto", kernel = "clblast " .. PAD }
      assert.equal("clblast " .. PAD, explain("auto", 40, dtype).kernel)
      assert.not_matches("clblast", explain("native", 40, dtype).kernel)
    end
  end)

  it("reach a process that is already running", function()
    local path = save()
    assert.equal(path, explain().record)
    assert.equal(0, select(2, shell.run "switchcl tune forget --all && sleep 1.1"))
    assert.is_nil(explain().record)
  end)

  it("are read however an editor saved them", function()
    local path = save()
    shell.write(path, "\239\187\191\r\n" .. shell.read(path):gsub("\n", " \r\n\r\n"))
    assert.equal(PLAN, explain().kernel)
  end)

  for reason, spoil in pairs {
    checksum = function(text) return text:gsub("BM=16", "BM=32") end,
    ["damaged: it"] = function(text) return text:sub(1, -30) end,
    ["does not start with"] = function() return "" end,
    ["its format is not version 1"] = function(text) return text:gsub("record 1", "record 2") end,
  } do
    it("are reported, skipped and never deleted: " .. reason, function()
      local path = save()
      local spoilt = spoil(shell.read(path))
      shell.write(path, spoilt)
      assert.is_nil(explain().record)
      expect.text(explain().skipped, path, reason)
      expect.text(shell.run "switchcl tune list", "is skipped", reason)
      save()
      assert.equal(path, explain().record)
      assert.equal(spoilt, shell.read(explain().skipped:match "^(.-): "))
    end)
  end

  it("are outdated by another driver, or by a kernel that is gone", function()
    local path, record = save()
    core.forget_record(path)
    record.driver = "0.1"
    core.save_record(record)
    save { kernel = "gpu GONE=1" }
    assert.is_nil(explain().record)
    expect.text(explain().skipped, "outdated: it is for driver 0.1", "GONE=1")
    expect.text(shell.run "switchcl tune list", "for driver 0.1", "no parameter GONE")
  end)

  it("refuse a key that is not a plain word, and a path outside their folder", function()
    expect.error("argument", function() save { shape = "../x" } end)
    expect.error("argument", function() save { kernel = "gpu\ncheck: 0" } end, "one line")
    local other = shell.write(shell.folder() .. "/other.txt", "mine")
    expect.error("argument", function() core.forget_record(other) end)
    assert.equal("mine", shell.read(other))
  end)

  it("are exported, forgotten and merged", function()
    local path, file = save(), shell.folder() .. "/all.txt"
    save { type = "f16" }
    shell.run("switchcl tune export > " .. shell.quote(file))
    local before = json.decode((shell.run "switchcl tune list --json"))
    assert.equal(2, #before)
    expect.text(shell.run "switchcl tune forget nothing", "no record is called 'nothing'")
    expect.text(shell.run "switchcl tune forget", "--all")
    expect.text(shell.run "switchcl tune export --json", "use list --json")
    shell.run("switchcl tune forget " .. path:match "([^/]*)%.txt$")
    assert.equal(1, #core.read_records())
    expect.text(shell.run("switchcl tune merge " .. shell.quote(file)), "stored: 1", "were: 1")
    assert.same(before, (json.decode((shell.run "switchcl tune list --json"))))
  end)

  it("are not exported to a full disk in silence", function()
    save()
    local output, status = shell.run "switchcl tune export > /dev/full"
    assert.equal(1, status)
    expect.text(output, "No space left")
  end)

  it("give way in a merge only to a faster one, and not to a damaged one", function()
    local _, record = save()
    local function merge(seconds, spoil)
      record.seconds, record.kernel = seconds, "gpu BM=32"
      local text = core.format_record(record):gsub("BM=32", spoil or "%0")
      local path = shell.write(shell.folder() .. "/r", text)
      return select(2, shell.run("switchcl tune merge " .. shell.quote(path))),
        core.read_records()[1].kernel
    end
    assert.same({ 0, PLAN }, { merge "0.003" })
    assert.same({ 1, PLAN }, { merge("0.001", "BM=64") })
    assert.same({ 0, "gpu BM=32" }, { merge "0.001" })
  end)

  it("never give way in a merge to a time that cannot be true, and replace one", function()
    local _, record = save()
    local function merge(seconds)
      record.seconds, record.kernel = seconds, "gpu BM=32"
      local tally = records.merge(shell.write(shell.folder() .. "/r", core.format_record(record)))
      return core.read_records()[1].kernel, tally.problems[1]
    end
    for _, seconds in ipairs { "0", "-1", "1e-300", "-inf", "nan", "soon" } do
      local kernel, problem = merge(seconds)
      assert.equal(PLAN, kernel)
      expect.text(problem, "cannot be true")
    end
    save { size = "9000x9000x9000", time = 1e-6 }
    record.size = "9000x9000x9000"
    assert.same({ "gpu BM=32" }, { merge "0.5" })
  end)

  describe("from CLBlast's tuners", function()
    local XGEMM = "GEMMK=0 KREG=1 KWG=32 KWI=2 MDIMA=8 MDIMC=8 MWG=%d NDIMB=8 NDIMC=8 NWG=16 "
      .. "PRECISION=32 SA=0 SB=0 STRM=0 STRN=0 VWM=1 VWN=1"

    local function file(family, parameters, time, name)
      return shell.quote(shell.write(shell.folder() .. "/clblast.json", json.encode {
        kernel_family = family, precision = "32", best_time = time, best_parameters = parameters,
        arg_m = "1024", arg_n = "1024", device = name or device.name, results = {},
      }))
    end

    -- An import is checked by products that are too large for a simulator.
    before_each(function() device = assert(cl.open "rusticl") end)

    local function import(...)
      return shell.run("switchcl tune import --runtime rusticl " .. table.concat({ ... }, " "))
    end

    it("take each family's best, for products of any shape", function()
      local output, status = import(file("xgemm_11", XGEMM:format(64), "-1"),
        file("xgemm_1", XGEMM:format(16), "9.5"), file("xgemm_12", XGEMM:format(64), "0.00"),
        file("xgemm_2", XGEMM:format(32), "8.25"), file("pad", PAD, "1"),
          file("xaxpy", "VW=1", "1"),
        file("gemm_routine", "XGEMM_MIN_INDIRECT_SIZE=1088", "0"))
      assert.equal(0, status, output)
      expect.text(output, "was ignored")
      expect.text(explain("clblast", 3000).kernel, "MWG=32", PAD, "INDIRECT_SIZE=1024")
    end)

    it("are refused if they break a rule, are for another device, or are something else", function()
      expect.text(import(file("xgemm_1", XGEMM:format(20), "1")), "argument: ", "MWG=20")
      expect.text(import(file("pad", PAD, "1", "Other")), "argument: ", "for the device 'Other'")
      for text, reason in pairs { ["{}"] = "not from one of", ["{"] = "not a JSON object",
        [("["):rep(100000)] = "nests" } do
        expect.text(import(shell.quote(shell.write(shell.folder() .. "/x.json", text))), reason)
      end
      expect.text(import "spec", "Is a directory")
      assert.same({}, core.read_records())
    end)
  end)
end)
