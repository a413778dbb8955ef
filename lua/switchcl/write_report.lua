local core = require "switchcl.core"
local errors = require "switchcl.errors"

--- Writes a report to a file that the user named.
---@param path string
---@param contents string
---@param mode "wb"|"ab"
return function(path, contents, mode)
  local ok, problem = core.may_write(contents) ---@type any, string?
  if ok then
    local file, why = core.open_file(path, mode)
    if not file then errors.raise("runtime", "cannot write the report to %s", why) end
    ok, problem = assert(file):write(contents)
    if ok then ok, problem = assert(file):flush() end
    assert(file):close()
  end
  if not ok then errors.raise("runtime", "cannot write the report to %s: %s", path, problem) end
end
