-- Each script of examples/octave stays on the device, and prints what it does on the host.
local effort = require "spec.support.effort"
local octave = require "spec.octave.support"
local shell = require "spec.support.shell"

-- Sizes that Oclgrind can simulate. A thorough run leaves the scripts as they are.
local SMALL = { k_means = 64, spectral_pde = 16, least_squares = 300, image_filter = 32,
  monte_carlo = 4000 }

local function numbers_from(script, n)
  script = effort(script:gsub("\nn = %d+", "\nn = " .. n):gsub("\nsteps = %d+", "\nsteps = 2"),
    script)
  local output = octave.run(octave.NO_FALLBACK .. script,
    { SWITCHCL_RUNTIME = effort("oclgrind", "pocl") })
  local numbers = {}
  for line in output:gmatch "[^\n]+" do
    numbers[#numbers + 1] = assert(tonumber(line:match "%S+$"), output)
  end
  return numbers
end

describe("the Octave example", function()
  for _, name in ipairs(octave.EXAMPLES) do
    it(name .. " agrees with the host", function()
      local script, on_host = octave.example(name)
      on_host = on_host:gsub("single %(", "double (") -- its long sums of singles lose three digits
      local got, wanted = numbers_from(script, SMALL[name]), numbers_from(on_host, SMALL[name])
      -- The device draws other random numbers, so that is six standard errors or more.
      local share = name == "monte_carlo" and effort(0.25, 0.03) or 0.002
      assert.is_true(#wanted >= 2 and #got == #wanted)
      for i, number in ipairs(wanted) do assert.near(number, got[i], share * math.abs(number)) end
    end)
  end
end)

if effort(false, true) then
  it("the samples of docs/octave.md run as one script", function()
    local samples = {}
    for sample in shell.read "docs/octave.md":gmatch "```matlab\n(.-)```" do
      samples[#samples + 1] = sample:gsub('"budget", %d+', '"budget", struct ("trials", 1)')
    end
    local output = octave.run(table.concat(samples), { SWITCHCL_RUNTIME = "pocl" })
    assert.matches("schur ran on the host.*\nswitchcl:argument\n.*\n +11 +13 +14\n", output)
  end)
end
