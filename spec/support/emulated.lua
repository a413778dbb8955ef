-- Busted's helper under qemu-user. It drops two complaints that come from the emulation: this
-- system's programs cannot load an aarch64 LD_AUDIT, and PoCL finds no clock rate.
local shell = require "spec.support.shell"

local run = shell.run

function shell.run(...)
  local output, status = run(...)
  output = output:gsub("ERROR: ld%.so: [^\n]* as audit interface[^\n]*\n", "")
    :gsub("pocl warning: encountered incomplete implementation in [^\n]*\n", "")
  return output, status
end
