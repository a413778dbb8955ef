-- Runs other directories' specs under Wine. A test may fail only for lack of something.
local shell = require "spec.support.shell"
local wine = require "spec.windows.support.wine"

local LACKS = { "needs Linux", "CLBlast cannot be loaded", "does not provide clSVMAlloc" }

-- Each file, and how many of its tests must at least pass.
local FILES = {
  ["array/array"] = 26, ["device/lifetime"] = 8, ["device/pinned"] = 4, ["expr/elementwise"] = 32,
  ["gemm/semantics"] = 19, ["isolate/transfer"] = 4, ["kernel/sub_buffer"] = 6,
  ["kernel/view_argument"] = 15, ["linalg/native"] = 7, ["lua/memory"] = 8, ["lua/numbers"] = 15,
  ["ops/bitcast"] = 4, ["ops/indexing"] = 10, ["ops/range"] = 9, ["ops/shape"] = 10,
  ["program/log"] = 2, ["struct/struct"] = 20, ["tune/search"] = 19, ["tune/tune"] = 24,
}

local function is_excused(failure)
  for _, lack in ipairs(LACKS) do
    if failure:find(lack, 1, true) then return true end
  end
  return false
end

describe("under Wine,", function()
  for name, least in pairs(FILES) do
    local path = ("spec/%s_spec.lua"):format(name)
    it(path .. " passes", function()
      local output = wine.run(
        { wine.LUA, "-l", "spec.windows.support.inside", "spec/support/lua/runner.lua", path },
        { SWITCHCL_SPEC_SCRATCH = wine.path(shell.folder()) })
      for failure in output:gsub("Failure %->", "\1"):gmatch "\1([^\1]*)" do
        assert(is_excused(failure), failure)
      end
      assert(tonumber(output:match "(%d+) successes" or 0) >= least, output)
    end)
  end
end)
