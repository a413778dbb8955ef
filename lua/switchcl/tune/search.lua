--- The engine of cl.tune and cl.tune_gemm: proposes, compiles, tries and journals configurations
--- until the budget is spent, and then races the best.
local Journal = require "switchcl.tune.journal"
local Pool = require "switchcl.tune.pool"
local Result = require "switchcl.tune.result"
local Worker = require "switchcl.tune.worker"
local compat = require "switchcl.compat"
local core = require "switchcl.core"
local generator = require "switchcl.tune.random"
local is_same_check = require("switchcl.tune.identity").is_same_check
local strategies = require "switchcl.tune.strategy"
local text = require "switchcl.tune.text"
local timing = require "switchcl.timing"

local DEFAULT_TRIALS = 200
local FINALISTS, FINAL_MARGIN, FINAL_ROUNDS = 5, 1.5, 9
local MAX_OVERHEAD = 0.1 -- seconds; more in a trial is its build, which a finalist has cached
local GRACE = 0.25 -- seconds for drawing the first batch, however short the budget

---@class switchcl.SearchPlan
---@field title string
---@field device switchcl.Device
---@field space switchcl.Space
---@field worker switchcl.Worker with its subject
---@field ahead switchcl.Ahead
---@field configure fun(params: switchcl.Params): any gives the worker's configuration
---@field compile fun(configurations: any[], within: number): table<integer, switchcl.Outcome>
---@field launch_of (fun(params: switchcl.Params): string?)? must be the same for a trial to count
---@field check switchcl.CheckIdentity? how its trials are judged
---@field began number? when the budget started, if that was earlier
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
---@field compile_seconds number that the last batch took
---@field trial_seconds number that the last sound trial took, with its check
---@field limit integer?
---@field best switchcl.Trial?
---@field fastest switchcl.Trial? the same, unless this one is only partly checked
---@field failed integer
---@field finalists switchcl.Trial[]? unless there have been trials since their race
local Search = {}
Search.__index = Search

---@return number
function Search:elapsed()
  return core.now() - self.began
end

--- When the budget ends, by core.now.
---@return number
function Search:due()
  return self.began + (self.plan.budget.seconds or math.huge)
end

--- There is always time for a first trial.
---@return number
function Search:seconds_left()
  return #self.trials > 0 and self:due() - core.now() or math.huge
end

--- How many rounds the race has, and what each finalist adds to it.
---@return integer, number seconds
function Search:race_size()
  local time = self.fastest and self.fastest.time or 0
  local rounds = time > 0.1 and 3 or FINAL_ROUNDS
  return rounds, math.max((rounds + 1) * time, math.min(self.trial_seconds, MAX_OVERHEAD))
end

--- Whether one more trial would take the time that the finalists' race needs.
---@param before number? seconds of work that must come first
---@return boolean
function Search:is_out_of_time(before)
  local _, each = self:race_size()
  local race = math.min(FINALISTS * each, (self.plan.budget.seconds or 0) / 4)
  return self:seconds_left() <= (before or 0) + self.trial_seconds + race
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
    trial.partly_checked = line.partly_checked and true or nil
    if self.finalists then self.finalists[i] = trial end
    self.began = math.min(self.began, core.now() - line.elapsed)
  end
end

function Search:take_stock()
  local function faster(trial, other)
    return trial.time and (not other or trial.time < other.time) and trial or other
  end
  self.best, self.fastest, self.failed = nil, nil, 0
  for _, trial in ipairs(self.finalists or self.trials) do
    self.fastest = faster(trial, self.fastest)
    if not trial.partly_checked then self.best = faster(trial, self.best) end
  end
  for _, trial in ipairs(self.trials) do self.failed = self.failed + (trial.time and 0 or 1) end
end

---@param point switchcl.Point
---@param outcome switchcl.Outcome
---@return table
function Search:entry(point, outcome)
  local params, launch_of = self.plan.space:params(point), self.plan.launch_of
  return {
    params = params, point = point, launch = launch_of and launch_of(params),
    check = self.plan.check, status = outcome.status,
    reason = outcome.reason, time = outcome.time, samples = outcome.samples,
    build_time = outcome.build_time, elapsed = self:elapsed(), date = os.date "!%Y-%m-%dT%H:%M:%SZ",
    revised = self.by_key[self.plan.space.key(point)] and true,
    partly_checked = outcome.partly_checked, unconfirmed = outcome.unconfirmed,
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
  if room <= 0 or self:is_out_of_time(self.compile_seconds) then return false end
  local began = core.now()
  local failures = self.plan.compile(configurations, self:seconds_left())
  self.compile_seconds = core.now() - began
  for i, configuration in ipairs(configurations) do
    if self:is_out_of_time() then return false end
    began = core.now()
    local outcome = failures[i] or self.plan.worker:try(configuration, self.best and self.best.time,
      self:due(), #self.trials > 0)
    if not outcome then return false end
    if outcome.time then self.trial_seconds = core.now() - began end
    local culprit = self.owners[outcome.culprit]
    if culprit then self:record(self:entry(culprit, Worker.DAMAGE)) end
    self:record(self:entry(self.owners[configuration], outcome))
    self:show(false)
  end
  return true
end

--- A strategy meets a journal's trials by proposing them again. Those that another strategy, seed
--- or release chose are left over once it proposes a new one, and it is told of them then.
---@param strategy switchcl.Strategy
---@param pool switchcl.Pool
---@param points switchcl.Point[] its next batch
function Search:hand_over(strategy, pool, points)
  local key, is_replay = self.plan.space.key, true
  for _, point in ipairs(points) do is_replay = is_replay and self.by_key[key(point)] ~= nil end
  for _, trial in ipairs(strategy.adopts and not is_replay and self.trials or {}) do
    if not pool:has_given(trial.point) then
      strategy.learn(pool:take(trial.point), self.first_times[key(trial.point)])
    end
  end
end

---@param name string
function Search:explore(name)
  local plan, latest_start = self.plan, math.max(self:due(), core.now() + GRACE)
  local pool = Pool.new(plan.space, generator(plan.seed or 1), function()
    if not plan.budget.seconds then return false end
    return #self.trials == 0 and core.now() > latest_start or self:is_out_of_time()
  end)
  local strategy, start = strategies[name](pool), compat.move(plan.start, 1, #plan.start, 1, {})
  repeat
    local points = {}
    while #points < self.journal.batch and not pool.expired() do
      local point = table.remove(start, 1) or strategy.propose(points)
      if not point then break end
      if pool:has(point) then points[#points + 1] = pool:take(point) end
    end
    if #self.trials == 0 then points[1] = points[1] or pool:take(plan.space.example) end
    self:hand_over(strategy, pool, points)
    if not self:run_batch(points) then return end
    for _, point in ipairs(strategy.learn and points or {}) do
      strategy.learn(point, self.first_times[plan.space.key(point)])
    end
  until #points == 0
end

--- The fastest of many noisy trials is partly the luckiest, so the best few are measured again:
--- as many as there is time for.
function Search:settle()
  while self.fastest and not self.finalists do
    local close, configurations = {}, {}
    local rounds, each = self:race_size()
    local room = math.min(FINALISTS, self:seconds_left() / each)
    if room < 1 then return end
    for _, trial in ipairs(self.trials) do
      if trial.time and trial.time <= FINAL_MARGIN * self.fastest.time then
        close[#close + 1] = trial
      end
    end
    table.sort(close, function(a, b) return a.time < b.time end)
    for i = 1, math.min(#close, math.floor(room)) do
      configurations[i] = self:configuration(close[i].point)
    end
    local samples, number, outcome = self.plan.worker:race(configurations, rounds, nil, self:due())
    if not samples and not outcome then return end
    local lines = {}
    for i, own in ipairs(samples or {}) do
      lines[i] = self:entry(close[i].point,
        { status = "ok", samples = own, time = timing.median(own) })
    end
    self:record(samples and { finalists = lines }
      or self:entry(close[number].point, assert(outcome)))
  end
end

--- False for an entry of the journal that `where` now refuses, that had another check, that had
--- another launch or failed for lack of one, or whose failure may not have been its own.
---@param plan switchcl.SearchPlan
---@param entry table
---@return boolean
local function still_holds(plan, entry)
  for _, line in ipairs(entry.finalists or { entry }) do
    if line.unconfirmed or Worker.was_killed(line) then return false end
    if not plan.space:allows(line.point) then return false end
    if not is_same_check(line.check, plan.check) then return false end
    local launch = (line.launch or line.reason) and plan.launch_of
      and plan.launch_of(plan.space:params(line.point))
    if launch and launch ~= line.launch then return false end
  end
  return true
end

--- The strategy, and the most trials that there will be.
---@param plan switchcl.SearchPlan
---@return string, integer?
local function choose(plan)
  local count, budget = plan.space.listed and #plan.space.listed, plan.budget
  local fits = count and count <= (budget.trials or budget.seconds and 32 or DEFAULT_TRIALS)
  local name = plan.strategy or fits and "exhaustive" or "forest"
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
    ["set of parameters"] = core.checksum(text.literal { space.names, space.values }),
  }
  for name, value in pairs(plan.identity) do identity[name] = text.clean(value, 1000) end
  return compat.scope(function(keep)
    local journal = keep(Journal.new(plan.ahead.jobs))
    journal:open(plan.journal, identity, space)
    local strategy, limit = choose(plan)
    local self = setmetatable({ plan = plan, journal = journal, trials = {}, by_key = {},
      first_times = {}, owners = {}, began = plan.began or core.now(), limit = limit,
      compile_seconds = 0, trial_seconds = 0 }, Search)
    for _, entry in ipairs(journal.entries) do
      if still_holds(plan, entry) then self:absorb(entry) end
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
  end)
end
