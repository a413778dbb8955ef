-- How Lua collects garbage during the specs: very often. In a thorough run it never pauses, and has
-- its largest multiplier, which makes about one whole collection for each kilobyte allocated and
-- takes up to 30 times as long. Busted runs this file first.
local portable = require "spec.support.portable"

local collector = {}

local function incremental(pause, multiplier, step)
  local forms = {
    ["5.4"] = 'collectgarbage("incremental", %d, %d, %d) ',
    ["5.5"] = 'collectgarbage "incremental" collectgarbage("param", "pause", %d) '
      .. 'collectgarbage("param", "stepmul", %d) ',
  }
  local form = forms[portable.VERSION]
    or 'collectgarbage("setpause", %d) collectgarbage("setstepmul", %d) '
  return form:format(pause, multiplier, step)
end

-- Before Lua 5.4, a collector that never pauses runs a whole cycle in each step.
local NEVER_PAUSING = incremental(portable.VERSION == "5.4" and 1 or 110, 1000, 1)
  .. "collectgarbage() "
local USUAL = incremental(200, portable.VERSION == "5.4" and 100 or 200, 13)
-- A minor collection after each 1% of growth. With a low second number, Lua 5.4.4 takes every
-- collection for a failed major one, and waits until the heap has doubled.
local GENERATIONAL = portable.VERSION == "5.4" and 'collectgarbage("generational", 1, 100) '
  or USUAL

local function choose(statement)
  collector.statement = statement -- for the scripts that a spec starts
  assert(load(statement))()
end

-- For a file that tests kernels or a search and not the module, with much arithmetic of its own.
function collector.stand_down()
  choose(USUAL)
end

local wanted = os.getenv "SWITCHCL_SPEC_COLLECTOR"
  or os.getenv "SWITCHCL_THOROUGH" == "1" and "never-pausing"
choose(wanted == "never-pausing" and NEVER_PAUSING or GENERATIONAL)

return collector
