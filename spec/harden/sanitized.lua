-- Runs commands against the builds under the sanitizers.
local assert = require "luassert"
local shell = require "spec.support.shell"

local sanitized = { THOROUGH = os.getenv "SWITCHCL_THOROUGH" == "1" }

-- `build` is "asan" or "tsan". The command must succeed, with no report. Returns its output.
function sanitized.run(build, command, env)
  local output, status = shell.run(
    ("spec/harden/env.sh %s timeout -k 5 3000 %s < /dev/null"):format(build, command), env)
  assert(status == 0, ("exit status %d:\n%s"):format(status, output))
  return output
end

-- Defines a test that runs a spec file, but for the tests whose names hold one of `left_out`.
function sanitized.spec(it, build, path, left_out, never_pausing)
  it(path, function()
    local command = "busted --lua=lua5.4 " .. path
    for _, words in ipairs(left_out or {}) do
      -- Busted starts the interpreter through a shell, and quotes no argument.
      command = command .. " --filter-out=" .. words:gsub("%W", ".")
    end
    local data = shell.folder()
    -- The long form of a spec has more cases, but they reach little more of our code.
    local output = sanitized.run(build,
      ("env -u SWITCHCL_THOROUGH XDG_DATA_HOME=%s %s"):format(shell.quote(data), command),
      { SWITCHCL_SPEC_RUNTIME = not sanitized.THOROUGH and "oclgrind" or nil,
        SWITCHCL_SPEC_COLLECTOR = never_pausing and "never-pausing" or "generational" })
    assert.matches("\n[1-9]%d* success", output)
  end)
end

return sanitized
