local cl = require "switchcl"
local expect = require "spec.support.expect"
local portable = require "spec.support.portable"
local profiles = require "spec.support.profiles"
local shell = require "spec.support.shell"

local keep = portable.keep

local function kernel_on(device, attribute)
  return assert(device:build(("kernel %s void k(global int *x) { x[get_global_id(0)] = 7; }")
    :format(attribute or ""))):kernel "k"
end

describe("a user's kernel", function()
  it("runs in the group that it requires, though the device reports less", function()
    local device = keep(profiles.open "rdna")
    assert.equal(256, device.max_group_size)
    local x = device:zeros(512, "i32")
    kernel_on(device, "__attribute__((reqd_work_group_size(512, 1, 1)))")({ global = 512 }, x)
    assert.equal(7, x[512])
  end)

  it("is refused at once a group above its own limit", function()
    local device = keep(profiles.open("mali", { kernel_group = 128 }))
    local kernel, x = kernel_on(device), device:zeros(256, "i32")
    expect.error("argument", function() kernel({ global = 256, group = 256 }, x) end,
      "allows 128 for this kernel")
    kernel({ global = 256, group = 128 }, x)
    assert.equal(7, x[256])
  end)

  it("may exceed the limit that NVIDIA reports for every kernel", function()
    local device = keep(profiles.open "turing")
    local kernel, x = kernel_on(device), device:zeros(1024, "i32")
    assert.equal(256, kernel.max_group_size)
    kernel({ global = 1024, group = 1024 }, x)
    assert.equal(7, x[1024])
  end)
end)

describe("our own kernels", function()
  for _, size in ipairs { 1, 3, 12 } do
    it(("run in groups of %d"):format(size), function()
      local device = keep(assert(cl.open { runtime = "oclgrind",
        env = { OCLGRIND_MAX_WGSIZE = tostring(size) } }))
      local a = device:ones { 33, 33 }
      assert.same({ 33, 33 }, { (a * a):get(33, 33), (a:slice(1) * a)[33] })
      assert.same({ 2178, 1089 }, { (a + a:t()):sum(), a:cumsum()[1089] })
    end)
  end

  it("leave room for the local memory that NVIDIA's compiler adds", function()
    local device = keep(profiles.open("ampere", { driver = "holds to 48 KiB" }))
    device:set_verdict("large-local-memory", false, "as a spec says")
    local a = device:empty({ 64, 64 }, "f16")
    local function explain(stages) -- each takes 16 of the 48 KiB
      return cl.explain_gemm(a, a, { kernel = "mma BM=64 BN=64 WM=32 WN=32 STAGES=" .. stages })
    end
    assert.matches("^mma BM=64 BN=64 STAGES=2", explain(2).kernel)
    expect.text(tostring(select(2, pcall(explain, 3))), "do not fit in local memory")
  end)

  it("keep 64 bits of integer sums and places on a device without such integers", function()
    local device = keep(profiles.open "embedded")
    local a = device:array({ 0x7FFFFFFF, 0x7FFFFFFF, -3, 0x7FFFFFFF }, "i32")
    assert.same({ 3 * 0x7FFFFFFF - 3, 3 }, { a:sum(), a:argmin() })
    -- The product wraps around.
    if portable.HAS_INT64 then assert.is_true(a:prod() == portable.int64 "4611685999100035075") end
    assert.same({ 0x7FFFFFFF, 0xFFFFFFFE, 0xFFFFFFFB }, a:slice { 1, 3 }:cumsum():to_table())
    assert.equal(3, a:gt(0x7FFFFFFE):sum())
    for _, action in ipairs {
      function() return a:cast "i64" end,
      function() return a:lt(0x80000000) end,
      function() return device:ones(3, "u64"):sum() end,
      function() return a:sum { dtype = "i64" } end,
    } do
      expect.error("unsupported", action, "cannot compute with i64 or u64")
    end
  end)
end)

describe("a long launch", function()
  local log
  before_each(function() log = shell.folder() .. "/launches" end)

  it("is cut below 2^32 work-items", function()
    local device = keep(profiles.open("rdna",
      { launches = log, dry = true, host = "pocl", type = 8 }))
    local many = device:ones(1, "u8"):view { shape = { 2 ^ 42 }, strides = { 0 } }
    many:max(1)
    device:finish()
    local launches, total = profiles.launches(log), 0
    for _, launch in ipairs(launches) do
      assert.is_true(launch.items < 2 ^ 32)
      total = total + launch.items
    end
    assert.is_true(total >= 2 ^ 34)
  end)

  local function count_for_product(name, overrides)
    overrides.launches, overrides.dry = log, true
    local device = keep(profiles.open(name, overrides))
    local a = device:empty { 4096, 4096 }
    cl.gemm(a, a)
    device:finish()
    return #profiles.launches(log)
  end

  it("is cut by the rate of a GPU that may drive a display", function()
    assert.equal(1, count_for_product("ada", {}))
    assert.is_true(count_for_product("raspberry_pi", { max_allocation = 0x40000000 }) > 100)
    assert.is_true(count_for_product("turing", { compute_units = 1, watchdog = 1 }) > 5)
    assert.equal(1, count_for_product("turing", { compute_units = 1, watchdog = 0 }))
  end)

  -- A tenth of a second is 80 million multiply-adds to this device, and f64 costs it 32 times more.
  it("gives the same result in parts", function()
    local slow = keep(profiles.open("uhd",
      { compute_units = 1, clock_mhz = 100, launches = log }))
    local whole = keep(profiles.open("uhd", { compute_units = 1, clock_mhz = 100000 }))
    for _, case in ipairs {
      { "map", function(make) return make(20000) + 1 end },
      { "reduce", function(make) return make { 40, 400 }:max(2) end },
      { "group_scan", function(make) return make { 8, 2000 }:cummax(2) end },
      { "scan", function(make) return make { 40, 400 }:cummax(1) end },
      { "copy", function(make) return make({ 570, 570 }, "u8"):t():copy() end },
      { "gemm", function(make) return make { 100, 5, 40 } * make { 40, 5 } end },
      { "gemm", function(make) return make(100) * make { 100, 700 } end },
    } do
      local function on(device)
        return case[2](function(shape, dtype) return device:random(shape, dtype or "f64", 1) end)
      end
      assert.is_true(on(whole):to_bytes() == on(slow):to_bytes(), case[1])
      local parts = 0
      for _, launch in ipairs(profiles.launches(log)) do
        if launch.kernel == case[1] then parts = parts + 1 end
      end
      assert.is_true(parts > 1, case[1])
    end
  end)
end)
