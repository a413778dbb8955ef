-- Seeded damage to sound input, for each parser in C, under AddressSanitizer and UBSan.
local effort = require "spec.support.effort"
local shell = require "spec.support.shell"

local RUNS = { icd = 2000, cache = 5000, probe = 2000, records = 5000, npy = 8000, options = 20000,
  source = 4000, plan = 10000, expression = 6000, struct = 10000, replies = 1000, svm = 1000,
  binary = 5000, spirv = 5000, table = 1000, npz = 3000, safetensors = 6000, address = 20000,
  pixels = 10000, trace = 400, pocl_header = 4000, pocl_binary = 600, clblast = 1000 }

for parser, all in pairs(RUNS) do
  local runs = effort(all / 2, all)
  describe("the parser of " .. parser, function()
    it("reads its samples, and survives damaged copies of them", function()
      local output, status = shell.run(
        ("%s/fuzz/mutate %s 1 %d $(ls spec/fuzz/seeds/%s/* spec/release/*/stored/%s*/* 2>&-)")
          :format(shell.quote(shell.build), parser, runs, parser, parser))
      assert.equal(0, status, output)
      local sound, files, accepted = output:match "^accepted (%d+) of (%d+) files and (%d+) of"
      assert.equal(assert(files, output), sound)
      -- Otherwise the damage would be too much, or too little, to reach far into the parser.
      assert.is_true(tonumber(accepted) > runs / 100 and tonumber(accepted) < runs, output)
    end)
  end)
end
