local faults = require "spec.support.faults"
local sanitized = require "spec.harden.sanitized"

-- Those that reach the most code for their time. A thorough run takes all.
local QUICK = {
  "compute/device", "compute/kernel", "compute/program", "embed/portable", "gemm/semantics",
  "harden/misuse", "isolate/entries", "isolate/recovery",
}

-- Words from the names of tests that cannot pass in this build; true for a whole file.
local LEFT_OUT = {
  -- These start the sanitizers themselves, or test files and not code.
  ["harden/address"] = true, ["harden/faults"] = true, ["harden/threads"] = true,
  ["harden/architecture"] = true, setup = true,
  ["loader/entries"] = { "what is shipped" },
}

local names = QUICK
if sanitized.THOROUGH then
  names = faults.lines "find spec -name '*_spec.lua' | sed 's|^spec/||; s|_spec.lua$||' | sort"
end

describe("under AddressSanitizer and UndefinedBehaviorSanitizer,", function()
  for _, name in ipairs(names) do
    if LEFT_OUT[name] ~= true then
      sanitized.spec(it, "asan", "spec/" .. name .. "_spec.lua", LEFT_OUT[name])
    end
  end
end)
