-- One cheap call on PoCL: through ocl-icd, through a forwarder, and through our libOpenCL.so.1.
local rivals = require "spec.bench.rivals"
local shell = require "spec.support.shell"

local function through(library, prefix)
  local words = { shell.build .. "/spec/forwarded_calls", library, prefix }
  for i, word in ipairs(words) do words[i] = shell.quote(word) end
  local env = { OCL_ICD_VENDORS = "pocl.icd", SWITCHCL_RUNTIME = "pocl" }
  return function() return 1e9 * rivals.figure(shell.run(table.concat(words, " "), env)) end
end

return function()
  print(("forwarding, nanoseconds: ocl-icd %.2f; switchcl/cl.h %.2f; switchcl run %.2f")
    :format(rivals.medians(9, {
      through("libOpenCL.so.1", ""),
      through("libswitchcl.so.0", "swcl_"),
      through(shell.build .. "/lib/switchcl/libOpenCL.so.1", ""),
    })))
end
