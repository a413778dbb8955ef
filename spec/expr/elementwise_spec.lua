local cl = require "switchcl"
local devices = require "spec.support.devices"
local expect = require "spec.support.expect"
local portable = require "spec.support.portable"
local shell = require "spec.support.shell"

local dev, x
before_each(function()
  dev = devices.shared("oclgrind", true)
  x = dev:array { 1, 2, 3 }
end)

local function holds(wanted, array) assert.same(wanted, array:to_table()) end
local function refused(text, action, ...)
  local arguments = { ... }
  expect.error("argument", function() action(table.unpack(arguments)) end, text)
end

describe("an operator", function()
  it("takes a number on either side", function()
    holds({ 0, -1, -2 }, 1 - x)
    holds({ 6, 3, 2 }, 6 / x)
    holds({ 2, 4, 6 }, 2 * x)
    holds({ -2, -4, -8 }, -2 ^ x)
    local n = x:cast "i32"
    holds({ 2, 5, 7 }, n:shl(1):bor(n:idiv(2):band(1)))
    holds({ -2, -2, -1 }, n:shr(1):bnot():bxor(n % 2))
    if not portable.HAS_INTEGERS then return end
    holds({ 2, 5, 7 }, load "local n = ... return n << 1 | n // 2 & 1"(n))
    holds({ -2, -2, -1 }, load "local n = ... return ~(n >> 1) ~ n % 2"(n))
  end)

  it("chooses between an i8 and a constant on rusticl", function()
    local small = devices.shared("rusticl", true):array({ -5, 7 }, "i8")
    holds({ 0, 7 }, cl.elementwise "where(x < 0, 0, x)" { x = small })
  end)

  it("multiplies matrices, unless one has no dimensions", function()
    holds(14, x * x)
    holds({ 6, 12, 18 }, x:sum(1) * x)
    holds({ 1, 4, 9 }, x:mul(x))
    local wide = dev:ones { 2, 3 }
    expect.error("argument", function() return wide * wide end, "columns", "use a:mul(b)")
  end)

  it("follows the rule for numbers", function()
    local small, z = dev:ones(1, "i8"), { re = 0, im = 1 }
    local mask = small:eq(1)
    assert.same({ "i8", "f32", "f32", "c64", "f16", "c128", "i64", "bool", "f32" }, {
      (small + 1).dtype, (small + 0.5).dtype, (small / 1).dtype, (small * z).dtype,
      (small:cast "f16" * 0.1).dtype, (small:cast "f64" * z).dtype, (mask + 1).dtype,
      mask:band(true).dtype, cl.where(mask, 1, 0.5).dtype })
    holds({ true }, small:lt(1000))
    holds({ true }, dev:array({ 2147483647 }, "i32"):lt(2 ^ 31))
    holds({ true }, dev:zeros(1, "u64"):gt(-1))
    holds({ true }, dev:array({ 0.1 }, "f16"):eq(0.1))
    assert.same({ false, true, false }, { small:lt(1.0)[1], small:lt(1.5)[1], small:lt(0 / 0)[1] })
    holds({ 1 / 3 }, small:div(3, { out = dev:empty(1, "f64") }))
    refused("1000 is out of range for i8", cl.add, small, 1000)
    refused("no type holds both u64 and i8", cl.add, small, dev:ones(1, "u64"))
  end)

  it("names what is wrong", function()
    refused("the shapes 3 and 2x2 do not broadcast", cl.add, x, dev:eye(2))
    refused("must be an array or a number, got string", cl.add, x, "1")
    refused("must be an array or a number, got no value", cl.add, x)
    refused("at least one operand must be an array", cl.add, 1, 2)
    refused("use a:lt(b)", function() return x < (portable.VERSION == "5.1" and x or 1) end)
    refused("band does not take real numbers", cl.band, x, 1)
    refused("lt does not take complex numbers", cl.lt, x, { re = 1, im = 1 })
    refused("has the shape 1, but its value has 3", cl.add, x, 1, { out = dev:zeros(1) })
    refused("overlap itself", cl.neg, x, { out = x:view { shape = 3, strides = 0 } })
    refused("unknown key 'into'", cl.neg, x, { into = x })
    refused("copy it across", cl.add, x, devices.shared("rusticl", true):ones(3))
    local double = devices.shared("rusticl", true):ones(1, "f64")
    expect.error("unsupported", function() return double + 1 end, "cannot compute with f64")
  end)
end)

devices.each(function(label, device)
  it("overlapping operands are read before they are written, " .. label, function()
    local count = 20000 -- several groups
    local line = device():range(1, count)
    line:slice { 2 }:add(line:slice { 1, -2 }, { out = line:slice { 2 } })
    assert.equal(device():range(1, 2 * count - 1, 2):to_bytes(), line:to_bytes())
    line:add(line:slice { nil, nil, -1 }, { out = line })
    assert.equal(device():full(count, 2 * count):to_bytes(), line:to_bytes())
  end)
end, { "pocl", "rusticl" })

it("complex functions reach NumPy's limits at infinity", function()
  local INF, RIGHT = math.huge, math.pi / 2
  local limits = cl.elementwise "p = asin(a)  q = acos(b)  r = atan(a)  s = tanh(b)  t = c ^ 2"
  local function of(re, im) return dev:array({ { re = re, im = im } }, "c64") end
  local got = { limits { a = of(INF, 0), b = of(INF, INF), c = of(1e20, 0) } }
  for i, wanted in ipairs { { RIGHT, INF }, { RIGHT / 2, -INF }, { RIGHT, 0 }, { 1, 0 },
    { INF, 0 } } do
    local z = got[i]:get(1)
    assert(z.re == wanted[1] or math.abs(z.re - wanted[1]) < 1e-6, i .. ": " .. z.re)
    assert.equal(wanted[2], z.im, i)
  end
end)

describe("an expression", function()
  it("takes its variables by name or in order, and returns its outputs", function()
    local step, y = cl.elementwise "y = a * x + y", dev:ones { 2, 3 }
    assert.same({ "y", "a", "x" }, step.variables)
    assert.equal(y, step { y = y, a = 2, x = x })
    holds({ { 4, 7, 10 }, { 4, 7, 10 } }, step(y, 1, x))
    local three = cl.elementwise "local t = x * x; low = t - 1 high = t + 1; low + high"
    local low, high, last = three { x = x }
    assert.same({ { 0, 3, 8 }, { 2, 5, 10 }, { 2, 8, 18 } },
      { low:to_table(), high:to_table(), last:to_table() })
  end)

  it("can swap, and lets the later of two overlapping outputs win", function()
    local y = dev:array { 4, 5, 6 }
    cl.elementwise "local t = x; x = y; y = t" { x = x, y = y }
    holds({ 4, 5, 6, 1, 2, 3 }, cl.concatenate { x, y })
    cl.elementwise "p = p + 10; q = q + 20" { p = x:slice { 1, 2 }, q = x:slice { 2, 3 } }
    holds({ 14, 25, 26 }, x)
  end)

  it("has Lua's precedences", function()
    local texts = { "-x ^ 2", "2 ^ -x", "2 ^ x ^ 2", "1 - x - 2 * x % 4", "7 // x * x",
      "- -x + 0x10 + .5e1", "x / 2 / 4", "1 << 2 + 1 | 1 ~ 3 & 6" }
    if not portable.HAS_INTEGERS then texts[5], texts[8] = "x", nil end -- nor their operators
    local lines = {}
    for i, text in ipairs(texts) do lines[i] = ("y%d = %s"):format(i, text) end
    for i, result in ipairs { cl.elementwise(table.concat(lines, "\n")) { x = x } } do
      for value = 1, 3 do
        assert.equal(load("return " .. texts[i], "", "t", { x = value })(), result[value], texts[i])
      end
    end
    holds({ true, false, true }, cl.elementwise "x < 2 or not (x != 3) and true" { x = x })
  end)

  it("leaves arithmetic on numbers alone to the host", function()
    local small, near = dev:array({ 5 }, "u8"), { x = x, a = 1700000001.5, b = 1700000000.0 }
    holds({ 2.5, 3.5, 4.5 }, cl.elementwise "x + (a - b)"(near))
    holds({ 0.125, 0.25, 0.375 }, cl.elementwise "x * 2 ^ -3" { x = x })
    local low = cl.elementwise "i64(x) + -9223372036854775808" { x = small }
    assert.equal("\5\0\0\0\0\0\0\128", low:to_bytes())
    holds({ 1005 }, cl.elementwise "where(x > 0 and x < 9, 1000, 0) + x" { x = small })
    refused("-10 is out of range for u8", cl.elementwise "clamp(x, -a, a)", small, 10)
  end)

  it("reads the same with a BOM, CRLF, comments and OpenCL's own words as names", function()
    local text = "\239\187\191\r\n-- é\r\nkernel = global * 1.5 -- */\r\n\r\n"
    holds({ 1.5, 3, 4.5 }, cl.elementwise(text) { global = x })
  end)

  it("is built once for each kind of operands", function()
    local output = shell.lua([[
      local dev = assert(cl.open "rusticl")
      for size = 2, 6 do cl.elementwise "x * a" { x = dev:ones { size, 1000 }, a = size + 0.5 } end
      print(cl.store().programs)]], { XDG_CACHE_HOME = shell.folder() })
    assert.equal("1\n", output)
  end)

  for text, message in pairs {
    [""] = "expected an assignment or a value before the end",
    ["y = x +\n  * 2"] = "line 2, column 3 of the expression: expected a value, got '*'",
    ["y = (x"] = "expected ')' before the end",
    ["x y"] = "expected an operator or the end, got 'y'",
    ["tan_h(x)"] = "there is no function 'tan_h'",
    ["atan2(x)"] = "atan2 takes 2 operands",
    ["sin(x, x)"] = "sin takes 1 operand",
    ["1 < x < 3"] = "comparisons do not chain",
    ["pi = x"] = "expected a name, got 'pi'",
    ["x * 1.5f"] = "the number is malformed",
    ["x * 1e999"] = "the number is too large",
    ["x + 18446744073709551616"] = "the number is too large",
    ["x --[[ a ]] + 1"] = "cannot be in brackets",
    ["x[0]"] = "'[' has no meaning",
    ["x \0"] = "NUL byte",
    [("("):rep(65) .. "x"] = "nests at most 64 deep",
    [("x + "):rep(600) .. "x"] = "at most 512",
    [(" "):rep(16385)] = "at most 16384 bytes",
    ["a+b+c+d+e+f+g+h+i+j+k+l+m+n+o+p"] = "at most 16 variables",
    [("local t = x "):rep(129)] = "at most 128 names",
  } do
    it("is refused with: " .. message .. ", at " .. #text .. " bytes", function()
      refused(message, cl.elementwise, text)
    end)
  end

  it("refuses values that do not suit its variables", function()
    local step = cl.elementwise "y = a * x + y"
    refused("a is read, so it needs a value", step, { x = x, y = x })
    refused("y is assigned to, so it must be an array", step, 1, 2, x)
    refused("unknown key 'b' in the variables; known keys: y, a, x", step, { b = 1 })
    refused("has 3 variables, but got 4 values", step, x, 1, x, x)
    refused("y is i32, and cannot take a value of f32", step, x:cast "i32", 1, x)
    step:close()
    expect.error("closed", function() step(x, 1, x) end)
  end)
end)

it("narrow elements give the same results in packs as one by one", function()
  assert.same({}, require "spec.ops.packs"(dev))
end)
