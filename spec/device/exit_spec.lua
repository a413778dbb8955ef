local expect = require "spec.support.expect"
local shell = require "spec.support.shell"

-- Oclgrind writes to a freed block if it is called once the thread's variables are destroyed. That
-- seldom shows, so these look at the calls.
describe("a script that exits with work queued in its own process", function()
  local function calls_at_exit(runtime)
    local output, status = shell.lua(([[
      local dev = assert(cl.open { runtime = %q, isolate = false })
      local _ = dev:zeros(4)
      io.stderr:write "exiting"
      os.exit(0)]]):format(runtime), { SWITCHCL_TRACE = "1" })
    assert.equal(0, status, output)
    return output:match "exiting(.*)"
  end

  it("waits for PoCL", function() expect.text(calls_at_exit "pocl", "clFinish") end)

  for _, runtime in ipairs { "oclgrind", "oclgrind-rt" } do
    it("does not call " .. runtime, function() assert.equal("", calls_at_exit(runtime)) end)
  end
end)
