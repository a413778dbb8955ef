local faults = require "spec.support.faults"
local sanitized = require "spec.harden.sanitized"
local shell = require "spec.support.shell"

local SCRIPT = [[
  local cl, inject = require "switchcl", require "inject"
  local device = assert(cl.open(arg[1]))
  os.execute("kill -KILL " .. device.worker)
  inject.plan { calls = "libc", code = 0, burst = 2 ^ 30, depth = 8, repeats = 1 }
  print(inject.run(device.finish, device))]]

describe("a host that has run out of memory", function()
  it("is still told how its worker has died", function()
    local folder = shell.folder()
    local output = sanitized.run("asan", ("lua5.4 %s %s"):format(
      shell.quote(shell.write(folder .. "/script.lua", SCRIPT)),
      shell.quote(faults.library "oclgrind")), { INJECT_LEDGER = folder .. "/ledger" })
    assert.matches("^%l+\tfalse\tswitchcl: crash: the driver oclgrind died of SIGKILL", output)
  end)
end)
