local Session = require "switchcl.tune.gemm.session"
local Worker = require "switchcl.tune.worker"
local accuracy = require "switchcl.accuracy"
local cl = require "switchcl"
local cli_output = require "switchcl.cli.output"
local core = require "switchcl.core"
local expect = require "spec.support.expect"
local json = require "dkjson"
local keep = require("spec.support.portable").keep
local plans = require "switchcl.tune.gemm.plans"
local records = require "switchcl.tune.records"
local shell = require "spec.support.shell"

local SLOW = "cpu WIDTH=1 MR=1 NV=1 KC=16 NC=128 PACK_A=1 PACK_B=1 SPLIT=0"

local function forget_all()
  for _, record in ipairs(core.read_records()) do core.forget_record(record.path) end
end

-- Races really run, but their times are made up, so that a busy machine changes no winner: SLOW
-- loses to all, and CLBlast's own parameters to any others.
local function fix_races()
  local race = Worker.race
  stub(Worker, "race", function(worker, configurations)
    local samples, number, outcome = race(worker, configurations, 1)
    for i in ipairs(samples or {}) do
      local kernel = configurations[i].kernel
      samples[i] = { kernel == SLOW and 3 or kernel:find "^clblast.*MWG" and 1 or 2 }
    end
    return samples, number, outcome
  end)
end

-- Runs `switchcl` in this process, where the races are fixed. Returns the JSON that it printed.
local function switchcl(...)
  local printed
  stub(cli_output, "line", function(text) printed = text end)
  local status = require "switchcl.cli" { ... }
  cli_output.line:revert()
  assert.equal(0, status)
  return json.decode(printed)
end

describe("tuning GEMM on PoCL", function()
  local device
  lazy_teardown(function() Worker.race:revert() end)
  lazy_setup(function()
    fix_races()
    device = assert(cl.open "pocl")
    -- Each probe is a build; budget_spec.lua sees that tuning runs those that are missing.
    for _, probe in ipairs { "vector-arrays", "odd-unroll", "f64" } do
      device:set_verdict(probe, true)
    end
  end)
  before_each(forget_all)
  lazy_teardown(forget_all)

  local function start_slow()
    return records.save(device,
      { type = "f64", shape = "medium-medium-medium", backend = "native", kernel = SLOW })
  end

  local function tune_native()
    return cl.tune_gemm { device = device, dtype = "f64", shape = { 300, 300, 300 },
      backend = "native", budget = { trials = 1 }, timeout = 200, progress = false }[1]
  end

  it("replaces a slow native kernel for every later product, but not a kernel with itself",
    function()
    local path = start_slow()
    local tuning = tune_native()
    assert.equal(path, tuning.record, tuning.reason)
    assert.is_true(tuning.is_default and tuning.time < tuning.previous_time)
    local output = shell.run "switchcl tune explain --runtime pocl --dtype f64 --shape 257 --json"
    assert.same({ tuning.kernel, path }, { json.decode(output).kernel, json.decode(output).record })
    assert.not_equal(SLOW, tuning.kernel)
    local stored, again = shell.read(path), tune_native()
    assert.is_nil(again.record)
    expect.text(again.reason, "beyond noise")
    assert.equal(stored, shell.read(path))
  end)

  it("stores no winner that fails its check at other sizes", function()
    local path = start_slow()
    stub(Session, "find_fault", "at 131x197x263: wrong")
    finally(function() Session.find_fault:revert() end)
    expect.text(tune_native().reason, "failed at 131x197x263")
    expect.text(shell.read(path), SLOW)
  end)

  it("checks a winner that suits only a few rows", function()
    local session = keep(Session.new { device = device, timeout = 30, jobs = 1 })
    stub(Worker, "try", { status = "wrong", reason = "on purpose" })
    finally(function() Worker.try:revert() end)
    assert.equal("at 3x197x263: on purpose",
      session:find_fault({ m = 3, n = 64, k = 64, dtype = "f32", out = "f32" }, { "vector" }))
  end)

  it("finishes for CLBlast in f64, and makes it the default where it is faster", function()
    start_slow()
    stub(Session, "find_fault") -- many builds; records_spec.lua has it check CLBlast's plans
    finally(function() Session.find_fault:revert() end)
    local prefix = shell.folder() .. "/run"
    local tuning = switchcl("tune", "--runtime=pocl", "--dtype=f64", "--shape=300", "--json",
      "--backend=clblast", "--trials=1", "--timeout=200", "--report", prefix)[1]
    assert.truthy(tuning.record, tuning.reason)
    assert.stub(Session.find_fault).called(1)
    expect.text(shell.read(prefix .. "-Xgemm-f64-300x300x300.html"), "Times by MWG")
    local other = keep(assert(cl.open "pocl"))
    local a, b = other:random({ 259, 301 }, "f64", 1), other:random({ 301, 277 }, "f64", 2)
    assert.equal(tuning.kernel, cl.explain_gemm(a, b).kernel)
    assert.is_true(accuracy.worst_error(a, b, a * b) <= 1)
  end)

  it("refuses what cannot be tuned", function()
    for reason, options in pairs {
      ["shape must be"] = { shape = { 4, 4 } },
      ["k must be a whole number"] = { shape = { 4, 4, 0 } },
      ["backend must be"] = { backend = "fast" },
      ["only floating types"] = { dtype = "i32" },
    } do
      options.device = device
      expect.error("argument", function() cl.tune_gemm(options) end, reason)
    end
    expect.error("unsupported", function()
      cl.tune_gemm { device = cl.open "rusticl", dtype = "f64" }
    end, "double precision")
  end)
end)

-- No runtime here compiles CLBlast's f16 kernels, so other operations stand in for them.
describe("tuning f16 on a device with cl_khr_fp16", function()
  local device
  lazy_setup(function() device = require("spec.support.profiles").open "uhd" end)
  lazy_teardown(function() device:close() end)
  after_each(forget_all)

  it("passes sums that are kept in f16, but not if they lack a term", function()
    local gemm, product = core.gemm, { m = 4, n = 4, k = 263, dtype = "f16", out = "f16" }
    local prepare = require "switchcl.tune.gemm.subject"(product).load(device)
    finally(function() core.gemm = gemm end)
    local candidate, add = prepare { kernel = "clblast" }, cl.elementwise "c = c + x * y"
    local function add_terms(first, last)
      function core.gemm(a, b, options)
        if first == 1 then options.c:assign(0) end
        for p = first, last do add { c = options.c, x = a:slice({}, { p, p }), y = b[p] } end
      end
      candidate.launch()
      return candidate.check()
    end
    expect.text(add_terms(1, product.k - 1), "elements are wrong")
    assert.is_nil(add_terms(product.k, product.k))
  end)

  it("never makes CLBlast the default, however fast it is", function()
    for _, probe in ipairs { "vector-arrays", "odd-unroll" } do device:set_verdict(probe, true) end
    local stubs = { stub(Session, "try", { time = 1 }),
      stub(Session, "duel", { wins = true, time = 1 }),
      stub(require "switchcl.tune.gemm.clblast", "tune", {}) }
    finally(function() for _, one in ipairs(stubs) do one:revert() end end)
    local function becomes_default(dtype)
      return cl.tune_gemm { device = device, dtype = dtype, shape = { 8, 8, 8 },
        backend = "clblast", progress = false }[1].is_default
    end
    assert.same({ true, false }, { becomes_default "f32", becomes_default "f16" })
  end)
end)

describe("CLBlast's parameters", function()
  local XGEMM = plans.parse("GEMMK=0 KREG=1 KWG=16 KWI=2 MDIMA=4 MDIMC=4 MWG=16 NDIMB=4 NDIMC=4 "
    .. "NWG=16 SA=1 SB=1 STRM=0 STRN=0 VWM=2 VWN=2 XGEMM_MIN_INDIRECT_SIZE=0")
  local REGISTERS = "GEMMK=1 KWG=1 KWI=1 SA=0 SB=0 KREG=2 "
  local DIRECT = "KWID=2 MDIMAD=4 MDIMCD=4 NDIMBD=4 NDIMCD=4 PADA=1 PADB=1 VWMD=1 VWND=1 WGD=8 "
  local device, a
  lazy_setup(function()
    device = assert(cl.open "oclgrind")
    a = device:random({ 19, 19 }, "f32", 1)
  end)

  local function with(changes)
    return { kernel = plans.format("clblast", XGEMM, (plans.parse(changes))) }
  end

  it("give right results on each path when they keep the rules", function()
    for _, changes in ipairs { "", REGISTERS, DIRECT .. "XGEMM_MIN_INDIRECT_SIZE=48" } do
      assert.is_true(accuracy.worst_error(a, a:t(), cl.gemm(a, a:t(), with(changes))) <= 1)
    end
  end)

  for changes, reason in pairs {
    ["MWG=20"] = "allows",
    ["MWG=8 VWM=4"] = "MWG must be a multiple",
    ["KWG=8 MDIMC=8 NDIMC=8"] = "KWG must be a whole multiple",
    ["KREG=2"] = "needs KREG=1",
    ["MWG=128 NWG=128 KWG=32 SA=1 TRA_DIM=32 TRA_WPT=16 TRA_PAD=0 TRA_SHUFFLE=0"] = "local memory",
    [REGISTERS .. "NWG=32"] = "MWG=NWG",
    [DIRECT .. "VWMD=4"] = "WGD must be a multiple",
    ["PAD_DIMX=8"] = "all together",
  } do
    it("are refused: " .. reason, function()
      expect.error("argument", function() cl.gemm(a, a, with(changes)) end, reason)
    end)
  end

  it("are refused for a batch that they would sum too far", function()
    local batch = device:empty { 2, 19, 19 }
    local shallow = with "KWG=1 KWI=1 MDIMC=2 NDIMC=2"
    assert.is_table(cl.explain_gemm(a, a, shallow))
    expect.error("argument", function() cl.explain_gemm(batch, a, shallow) end, "multiple of VWM")
  end)

  it("lose their vectors on a driver that failed that probe", function()
    device:set_verdict("vector-arrays", false)
    finally(function() device:set_verdict("vector-arrays", true) end)
    expect.error("argument", function() cl.explain_gemm(a, a, with "") end, "failed the probe")
  end)
end)
