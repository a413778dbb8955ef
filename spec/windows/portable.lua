-- Runs other directories' specs under Wine. A minority of a file's tests may fail, but only for
-- lack of something.
local shell = require "spec.support.shell"
local wine = require "spec.windows.support.wine"

local LACKS = { "needs Linux", "CLBlast cannot be loaded", "has no shared virtual memory",
  "'pocl device 1'" } -- which has another name here

local FILES = [[
  array/array device/lifetime device/pinned expr/elementwise gemm/semantics isolate/transfer
  kernel/argument kernel/sub_buffer kernel/view_argument linalg/native lua/memory lua/numbers
  ops/bitcast ops/indexing ops/random ops/range ops/shape program/log solvers/systems struct/struct
  tune/search tune/tune]]

local function is_excused(failure)
  for _, lack in ipairs(LACKS) do
    if failure:find(lack, 1, true) then return true end
  end
  return false
end

describe("under Wine,", function()
  for name in FILES:gmatch "%S+" do
    local path = ("spec/%s_spec.lua"):format(name)
    it(path .. " passes", function()
      local output = wine.run(
        { wine.LUA, "-l", "spec.windows.support.inside", "spec/support/lua/runner.lua", path },
        { SWITCHCL_SPEC_SCRATCH = wine.path(shell.folder()) })
      for failure in output:gsub("Failure %->", "\1"):gmatch "\1([^\1]*)" do
        assert(is_excused(failure), failure)
      end
      local passed, failed = output:match "(%d+) successes / (%d+) failures"
      assert(passed and tonumber(passed) > tonumber(failed), output)
    end)
  end
end)
