local cl = require "switchcl"
local output = require "switchcl.cli.output"

---@type switchcl.Command
return {
  summary = "Show the program cache, or clear it.",

  configure = function(parser)
    parser:argument("action", "Clearing leaves tuning records, verdicts and crash reports.", "show")
      :choices { "show", "clear" }
    parser:flag("--json", "Print JSON.")
  end,

  run = function(options)
    local removed
    if options.action == "clear" then
      local before = cl.store().programs
      cl.clear_cache()
      removed = before
    end
    local store = cl.store()
    if options.json then
      return output.json { folder = store.cache, programs = store.programs, removed = removed,
        program_bytes = store.program_bytes, driver_bytes = store.driver_bytes,
        limit = store.limit }
    end
    if removed then print(("Removed %d program%s."):format(removed, removed == 1 and "" or "s")) end
    output.table {
      { "folder", store.cache ~= "" and store.cache or "none; set HOME or XDG_CACHE_HOME" },
      { "programs", ("%d, in %s"):format(store.programs, output.size(store.program_bytes)) },
      { "drivers' files", output.size(store.driver_bytes) },
      { "limit", output.size(store.limit) .. " (SWITCHCL_CACHE_MB)" },
    }
  end,
}
