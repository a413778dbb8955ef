local core = require "switchcl.core"
local errors = require "switchcl.errors"

--- The bytes of a file that the user named.
---@param path string
---@param mebibytes integer the most that it may hold
---@return string
return function(path, mebibytes)
  local file, problem = core.open_file(path, "rb")
  if not file then errors.raise("argument", "cannot read %s", problem) end
  local contents, why = assert(file):read(mebibytes * 2 ^ 20 + 1)
  assert(file):close()
  if why then errors.raise("argument", "cannot read %s: %s", path, why) end
  if contents and #contents > mebibytes * 2 ^ 20 then
    errors.raise("argument", "%s is larger than %d MiB", path, mebibytes)
  end
  return contents or ""
end
