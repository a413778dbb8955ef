-- The expressions of T1 files. The wanted values are Python's.
local expect = require "spec.support.expect"
local expression = require "switchcl.tune.t1.expression"

local SCOPE = { variables = { A = { 6, 12, 3 }, B = { 4 }, T = { "float" }, ON = { true } },
  constants = { ProblemSize = { 100, 50 } } }
local PARAMS = { A = 6, B = 4, T = "float", ON = true }

local function value_of(source) return expression(source, "here", SCOPE)(PARAMS) end

describe("an expression of a T1 file", function()
  it("has Python's value", function()
    for source, wanted in pairs {
      ["1 + 2 * 3 - 4"] = 3, ["A / B"] = 1.5, ["-A // B"] = -2, ["-A % B"] = 2, ["A % -B"] = -2,
      ["7.5 // 2"] = 3, ["1 // 0.1"] = 9, ["-2 ** 2"] = -4, ["2 ** 3 ** 2"] = 512,
      ["2 ** -1"] = 0.5, ["1 << 2 + 1"] = 8, ["-7 >> 1"] = -4, ["A & (A - 1)"] = 4,
      ["1 | 6 ^ 3 & 5"] = 7, ["~A"] = -7, ["-A & -B"] = -8, ["0x10 + 1e2 + .5 + 2.5E-1"] = 116.75,
      ["32 <= A * B <= 1024"] = 0, ["1 < B < A != 7"] = 1, ["not A == 6 or B"] = 4,
      ["A and 0 and 1 / 0"] = 0, ["B if A > 9 else 1 if ON else 2"] = 1, ["True + ON"] = 2,
      ["T == 'float' and T != \"half\""] = 1, ["A in (2, 6)"] = 1, ["T not in ['float']"] = 0,
      ["(A, B) in [(6, 3), (6, 4)]"] = 1, ["not []"] = 1, ["ProblemSize[-1]"] = 50,
      ["min(A, B) + abs(-1) + int(-2.7) + math.ceil(2.1) + log2(2 ** 29)"] = 35,
      ["[1, 2] + list(range(32, 96+1, 32))"] = { 1, 2, 32, 64, 96 }, ["1, 2,"] = { 1, 2 },
      ["range(5, 0, -2)"] = { 5, 3, 1 }, ["[2**i for i in range(4) if i != 1]"] = { 1, 4, 8 },
      ["[max(A * i for A in range(3)) for i in (1, 2)]"] = { 2, 4 }, ["\t(3,)\r\n"] = { 3 },
    } do
      assert.same(wanted, value_of(source), source)
    end
  end)

  it("takes a parameter for all its values where only a list makes sense", function()
    assert.equal(111, value_of "ProblemSize[0] + max(A) - 1")
    assert.same({ 3, 3, 12 }, value_of "[min(A), len(A), A[1]]")
    assert.is_false((select(2, expression("max(A)", "here", SCOPE))))
    assert.is_true((select(2, expression("max(A, 1)", "here", SCOPE))))
  end)

  it("is never run, and says where it stands and what is wrong", function()
    for source, message in pairs {
      ["__import__('os')"] = "there is no function '__import__'", ["os.exit(1)"] = "cannot read",
      ["T.upper()"] = "cannot read '.upper()'", ["lambda"] = "expected a value",
      ["_G"] = "'_G' is not defined", ["A = 1"] = "cannot read", ["A B"] = "expected the end",
      [""] = "found the end", ["(1"] = "expected ')'", ["A && B"] = "found '&'",
      ["A // (B - 4)"] = "with A=6 B=4: it divides by zero", ["A % 0"] = "divides by zero",
      ["T + 1"] = "expected a number, found a string", ["T < 1"] = "expected a number",
      ["ProblemSize[2]"] = "no item 2", ["abs()"] = "cannot take 0", ["max([])"] = "found nothing",
      ["1.5 & 1"] = "no result", ["sqrt(-1)"] = "no result", ["range(0, 1, 0)"] = "step",
      ["[i for i in 3]"] = "expected a list", ["[i for i in (1,)] + [i]"] = "'i' is not defined",
    } do
      expect.error("argument", function() value_of(source) end, "here, ", message)
    end
  end)

  it("is refused past its limits", function()
    for source, message in pairs {
      [("1+"):rep(2048) .. "1"] = "longer than 4096 bytes", [("("):rep(65)] = "nests over 64",
      [("-"):rep(99) .. "1"] = "nests", [("not "):rep(99) .. "1"] = "nests",
      [("2**"):rep(99) .. "1"] = "nests", [("1 if 1 else "):rep(99) .. "1"] = "nests",
      ["range(10 ** 15)"] = "steps", ["[[0 for i in range(999)] for j in range(999)]"] = "steps",
      ["3 ** 40 % 7"] = "reaches 2^53", ["9 ** 9 ** 9"] = "no result", ["1e999"] = "too large",
      ["9007199254740993"] = "too large", ["1 << 60"] = "reaches 2^53",
    } do
      expect.error("argument", function() value_of(source) end, message)
    end
    assert.equal(2048, value_of(("1+"):rep(2047) .. "1"))
    assert.equal(65536, #expression("[3 * i + 1 for i in range(65536)]", "", { once = true }) {})
  end)
end)
