-- Short uses of the public API, for sweep.lua and collect.lua. They are in the folder `scenarios`.
-- Each `prepare(device, opening)` returns the action whose calls are to fail, and that returns
-- something which shows whether it worked. `opening` holds the options that opened the device.
--
-- A scenario may have these traits:
--
--   place        "isolated" or "in process", if it is only for one of them
--   runtime      "pocl" or "nvidia", in place of Oclgrind
--   unwrapped    it uses that runtime without the failing driver
--   slow         only a thorough run has it
--   long         it makes so many calls that even a thorough run fails only those that differ
--   new_devices  each run needs a new device, even where it is isolated
local common = require "spec.harden.scenarios.common"

for name in ("devices programs arrays computing algebra stored nvidia"):gmatch "%l+" do
  require("spec.harden.scenarios." .. name)
end

-- Those that suit the place, and the runtime that the failing driver wraps.
return function(place, runtime)
  local chosen = {}
  for _, one in ipairs(common.all) do
    local suits = (one.place or place) == place and (one.runtime or "oclgrind") == runtime
    if suits and (not one.slow or os.getenv "SWITCHCL_THOROUGH" == "1") then
      chosen[#chosen + 1] = one
    end
  end
  return chosen
end
