local faults = require "spec.support.faults"
local sanitized = require "spec.harden.sanitized"

-- Those that reach the most code for their time. A thorough run takes all.
local QUICK = {
  "device/device", "embed/portable", "formats/npy", "harden/misuse", "isolate/entries",
  "isolate/recovery", "kernel/kernel", "kernel/view_argument", "lua/memory", "ops/shape",
  "program/include", "struct/struct",
}

-- These allocate little enough to bear the never-pausing collector and a sanitizer at once.
local NEVER_PAUSING = { ["device/device"] = true, ["kernel/kernel"] = true }

-- Words from the names of tests that cannot pass in this build; true for a whole file.
local LEFT_OUT = {
  -- These start the sanitizers themselves, or test files and not code.
  ["harden/address"] = true, ["harden/faults"] = true, ["harden/threads"] = true,
  ["harden/exhaustion"] = true, ["fuzz/json"] = true, ["fuzz/parsers"] = true,
  ["harden/architecture"] = true, ["install/setup"] = true,
  ["loader/entries"] = { "what is shipped" },
  -- These load the library into programs that were built without a sanitizer.
  ["embed/run"] = { "clinfo", "no .icd file", "a program's calls", "the one best runtime",
    "ICD loader", "another loader" },
  ["embed/source"] = true, ["harden/samples"] = true, ["install/install"] = true,
  ["release/c"] = true, ["release/octave"] = true,
  ["lua/host"] = { "links Lua statically" },
  -- Those too. A forked child leaves its parent's records unfreed on purpose, and the program of
  -- the last releases nothing.
  ["profile/run"] = { "own loader", "processes", "events and queues", "does not overwrite" },
  -- A child lacks the threads that hold some of its memory, and perhaps the allocator's lock.
  ["loader/fork"] = true,
  -- Clover leaks in a library that it then unloads, and which no suppression can therefore name.
  ["program/spirv"] = { "on Clover, in process" },
  -- The sanitizer has reserved its address space already, so a limit on that would stop nothing.
  ["device/exhaustion"] = { "under a limit on memory" },
  -- It holds on to freed memory.
  ["formats/archive"] = { "keep little on the host" },
  -- The sanitizer catches the signal.
  ["release/stored"] = { "repeats its crash" },
  -- Its hosts do not release what they make.
  ["isolate/table"] = true,
  -- The first leaves its parent's objects unfreed on purpose; the second loads the sanitizer twice.
  ["isolate/host"] = { "a forked child is refused" }, ["loader/host"] = { "no system ICD loader" },
}

local names = QUICK
if sanitized.THOROUGH then
  names = faults.lines "find spec -name '*_spec.lua' | sed 's|^spec/||; s|_spec.lua$||' | sort"
end

describe("under AddressSanitizer and UndefinedBehaviorSanitizer,", function()
  for _, name in ipairs(names) do
    if LEFT_OUT[name] ~= true and not name:find "^octave/" then -- Octave is such a program too
      sanitized.spec(it, "asan", "spec/" .. name .. "_spec.lua", LEFT_OUT[name],
        NEVER_PAUSING[name])
    end
  end
end)
