--- Compiles the next few configurations at once, each with an isolated device of its own, so that
--- the worker finds them in the program cache. Nothing is timed meanwhile.
local core = require "switchcl.core"
local text = require "switchcl.tune.text"

local MAX_JOBS = 8 -- each has its own copy of the driver, and on a GPU its own context
local OPENING_SECONDS = 60

---@class switchcl.Ahead
---@field jobs integer
---@field private crew switchcl.Crew
---@field private chunk string
---@field private opened integer how many members have their device
local Ahead = {}
Ahead.__index = Ahead

---@return integer
function Ahead.default_jobs()
  return math.min(core.processors(), MAX_JOBS)
end

---@param opening table the options of cl.open
---@param jobs integer
---@return switchcl.Ahead
function Ahead.new(opening, jobs)
  local chunk = ('package.path, package.cpath = %q, %q return require "switchcl.tune.compiler"(%s)')
    :format(package.path, package.cpath, text.literal(opening))
  return setmetatable({ jobs = jobs, crew = core.crew(), chunk = chunk, opened = 0 }, Ahead)
end

--- Takes tasks of compiler.lua, `jobs` at a time. A failure is left for the worker to find.
---@param tasks table[]
---@param seconds number for each round of tasks
---@param within number? seconds for them all; tasks that are not begun by then are left out
---@return table<integer, boolean> late the tasks that were stopped at the deadline
function Ahead:compile(tasks, seconds, within)
  local late, due = {}, core.now() + (within or math.huge)
  for first = 1, self.jobs > 1 and #tasks > 1 and #tasks or 0, self.jobs do
    if core.now() >= due then break end
    local literals, empty = {}, {}
    for i = 1, math.min(self.jobs, #tasks - first + 1) do
      literals[i], empty[i] = text.literal(tasks[first + i - 1]), "{}"
    end
    if self.opened < #empty then self.crew:run(self.chunk, empty, OPENING_SECONDS) end
    self.opened = math.max(self.opened, #empty)
    local answers, in_time = self.crew:run(self.chunk, literals,
      math.min(seconds, due - core.now()))
    for i, answer in ipairs(answers) do late[first + i - 1] = not answer and not in_time end
  end
  return late
end

function Ahead:close()
  self.crew:close()
end

return Ahead
