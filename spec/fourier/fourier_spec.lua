local cl = require "switchcl"
local devices = require "spec.support.devices"
local expect = require "spec.support.expect"
local faults = require "spec.support.faults"
local keep = require("spec.support.portable").keep
local oracle = require "spec.ops.oracle"
local profiles = require "spec.support.profiles"
local shell = require "spec.support.shell"

local THOROUGH = os.getenv "SWITCHCL_THOROUGH"

local function oclgrind() return devices.shared("oclgrind", true) end

local function check_fft(device)
  assert.same({ { re = 4, im = 0 }, { re = -2, im = 0 } },
    device:array({ 1, 3 }, "c64"):fft():to_table())
end

-- A device, and a function that gives the names of the kernels launched since it was last called.
local function watched(profile, overrides)
  overrides = overrides or {}
  overrides.launches = shell.folder() .. "/launches"
  local device = keep(profiles.open(profile, overrides))
  return device, function()
    device:finish()
    return profiles.kernels(overrides.launches)
  end
end

describe("the results agree with NumPy's for", function()
  local function agrees(runtime, ...)
    local arguments = { ... }
    it(("%s, on %s"):format(table.concat(arguments, " "), runtime), function()
      local wrong, count = oracle.check(devices.shared(runtime, true), table.unpack(arguments))
      assert.equal("", table.concat(wrong, "\n"))
      assert.is_true(count > 0)
    end)
  end

  agrees("oclgrind", "fourier", "all", 1, THOROUGH and 120 or 8)
  agrees("oclgrind", "convolution", "all", 1, THOROUGH and 120 or 8)
  if THOROUGH then
    agrees("rusticl", "fourier", oracle.WITHOUT_DOUBLE, 2, 12)
    agrees("rusticl", "convolution", oracle.WITHOUT_DOUBLE, 2, 12)
    agrees("pocl", "fourier", "all", 3, 4)
    agrees("pocl", "convolution", "all", 3, 8)
  end
end)

describe("an FFT", function()
  it("of nothing is empty, or zeros if it is padded", function()
    local nothing = oclgrind():zeros({ 2, 0 }, "f64")
    for name, dtype in pairs { fft = "c128", ifft = "c128", rfft = "c128", irfft = "f64" } do
      local result = cl.fft[name](nothing)
      assert.same({ dtype, { 2, 0 } }, { result.dtype, result.shape })
    end
    assert.same({ { 0 }, { 0 } }, cl.fft.irfft(nothing, { n = 1 }):to_table())
  end)

  it("of length 1 is a copy", function()
    local a = oclgrind():array({ 5 }, "c64")
    local b = a:fft()
    b:assign(6)
    assert.same({ { re = 5, im = 0 } }, a:to_table())
  end)

  it("refuses what has no meaning, and more elements than VkFFT can count", function()
    local a = oclgrind():zeros({ 2, 1 }, "c64")
    expect.error("argument", function() a:rfft() end, "real array", "c64")
    expect.error("argument", function() a:irfft() end, "length, n")
    expect.error("argument", function() a:fft { n = 0 } end, "positive")
    expect.error("argument", function() a:fft { n = { 2, 2 } } end, "more than there are axes")
    expect.error("argument", function() a:fft { axes = {} } end, "at least one axis")
    expect.error("argument", function() a:fft { axes = { 1, 1 } } end, "given twice")
    expect.error("argument", function() a:slice(1, 1):fft() end, "at least one axis")
    expect.error("unsupported", function() a:fft { n = 2 ^ 30 } end, "2^30")
  end)

  it("keeps a NaN to its own line", function()
    local lines = oclgrind():array({ { 0 / 0, 1 }, { 1, 3 } }):rfft():to_table()
    assert.is_true(lines[1][1].re ~= lines[1][1].re)
    assert.same({ { re = 4, im = 0 }, { re = -2, im = 0 } }, lines[2])
  end)

  it("of a large square is two kernels on NVIDIA's GPUs, with no copy", function()
    local device, launched = watched("ampere", { dry = true, drop = "clEnqueueCopyBuffer" })
    local a = device:empty({ 4096, 4096 }, "c64")
    a:fft { axes = { 1, 2 } }:close()
    assert.equal(("probe VkFFT_main probe VkFFT_main "):rep(2), launched() .. " ")
    a:fft { axes = { 1, 2 } }:close()
    assert.equal("VkFFT_main VkFFT_main", launched())
  end)

  it("keeps the 64 plans that were used last", function()
    local device, launched = watched "rdna"
    local function is_planned(batch) -- these differ only in how many groups are launched
      device:zeros({ batch + 1, 2, 2 }, "c64"):fft { axes = 2 }
      return launched():find "probe" ~= nil
    end
    for batch = 1, 64 do assert.is_true(is_planned(batch)) end
    assert.same({ false, true, false, true },
      { is_planned(1), is_planned(65), is_planned(1), is_planned(2) })
  end)

  it("is planned again after the driver has crashed", function()
    local device = keep(faults.open())
    check_fft(device)
    local old = device:zeros(2, "c64")
    expect.error("crash", function() faults.run(device, faults.kernel(device, "crash")) end,
      "SIGSEGV")
    expect.error("lost", function() old:fft() end)
    check_fft(device)
  end)

  -- With so little local memory, VkFFT 1.2.26 orders a table for these columns wrongly.
  it("takes another way when a plan gets its test signal wrong", function()
    local device, launched = watched "embedded"
    local spectrum = device:ones({ 37, 2 }, "c64"):fft({ axes = 1 }):to_table()
    assert.equal(4, select(2, launched():gsub("probe", "")))
    for k, row in ipairs(spectrum) do assert.near(k == 1 and 37 or 0, row[2].re, 1e-4) end
  end)

  it("is refused where the device is too small for it, or has no double precision", function()
    local device = keep(profiles.open "raspberry_pi")
    expect.error("unsupported", function() device:zeros(67, "c64"):fft() end, "length 67",
      "work-groups of", "may have 12")
    expect.error("unsupported", function() device:zeros(2, "f64"):rfft() end, "double precision")
  end)

  it("works in this process under a locale with a decimal comma, and leaves it set", function()
    local folder = shell.folder()
    assert.same({ "", 0 },
      { shell.run("localedef -i de_DE -f ISO-8859-1 " .. shell.quote(folder .. "/de")) })
    assert.equal("5\tde\n", (shell.lua([[
      assert(os.setlocale "de")
      local device = assert(cl.open { runtime = "oclgrind", isolate = false })
      local first = device:ones(5, "c64"):fft():get(1)
      print(("%.0f"):format(first.re), os.setlocale())]], { LOCPATH = folder })))
  end)
end)

describe("a convolution", function()
  it("keeps a NaN or an infinity where the direct sum has it, by either method", function()
    local a = oclgrind():array { 1, 0 / 0, 1, 1, 1, math.huge, 1, 1 }
    for _, method in ipairs { "direct", "fft" } do
      local got = cl.convolve(a, oclgrind():array { 1, 2 }, { method = method }):to_table()
      assert.is_true(got[2] ~= got[2] and got[3] ~= got[3])
      got[2], got[3] = 0, 0
      assert.same({ 1, 0, 0, 3, 3, math.huge, math.huge, 3, 2 }, got)
    end
    assert.same({ math.huge, math.huge, 1 },
      cl.convolve(oclgrind():array { 1, 1 }, oclgrind():array { math.huge, 1 }):to_table())
  end)

  it("of integers is exact even where an FFT in doubles would round", function()
    local a = oclgrind():array({ 2 ^ 30 + 1, 2 ^ 30 - 1 }, "i32")
    assert.same({ -2 ^ 31 + 1, -2, -2 ^ 31 + 1 }, a:convolve(a, { method = "fft" }):to_table())
  end)

  it("sums many weights in several launches", function()
    local device = devices.shared("rusticl", true)
    for _, shape in ipairs { { 70000 }, { 3, 30, 50 } } do
      local a = device:ones(shape, "i32")
      assert.equal(a.size, a:convolve(a, { mode = "valid", method = "direct" }):reshape(1):get(1))
    end
  end)

  it("is direct for few weights and by FFT for many, unless the method is given", function()
    local device, launched = watched("rdna", { dry = true })
    local function uses_fft(size, taps, method)
      device:empty(size):convolve(device:empty(taps), { mode = "same", method = method })
      return launched():find "VkFFT" ~= nil
    end
    assert.same({ false, true, false, true }, { uses_fft(2 ^ 17, 9), uses_fft(4096, 4096),
      uses_fft(4096, 4096, "direct"), uses_fft(4, 2, "fft") })
  end)

  it("refuses shapes that do not go together", function()
    local function refuses(a, weights, mode, words)
      expect.error("argument", function()
        cl.convolve(oclgrind():zeros(a), oclgrind():zeros(weights), { mode = mode })
      end, words)
    end
    refuses({ 3, 3 }, { 3 }, "full", "3x3 and 3")
    refuses({ 1, 1, 1, 1 }, { 1, 1, 1, 1 }, "full", "from 1 to 3")
    refuses({ 3 }, { 0 }, "same", "empty")
    refuses({ 3 }, { 3 }, "half", "one of: full, same, valid")
    refuses({ 3, 2 }, { 2, 3 }, "valid", "fit inside")
  end)
end)
