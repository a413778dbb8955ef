-- The conformance checks compare each kernel with the host on ordinary arrays, and spec/release
-- holds the host to release 0.1.0.
local cl = require "switchcl"
local devices = require "spec.support.devices"
local expect = require "spec.support.expect"
local keep = require("spec.support.portable").keep
local profiles = require "spec.support.profiles"
local shell = require "spec.support.shell"

local function tally(list)
  local counts = {}
  for _, value in ipairs(list) do counts[value] = (counts[value] or 0) + 1 end
  return counts
end

local function same_both_ways(device, make)
  local limit = device:set_host_fill_limit(2 ^ 40)
  local wanted = make():to_bytes()
  device:set_host_fill_limit(0)
  local ok, got = pcall(make)
  device:set_host_fill_limit(limit)
  assert(ok, got)
  assert(wanted == got:to_bytes(), "the kernel's bits differ from the host's")
end

describe("ranges and random numbers", function()
  local dev = devices.shared("oclgrind", true)

  it("take a kernel only if they are large, and it can match the host", function()
    local function launched(profile, make)
      local folder = shell.folder()
      local log = shell.write(folder .. "/launches", "")
      local device = keep(profiles.open(profile, { launches = log, dry = true }))
      make(device, 2 ^ 18)
      device:finish()
      return profiles.kernels(log)
    end
    assert.equal("", launched("ampere", function(device, count)
      return device:random(count), device:range(1, count), device:eye(100),
        device:normal(count + 1, "f64")
    end))
    local function large(device, count)
      return device:random(count + 1), device:normal(count + 1)
    end
    assert.equal("uniform normal", launched("ampere", large))
    assert.equal("uniform", launched("mali", large))
    assert.equal("", launched("embedded", large))
  end)

  -- Real devices round the other way about once in 10^9 numbers, so this one is made less accurate.
  -- Each seed has a number that it would get wrong.
  it("have the host's bits where the device's last bits would round the other way", function()
    local device = keep(assert(cl.open { runtime = "oclgrind",
      env = { OCLGRIND_BUILD_OPTIONS = "-Dsqrt(x)=(sqrt(x)*(1+0x1p-49))" } }))
    for _, seed in ipairs { 1325877, 2754919 } do
      same_both_ways(device, function() return device:normal(32, "f32", seed) end)
    end
  end)

  it("have the host's bits at the limits of their types", function()
    local WIDEST = { unsigned = -1 }
    for _, make in ipairs {
      function() return dev:integers(50, 0, WIDEST, "u64", 1) end,
      function() return dev:integers(50, 1, WIDEST, "u64", 1) end,
      function() return dev:range(-2 ^ 61, 2 ^ 61, 2 ^ 56 + 2 ^ 32) end,
      function() return dev:range(-1e-38, 1e-38, 3e-40) end,
    } do
      same_both_ways(dev, make)
    end
  end)

  it("give each integer between the bounds equally often", function()
    local counts = tally(dev:integers(7000, -3, 3, "i8", 1):to_table())
    for value = -3, 3 do assert.near(1000, counts[value], 120) end -- four standard deviations
    assert.same({}, { counts[-4], counts[4] })
    assert.same({ 5, 5 }, dev:integers(2, 5, 5):to_table())
    assert.same(dev:integers(9, 1, 99, "i64", 7):to_table(),
      dev:integers(9, 1, 99, "u8", 7):to_table())
    expect.error("argument", function() dev:integers(1, 0, 256, "u8") end, "256", "u8")
  end)

  it("give each permutation equally often", function()
    local orders = {}
    for seed = 1, 300 do orders[seed] = table.concat(dev:permutation(3, "u8", seed):to_table()) end
    local counts = tally(orders)
    for order in ("123 132 213 231 312 321"):gmatch "%d+" do assert.near(50, counts[order], 26) end
    assert.same({}, dev:permutation(0):to_table())
    expect.error("argument", function() dev:permutation(256, "u8") end, "256", "u8")
    same_both_ways(dev, function() return dev:permutation(20, "i64", 1) end)
  end)

  it("give permutations that start at any number, from C", function()
    assert.same({ "same, mean -296\nsame, mean 4\nsame, mean 304\n", 0 },
      { shell.host "permutations" })
  end)

  it("space numbers evenly, as NumPy's linspace does", function()
    assert.same({ 0, 0.25, 0.5, 0.75, 1 }, dev:linspace(0, 1, 5):to_table())
    assert.same({ 2 }, dev:linspace(2, 3, 1):to_table())
    assert.same({}, dev:linspace(2, 3, 0):to_table())
    assert.same({ -1, -1, 0, 1 }, dev:linspace(-1, 1, 4, "i8"):to_table())
    assert.equal(1, dev:linspace(0, 1, 50, "f64")[50]) -- where 49 steps fall short
    assert.equal(0, dev:linspace(255, 0, 32, "u8")[32])
    expect.error("argument", function() dev:linspace(-1, 1, 3, "u8") end, "-1", "u8")
  end)

  it("give the same identity, whether it is small or large", function()
    local large = dev:eye { 2, 100, 90 }
    for _, shape in ipairs { { 2, 3, 5 }, { 2, 5, 3 } } do
      assert.same(large:slice({}, { 1, shape[2] }, { 1, shape[3] }):to_table(),
        dev:eye(shape):to_table())
    end
  end)

  it("are made on the default device", function()
    cl.use(dev)
    assert.same({ "i64", "f32" }, { cl.integers(1, 1, 6).dtype, cl.linspace(0, 1, 2).dtype })
  end)
end)
