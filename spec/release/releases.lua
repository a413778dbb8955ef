-- The folders of the releases, and what their specs share.
local assert = require "luassert"
local cl = require "switchcl"
local effort = require "spec.support.effort"
local shell = require "spec.support.shell"

local releases = {}

-- The lines that a command prints. It must end well.
function releases.lines(command, env)
  local output, status = shell.run(command, env)
  assert.equal(0, status, output)
  local lines = {}
  for line in output:gmatch "[^\n]+" do lines[#lines + 1] = line end
  return lines
end

-- Calls `define(version, folder)` for each release, oldest first.
function releases.each(define)
  for _, folder in ipairs(releases.lines "ls -dv spec/release/[0-9]*") do
    define(folder:match "[^/]+$", folder)
  end
end

-- The items of `wanted` that `found` does not have.
function releases.missing(wanted, found)
  local present, missing = {}, {}
  for _, item in ipairs(found) do present[item] = true end
  for _, item in ipairs(wanted) do missing[#missing + 1] = not present[item] and item or nil end
  return missing
end

-- Fails unless each line of a release's file is among those that are found today.
function releases.keeps(path, found)
  local promised = releases.lines("cat " .. path)
  assert(#promised > 0, path .. " is empty")
  local lost = releases.missing(promised, found)
  assert(#lost == 0, ("these lines of %s are broken:\n%s"):format(path, table.concat(lost, "\n")))
end

-- A release's examples with a suffix. While it is the current version, one that has not changed is
-- left to a thorough run, because the specs of today's examples run it.
function releases.examples(version, suffix)
  local pattern, paths = ("spec/release/%s/examples/*%s"):format(version, suffix), {}
  for _, path in ipairs(releases.lines("ls " .. pattern)) do
    local today = "examples/" .. (suffix == ".m" and "octave/" or "") .. path:match "[^/]*$"
    local covered = version == cl.version and shell.run(("cmp %s %s"):format(path, today)) == ""
    if effort(not covered, true) then paths[#paths + 1] = path end
  end
  return paths
end

-- The texts that an example must print, which are the lines of the file beside it.
function releases.printed_by(example)
  local texts = releases.lines("cat " .. example:gsub("%.%w+$", ".txt"))
  assert(#texts > 0, "nothing is expected of " .. example)
  return texts
end

return releases
