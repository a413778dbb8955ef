local effort = require "spec.support.effort"
local expect = require "spec.support.expect"
local shell = require "spec.support.shell"

local PRINTS = {
  matmul = { "[[14 32]\n [32 77]]", "is still\t77" },
  kernel = { "[32 32 32 32]", " microseconds", "*sums): expected an array of f32, got one of i32" },
  structs = { "[ 2  0 -2]]", "[10 40 90]" },
  runtimes = { "pocl: Fibonacci", "rusticl: Fibonacci", "oclgrind: Fibonacci", "number 5\n" },
}

describe("the example", function()
  for name, texts in pairs(PRINTS) do
    it(name .. " runs", function()
      local output, status = shell.run(("timeout 300 $SWITCHCL_LUA examples/%s.lua"):format(name))
      assert.equal(0, status, output)
      expect.text(output, table.unpack(texts))
    end)
  end
end)

describe("the whole computation", function()
  it("gpt2 continues a text as NumPy does", function()
    local folder = shell.folder()
    local written = shell.run(
      "/usr/bin/python3 -B spec/support/gpt2.py " .. shell.quote(folder) .. " 6")
    local wanted = assert(require("dkjson").decode(written), written)
    local output, status = shell.run(("timeout 300 $SWITCHCL_LUA examples/gpt2.lua %s %s 6")
      :format(shell.quote(folder .. "/model.safetensors"), shell.quote(wanted.prompt)),
      { SWITCHCL_RUNTIME = "oclgrind" })
    assert.equal(0, status, output)
    assert.equal(string.char(table.unpack(wanted.bytes)), output:match "[^\n]*")
    assert.near(wanted.log_probability, tonumber(output:match "(%S+)\n$"), 1e-3)
  end)

  local ON_POCL = effort({ "pocl" }, { "pocl", "rusticl" })
  for name, case in pairs {
    conjugate_gradients = { "relative error", ON_POCL },
    neural_network = { "are right", ON_POCL },
    stream = { "Both results are right", ON_POCL },
    image_pipeline = { "agree with the host", ON_POCL },
    -- It builds too many kernels for PoCL, except in a thorough run.
    kmeans = { "no centre is off", effort({ "oclgrind" }, { "oclgrind", "pocl" }) },
  } do
    for _, runtime in ipairs(case[2]) do
      it(("%s passes its own check on %s"):format(name, runtime), function()
        local output, status = shell.run(("timeout 300 $SWITCHCL_LUA examples/%s.lua"):format(name),
          { SWITCHCL_RUNTIME = runtime })
        assert.equal(0, status, output)
        expect.text(output, runtime .. ": ", case[1])
      end)
    end
  end

  for _, runtime in ipairs(effort({ "rusticl" }, { "rusticl", "pocl" })) do
    it("spectral passes its own check and writes its picture on " .. runtime, function()
      local path = shell.folder() .. "/picture.pgm"
      local output, status = shell.run('timeout 300 $SWITCHCL_LUA examples/spectral.lua "$TO"',
        { SWITCHCL_RUNTIME = runtime, TO = path })
      assert.equal(0, status, output)
      assert.equal(128 * 128, #shell.read(path):match "^P5 128 128 255\n(.*)")
    end)
  end
end)
