--- The engine of cl.tune and cl.tune_gemm: proposes, compiles, tries and journals configurations
--- until the budget is spent, and then races the best.
local Journal = require "switchcl.tune.journal"
local Pool = require "switchcl.tune.pool"
local Result = require "switchcl.tune.result"
local Worker = require "switchcl.tune.worker"
local core = require "switchcl.core"
local generator = require "switchcl.tune.random"
local strategies = require "switchcl.tune.strategy"
local text = require "switchcl.tune.text"
local timing = require "switchcl.timing"

local DEFAULT_TRIALS = 200
local FINALISTS, FINAL_MARGIN, FINAL_ROUNDS = 5, 1.5, 9

---@class switchcl.SearchPlan
---@field title string
---@field device switchcl.Device
---@field space switchcl.Space
---@field worker switchcl.Worker with its subject
---@field ahead switchcl.Ahead
---@field configure fun(params: switchcl.Params): any gives the worker's configuration
---@field compile fun(configurations: any[]): table<integer, switchcl.Outcome> any failures
---@field identity table<string, string>
---@field checked boolean
---@field budget { seconds: number?, trials: integer? }
---@field strategy string?
---@field seed integer?
---@field start switchcl.Point[] to try first
---@field journal string?
---@field progress fun(state: switchcl.Progress)?

---@class switchcl.Search
---@field plan switchcl.SearchPlan
---@field journal switchcl.Journal
---@field trials switchcl.Trial[]
---@field by_key table<string, switchcl.Trial>
---@field first_times table<string, number> as the strategy is told them, never revised
---@field owners table<any, switchcl.Point> of configurations
---@field began number as if the runs before had led straight into this one
---@field limit integer?
---@field best switchcl.Trial?
---@field failed integer
---@field finalists switchcl.Trial[]? unless there have been trials since their race
local Search = {}
Search.__index = Search

---@return number
function Search:elapsed()
  return core.now() - self.began
end

--- Leaves time for the finalists' race.
---@return boolean
function Search:is_out_of_time()
  local seconds = self.plan.budget.seconds
  if not seconds or #self.trials == 0 then return false end
  local race = self.best and self.best.time * FINALISTS * FINAL_ROUNDS or 0
  return self:elapsed() + math.min(race, seconds / 4) >= seconds
end

--- Takes in a line of the journal: a trial, a revision of one, or a race.
---@param entry table
function Search:absorb(entry)
  local space = self.plan.space
  self.finalists = entry.finalists and {}
  for i, line in ipairs(entry.finalists or { entry }) do
    local key = space.key(line.point)
    local trial = self.by_key[key]
    if not trial then
      trial = { params = space:params(line.point), point = line.point, status = line.status,
        elapsed = line.elapsed, build_time = tonumber(line.build_time),
        date = type(line.date) == "string" and line.date or nil }
      self.trials[#self.trials + 1], self.by_key[key] = trial, trial
      self.first_times[key] = line.time
    end
    trial.status, trial.reason = line.status, line.reason
    trial.time, trial.samples = line.time, line.samples
    if self.finalists then self.finalists[i] = trial end
    self.began = math.min(self.began, core.now() - line.elapsed)
  end
end

function Search:take_stock()
  self.best, self.failed = nil, 0
  for _, trial in ipairs(self.finalists or self.trials) do
    if trial.time and (not self.best or trial.time < self.best.time) then self.best = trial end
  end
  for _, trial in ipairs(self.trials) do self.failed = self.failed + (trial.time and 0 or 1) end
end

---@param point switchcl.Point
---@param outcome switchcl.Outcome
---@return table
function Search:entry(point, outcome)
  return {
    params = self.plan.space:params(point), point = point, status = outcome.status,
    reason = outcome.reason, time = outcome.time, samples = outcome.samples,
    build_time = outcome.build_time, elapsed = self:elapsed(), date = os.date "!%Y-%m-%dT%H:%M:%SZ",
    revised = self.by_key[self.plan.space.key(point)] and true,
  }
end

---@param entry table
function Search:record(entry)
  self:absorb(self.journal:add(entry))
  self:take_stock()
end

---@param done boolean
function Search:show(done)
  if not self.plan.progress then return end
  local count, elapsed, left = #self.trials, self:elapsed(), nil
  if self.limit and count > 0 then left = (self.limit - count) * elapsed / count end
  if self.plan.budget.seconds then
    left = math.min(left or math.huge, self.plan.budget.seconds - elapsed)
  end
  self.plan.progress { title = self.plan.title, trials = count, failed = self.failed,
    limit = self.limit, best = self.best, seconds_left = left, done = done }
end

---@param point switchcl.Point
---@return any
function Search:configuration(point)
  local configuration = self.plan.configure(self.plan.space:params(point))
  self.owners[configuration] = point
  return configuration
end

--- Runs those of the points that the journal lacks. Returns false once the budget is spent.
---@param points switchcl.Point[]
---@return boolean
function Search:run_batch(points)
  local configurations, room = {}, (self.limit or math.huge) - #self.trials
  for _, point in ipairs(points) do
    if not self.by_key[self.plan.space.key(point)] and #configurations < room then
      configurations[#configurations + 1] = self:configuration(point)
    end
  end
  if room <= 0 or self:is_out_of_time() then return false end
  local failures = self.plan.compile(configurations)
  for i, configuration in ipairs(configurations) do
    local outcome = failures[i] or self.plan.worker:try(configuration, self.best and self.best.time)
    local culprit = self.owners[outcome.culprit]
    if culprit then self:record(self:entry(culprit, Worker.DAMAGE)) end
    self:record(self:entry(self.owners[configuration], outcome))
    self:show(false)
    if self:is_out_of_time() then return false end
  end
  return true
end

---@param name string
function Search:explore(name)
  local plan = self.plan
  local pool = Pool.new(plan.space, generator(plan.seed or 1),
    function() return self:is_out_of_time() end)
  local strategy, start = strategies[name](pool), table.move(plan.start, 1, #plan.start, 1, {})
  repeat
    local points = {}
    while #points < self.journal.batch do
      local point = table.remove(start, 1) or strategy.propose(points)
      if not point then break end
      if pool:has(point) then points[#points + 1] = pool:take(point) end
    end
    if not self:run_batch(points) then return end
    for _, point in ipairs(strategy.learn and points or {}) do
      strategy.learn(point, self.first_times[plan.space.key(point)])
    end
  until #points == 0
end

--- The fastest of many noisy trials is partly the luckiest, so the best few are measured again.
function Search:settle()
  while self.best and not self.finalists do
    local close, configurations = {}, {}
    for _, trial in ipairs(self.trials) do
      if trial.time and trial.time <= FINAL_MARGIN * self.best.time then
        close[#close + 1] = trial
      end
    end
    table.sort(close, function(a, b) return a.time < b.time end)
    for i = 1, math.min(#close, FINALISTS) do
      configurations[i] = self:configuration(close[i].point)
    end
    local rounds = self.best.time > 0.1 and 3 or FINAL_ROUNDS
    local samples, number, outcome = self.plan.worker:race(configurations, rounds)
    local lines = {}
    for i, own in ipairs(samples or {}) do
      lines[i] = self:entry(close[i].point,
        { status = "ok", samples = own, time = timing.median(own) })
    end
    self:record(samples and { finalists = lines }
      or self:entry(close[number].point, assert(outcome)))
  end
end

--- The strategy, and the most trials that there will be.
---@param plan switchcl.SearchPlan
---@return string, integer?
local function choose(plan)
  local count, budget = plan.space.listed and #plan.space.listed, plan.budget
  local fits = count and count <= (budget.trials or budget.seconds and 32 or DEFAULT_TRIALS)
  local name = plan.strategy or fits and "exhaustive" or "bayesian"
  local is_endless = not budget.seconds and name ~= "exhaustive"
  local limit = budget.trials or is_endless and DEFAULT_TRIALS or nil
  return name, count and math.min(count, limit or count) or limit
end

---@param plan switchcl.SearchPlan
---@return switchcl.TuneResult
return function(plan)
  local device, space = plan.device, plan.space
  local identity = {
    device = text.clean(device.name, 300),
    driver = text.clean(("%s, %s, %s"):format(device.platform, device.version, device.driver), 400),
    ["set of parameters"] =
      ("%016x"):format(core.checksum(text.literal { space.names, space.values })),
  }
  for name, value in pairs(plan.identity) do identity[name] = text.clean(value, 1000) end
  local journal <close> = Journal.open(plan.journal, identity, space, plan.ahead.jobs)
  local strategy, limit = choose(plan)
  local self = setmetatable({ plan = plan, journal = journal, trials = {}, by_key = {},
    first_times = {}, owners = {}, began = core.now(), limit = limit }, Search)
  for _, entry in ipairs(journal.entries) do
    local allowed = true -- `where` may have been tightened
    for _, line in ipairs(entry.finalists or { entry }) do
      allowed = allowed and space:allows(line.point)
    end
    if allowed then self:absorb(entry) end
  end
  local resumed = #self.trials
  self:take_stock()
  self:show(false)
  self:explore(strategy)
  self:settle()
  self:show(true)
  return Result.new { title = plan.title, device = identity.device, driver = identity.driver,
    names = space.names, values = space.values, strategy = strategy, checked = plan.checked,
    trials = self.trials, best = self.best, resumed = resumed, seconds = self:elapsed() }
end
