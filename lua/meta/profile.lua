---@meta
--- The profiler. See docs/profiling.md.

---@alias switchcl.ProfileKind
---| "operation"|"kernel"|"upload"|"download"|"copy"|"hidden copy"|"fill"|"map"
---| "compile"|"wait"|"profiler"

--- The calls of one operation from one line, or one kind of their work.
---@class switchcl.ProfileRow
---@field kind switchcl.ProfileKind
---@field name string of the operation or the kernel; else the same as `kind`
---@field operation string? that it is, or is part of
---@field file string?
---@field line integer?
---@field calls integer
---@field bytes integer
---@field seconds number the next two together, less the host's waits for a busy device
---@field device_seconds number
---@field host_seconds number

---@class switchcl.ProfileTotals
---@field seconds number
---@field device_seconds number
---@field compile_seconds number
---@field wait_seconds number
---@field uploaded integer bytes
---@field downloaded integer bytes
---@field untimed integer commands that have no time, as after a crash
---@field dropped integer records for which there was no room

--- `tostring` gives its table.
---@class switchcl.Profile
---@field rows switchcl.ProfileRow[] the slowest operation first, each followed by its parts
---@field totals switchcl.ProfileTotals
local Profile = {}

--- Writes a trace in Chrome's JSON format, which Perfetto opens.
---@param path string
function Profile:save(path) end

function Profile:close() end

---@class switchcl.core
local core = {}

--- Calls the function and waits for the devices. Returns where the time went, and its results.
---@param action function
---@param ... any
---@return switchcl.Profile
---@return any ...
function core.run_profiled(action, ...) end

--- Has the programs that this process starts write their trace to that file.
---@param path string
function core.profile_children(path) end

--- Says that the caller is one of switchcl's own files, whose lines a profile passes over.
function core.note_own_files() end
