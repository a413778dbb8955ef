local expect = require "spec.support.expect"
local shell = require "spec.support.shell"

local PRINTS = {
  matmul = { "[[14 32]\n [32 77]]", "is still\t77" },
  kernel = { "[32 32 32 32]", " microseconds", "*sums): expected an array of f32, got one of i32" },
  runtimes = { "pocl: Fibonacci", "rusticl: Fibonacci", "oclgrind: Fibonacci", "number 5\n" },
}

describe("the example", function()
  for name, texts in pairs(PRINTS) do
    it(name .. " runs", function()
      local output, status = shell.run(("timeout 300 lua5.4 examples/%s.lua"):format(name))
      assert.equal(0, status, output)
      expect.text(output, table.unpack(texts))
    end)
  end
end)
