--- Runs configurations on an isolated device of the tuner's own, and decides whose fault a failure
--- is. A kernel can damage the worker's memory and still give the right result, so a failure counts
--- only if it happens in a worker that has run nothing else.
---
--- Each build and each launch may take a whole timeout, so none starts once the budget is spent.
--- Only a trial that its caller cannot do without goes on, until it has been checked and timed.
local compat = require "switchcl.compat"
local core = require "switchcl.core"
local errors = require "switchcl.errors"
local measure = require "switchcl.tune.measure"
local text = require "switchcl.tune.text"
local timing = require "switchcl.timing"

local MAX_HISTORY = 48 -- configurations for each process, which bounds the search for a culprit
local MAX_REASON = 2000

---@alias switchcl.Status "ok"|"build"|"launch"|"crash"|"timeout"|"wrong"

--- What is tuned. A configuration is plain data.
---@class switchcl.Subject
---@field load fun(device: switchcl.Device): fun(configuration: any): switchcl.Candidate

---@class switchcl.Outcome
---@field status switchcl.Status
---@field reason string?
---@field time number? the median of the samples, in seconds
---@field samples number[]?
---@field build_time number?
---@field tainted boolean? the worker may be damaged
---@field culprit any an earlier configuration that made this one fail
---@field unconfirmed boolean? it failed after others, and there was no time to try it alone
---@field partly_checked boolean? it is ok, but has not run at its further sizes
---@field further boolean? it failed at one of those

---@class switchcl.Worker
---@field opening table the options of cl.open
---@field private subject switchcl.Subject
---@field private device switchcl.Device?
---@field private prepare (fun(configuration: any): switchcl.Candidate)?
---@field private history any[] what has been launched in this process
---@field private due number when the budget of the present call ends, by core.now
---@field private is_needed boolean whether the present trial goes on even then
local Worker = {}
Worker.__index = Worker

---@param device switchcl.Device the caller's, which is never used
---@param timeout number
---@return switchcl.Worker
function Worker.new(device, timeout)
  local env = { SWITCHCL_CRASH_REPORTS = "0" } -- they would push out the user's own
  for name, value in pairs(device.env) do env[name] = value end
  local opening = { runtime = device.path, device = device.number, isolate = true,
    timeout = timeout, env = env }
  return setmetatable({ opening = opening, history = {}, due = math.huge }, Worker)
end

function Worker:close()
  if self.device then self.device:close() end
  self.device, self.prepare, self.history = nil, nil, {}
end

---@param subject switchcl.Subject
function Worker:use(subject)
  if subject ~= self.subject then self.subject, self.prepare = subject, nil end
end

--- Raises if even a new process cannot hold the subject, for then no trial could run.
---@return switchcl.Device
function Worker:ready()
  if self.device and not self.prepare then
    collectgarbage() -- the arrays of the subject before
    self.prepare = errors.attempt(self.subject.load, self.device)
  end
  if not self.prepare then
    self:close()
    self.device = errors.check(core.open(self.opening))
    self.prepare = self.subject.load(self.device)
  end
  return self.device
end

local STATUSES = { crash = "crash", lost = "crash", timeout = "timeout", build = "build" }

---@param kind switchcl.Kind?
---@param message string?
---@param otherwise switchcl.Status
---@return switchcl.Outcome
local function failure(kind, message, otherwise)
  -- What became of the worker's arrays is nothing to the caller.
  local reason = tostring(message):gsub("%. Its arrays are lost[^\n]*", "")
  reason = text.clean(reason:gsub("%. No array was lost", ""), MAX_REASON)
  local refused = kind == "argument" or kind == "unsupported" or kind == "build"
  return { status = STATUSES[kind] or otherwise, reason = reason, tainted = not refused }
end

---@private
---@return boolean
function Worker:is_overdue()
  return core.now() >= self.due
end

---@private
---@return boolean
function Worker:must_stop()
  return self:is_overdue() and not self.is_needed
end

--- Builds, launches once, which is also the warm-up, and checks. Nil if time ran out first.
---@private
---@param build fun(): switchcl.Candidate
---@param configuration any to note as launched
---@return switchcl.Outcome?, switchcl.Candidate?, number? seconds that the launch took on the host
function Worker:verify(build, configuration)
  if self:must_stop() then return nil end
  local device = self:ready()
  local process, began = device.worker, core.now()
  local candidate, message, kind = errors.attempt(build)
  if not candidate then
    local outcome = failure(kind, message, "build")
    outcome.tainted = device.worker ~= process -- the compiler has a process of its own
    return outcome
  end
  if self:must_stop() then return nil end
  local build_time, wait = core.now() - began, nil
  self.history[#self.history + 1] = configuration
  local outcome
  outcome, message, kind = errors.attempt(function()
    candidate.reset()
    began = core.now()
    candidate.launch()
    device:finish()
    wait = core.now() - began
    local reason, status = candidate.check()
    if not reason then return { status = "ok" } end
    return { status = status or "wrong", reason = text.clean(reason, MAX_REASON), tainted = true }
  end)
  outcome = outcome or failure(kind, message, "launch")
  outcome.build_time = build_time
  return outcome, candidate, wait
end

---@private
---@param configuration any
---@return switchcl.Outcome?, switchcl.Candidate?, number?
function Worker:verify_configuration(configuration)
  return self:verify(function() return self.prepare(configuration) end, configuration)
end

--- How a candidate does at its further sizes. Nil if time ran out first.
---@private
---@param candidate switchcl.Candidate
---@return switchcl.Outcome?
function Worker:verify_further(candidate)
  for i, build in ipairs(candidate.further or {}) do
    local outcome = self:verify(build)
    if not outcome then return nil end
    if outcome.reason then
      outcome.reason = text.clean(("at check_at[%d], %s"):format(i, outcome.reason), MAX_REASON)
      outcome.further = true
      return outcome
    end
  end
  return { status = "ok" }
end

--- Times a candidate that has passed its check, and checks it further if it is the fastest so far.
---@private
---@param outcome switchcl.Outcome
---@param candidate switchcl.Candidate
---@param wait number for its warm-up, which has to do as its time if one more would be too late
---@param best number?
---@return switchcl.Outcome
function Worker:time(outcome, candidate, wait, best)
  local samples, message, kind = { wait }, nil, nil
  if not self:is_overdue() or core.now() + 2 * wait < self.due + self.opening.timeout then
    samples, message, kind = errors.attempt(measure.samples, self.device, candidate, best, self.due)
  end
  if not samples then return failure(kind, message, "launch") end
  outcome.samples, outcome.time = samples, timing.median(samples)
  if not candidate.further then return outcome end
  local further = outcome.time < (best or math.huge) and self:verify_further(candidate)
  outcome.partly_checked = not further or nil
  return further and further.reason and further or outcome
end

--- Nil if time ran out before the launch.
---@private
---@param configuration any
---@param best number?
---@return switchcl.Outcome?
function Worker:attempt(configuration, best)
  local outcome, candidate, wait = self:verify_configuration(configuration)
  if not outcome then return nil end
  if outcome.status == "ok" then
    outcome = self:time(outcome, assert(candidate), assert(wait), best)
  end
  if outcome.tainted then self:close() end
  return outcome
end

--- The suspect after which the victim fails in a new process, or nil.
---@private
---@param suspects any[]
---@param victim any
---@return any
function Worker:find_culprit(suspects, victim)
  local function fails(configuration) return (self:attempt(configuration, 0) or {}).tainted end
  for i = #suspects, 1, -1 do
    self:close()
    if fails(suspects[i]) or fails(victim) then return suspects[i] end
  end
  self:close()
end

--- Whether a trial died of a kill from outside or a lack of memory, and so may work another time.
---@param outcome { status: switchcl.Status, reason: string? }
---@return boolean
function Worker.was_killed(outcome)
  return outcome.status == "crash" and core.is_inconclusive(outcome.reason or "")
end

--- Checks and times a configuration.
---@param configuration any
---@param best number? the time to beat
---@param due number? when the budget ends, by core.now
---@param is_optional boolean? whether to give up then, and return nil
---@return switchcl.Outcome?
function Worker:try(configuration, best, due, is_optional)
  if #self.history >= MAX_HISTORY then self:close() end
  local suspects = compat.move(self.history, 1, #self.history, 1, {})
  self.due, self.is_needed = due or math.huge, not is_optional
  local first = self:attempt(configuration, best)
  self.is_needed = false
  if not first then return nil end
  if Worker.was_killed(first) then return self:attempt(configuration, best) or first end
  if not first.tainted or #suspects == 0 then return first end
  local alone = self:attempt(configuration, not first.further and best or nil)
  first.unconfirmed = true
  if alone and not alone.tainted then alone.culprit = self:find_culprit(suspects, configuration) end
  return alone or first
end

--- Whose fault it is that one of a race's configurations failed.
---@private
---@param configurations any[]
---@param number integer of the one that failed
---@param outcome switchcl.Outcome
---@return nil, integer, switchcl.Outcome
function Worker:blame(configurations, number, outcome)
  self:close()
  local alone = self:attempt(configurations[number], not outcome.further and 0 or nil)
  outcome.unconfirmed = not alone or nil
  if alone and alone.status ~= "ok" then return nil, number, alone end
  local others = compat.move(configurations, 1, #configurations, 1, {})
  table.remove(others, number)
  local culprit = self:find_culprit(others, configurations[number])
  for i, configuration in ipairs(configurations) do
    if configuration == culprit then return nil, i, Worker.DAMAGE end
  end
  return nil, number, outcome -- it fails only now and then
end

--- Checks configurations again and times them in turns, so that a drifting clock or a busy machine
--- treats them alike. It returns nothing if time runs out before each has been timed.
---@param configurations any[]
---@param rounds integer
---@param is_decided (fun(samples: number[][]): boolean)? asked after each round
---@param due number? when the budget ends, by core.now
---@return number[][]? samples of each
---@return integer? number of one that failed, and
---@return switchcl.Outcome? how
function Worker:race(configurations, rounds, is_decided, due)
  local candidates, samples, count = {}, {}, #configurations
  self.due, self.is_needed = due or math.huge, false
  for i, configuration in ipairs(configurations) do
    local outcome, candidate = self:verify_configuration(configuration)
    if outcome and outcome.status == "ok" then outcome = self:verify_further(assert(candidate)) end
    if not outcome then return nil end
    if outcome.status ~= "ok" then return self:blame(configurations, i, outcome) end
    candidates[i], samples[i] = candidate, {}
  end
  for round = 1, rounds do
    for turn = 1, count do
      if self:is_overdue() then return round > 1 and samples or nil end
      local i = (round + turn) % count + 1
      local seconds, message, kind = errors.attempt(measure.once, self.device, candidates[i])
      if not seconds then return self:blame(configurations, i, failure(kind, message, "launch")) end
      samples[i][round] = seconds
    end
    if is_decided and is_decided(samples) then break end
  end
  return samples
end

--- The outcome of a culprit.
---@type switchcl.Outcome
Worker.DAMAGE = {
  status = "crash",
  reason = "it damaged the worker's memory: a configuration that is sound alone failed after it",
}

return Worker
