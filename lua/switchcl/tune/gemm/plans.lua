--- Between a plan's text, "family NAME=value ...", and tables.
local core = require "switchcl.core"
local text = require "switchcl.tune.text"

local plans = {}

---@param kernel string
---@return table<string, integer> settings, string family
function plans.parse(kernel)
  local settings = {}
  for name, value in kernel:gmatch "%f[%w_]([%w_]+)=(%d+)" do settings[name] = tonumber(value) end
  return settings, kernel:match "^%S*"
end

--- Later settings replace earlier ones.
---@param family string
---@param ... table<string, integer>
---@return string
function plans.format(family, ...)
  local all = {}
  for _, settings in ipairs { ... } do
    for name, value in pairs(settings) do all[name] = value end
  end
  return next(all) and family .. " " .. text.settings(all) or family
end

--- The values that each parameter of a family may take; nil if there is no such family.
---@param name string
---@return table<string, integer[]>?
function plans.parameters(name)
  for _, family in ipairs(core.gemm_families()) do
    if family.name == name then return family.params end
  end
end

return plans
