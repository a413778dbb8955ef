local cl = require "switchcl"
local errors = require "switchcl.errors"
local output = require "switchcl.cli.output"
local warm = require "switchcl.cli.warm"

local FLOATS = { "f16", "bf16", "f32", "f64" }

--- Returns how many programs it has added.
---@param options table
---@param keep function
---@return integer
local function fill(options, keep)
  local before = cl.store()
  if before.cache == "" or before.limit == 0 then
    errors.raise("runtime", "there is no cache to warm; %s", before.limit == 0
      and "SWITCHCL_CACHE_MB is 0" or "set HOME or XDG_CACHE_HOME")
  end
  local device = keep(errors.check(cl.open { runtime = options.runtime, device = options.device }))
  warm(device, #options.dtype > 0 and options.dtype or { "f32" })
  local after = cl.store().programs
  if after == 0 then errors.raise("runtime", "nothing could be stored in %s", before.cache) end
  return math.max(after - before.programs, 0)
end

---@param verb string
---@param count integer?
local function report(verb, count)
  if count then print(("%s %d program%s."):format(verb, count, count == 1 and "" or "s")) end
end

---@type switchcl.Command
return {
  summary = "Show the program cache, clear it, or warm it with the common kernels.",

  configure = function(parser)
    parser:argument("action", "Clearing leaves tuning records, verdicts and crash reports.", "show")
      :choices { "show", "clear", "warm" }
    parser:option("--runtime", "The one to warm it for (default: the best).")
    parser:option("--device", "The runtime's device, from 1."):convert(tonumber)
    parser:option("--dtype", "A type to warm it for (default: f32)."):choices(FLOATS):count "*"
    parser:flag("--json", "Print JSON.")
  end,

  run = function(options, keep)
    local removed
    local added = options.action == "warm" and fill(options, keep) or nil
    if options.action == "clear" then
      local before = cl.store().programs
      cl.clear_cache()
      removed = before
    end
    local store = cl.store()
    if options.json then
      return output.json { folder = store.cache, programs = store.programs, removed = removed,
        added = added, program_bytes = store.program_bytes, driver_bytes = store.driver_bytes,
        limit = store.limit }
    end
    report("Removed", removed)
    report("Added", added)
    output.table {
      { "folder", store.cache ~= "" and store.cache or "none; set HOME or XDG_CACHE_HOME" },
      { "programs", ("%d, in %s"):format(store.programs, output.size(store.program_bytes)) },
      { "drivers' files", output.size(store.driver_bytes) },
      { "limit", output.size(store.limit) .. " (SWITCHCL_CACHE_MB)" },
    }
  end,
}
