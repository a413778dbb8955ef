local shell = require "spec.support.shell"

-- Faults at exit come and go with timing, so once is not enough.
local RUNS = tonumber(os.getenv "SWITCHCL_SPEC_RUNS") or 20

describe("a script that interleaves products on PoCL, rusticl and Oclgrind", function()
  for _, isolate in ipairs { true, false } do
    for _, ending in ipairs { "close", "return", "exit" } do
      it(("exits 0 every time by %s, isolate = %s"):format(ending, isolate), function()
        local command = ("timeout -k 5 300 lua5.4 spec/support/interleave.lua %s %s")
        for _ = 1, RUNS do
          assert.same({ "", 0 }, { shell.run(command:format(isolate, ending)) })
        end
      end)
    end
  end
end)
