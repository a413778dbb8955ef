-- One cheap call on PoCL: through ocl-icd, through a forwarder, and through our libOpenCL.so.1.
-- ocl-icd runs twice, and so shows how large a difference can be noise.
local shell = require "spec.support.shell"
local timing = require "switchcl.timing"

local NAMES = { "ocl-icd", "ocl-icd again", "switchcl/cl.h", "switchcl run" }
local PROCESSES = 15 -- each has its own addresses, which move the times more than the code does

local function measure(title, opened_first)
  local command = ("%s %s %s"):format(shell.quote(shell.build .. "/spec/forwarded_calls"),
    shell.quote(shell.build .. "/lib/switchcl/libOpenCL.so.1"), opened_first)
  local times, gaps = { {}, {}, {}, {} }, { {}, {}, {}, {} }
  for process = 1, PROCESSES do
    local output, status =
      shell.run(command, { OCL_ICD_VENDORS = "pocl.icd", SWITCHCL_RUNTIME = "pocl" })
    assert(status == 0, output)
    local figures = output:gmatch "%S+"
    for i = 1, #NAMES do
      times[i][process] = tonumber((figures()))
      gaps[i][process] = times[i][process] - times[1][process]
    end
  end
  print(("%-34s %5s  over ocl-icd: median (least, most)"):format(title, "ns"))
  for i, name in ipairs(NAMES) do
    print(("  %-32s %5.2f  %+.2f (%+.2f, %+.2f)"):format(name, timing.median(times[i]),
      timing.median(gaps[i]), math.min(table.unpack(gaps[i])), math.max(table.unpack(gaps[i]))))
  end
end

return function()
  measure("forwarding to the first driver", "")
  measure("forwarding to a second driver", shell.quote(shell.build .. "/spec/libmock.so"))
end
