--- What the stages of a GEMM tuning share: the worker, the budget, and ways to compare plans.
local Ahead = require "switchcl.tune.ahead"
local Space = require "switchcl.tune.space"
local Worker = require "switchcl.tune.worker"
local core = require "switchcl.core"
local errors = require "switchcl.errors"
local measure = require "switchcl.tune.measure"
local operands = require "switchcl.tune.gemm.operands"
local search = require "switchcl.tune.search"
local subject = require "switchcl.tune.gemm.subject"
local text = require "switchcl.tune.text"
local timing = require "switchcl.timing"

local ROUNDS = 9
local SEARCH_SHARE = 0.75 -- of the time; the rest is for checking the winner
local FLIPS = { {}, { flip_a = true }, { flip_b = true }, { flip_a = true, flip_b = true } }

--- One search, over some of a family's parameters.
---@class switchcl.Stage
---@field name string
---@field product switchcl.Product
---@field params table<string, integer[]>
---@field where (fun(params: table): any)?
---@field kernel fun(params: table): string
---@field start table[]?
---@field weight number its share of the budget, beside the weights of those still to come

---@class switchcl.GemmSession
---@field device switchcl.Device
---@field searches switchcl.TuneResult[]
---@field private common table from options.read
---@field private worker switchcl.Worker
---@field private ahead switchcl.Ahead
---@field private deadline number? for the searches
---@field private due number? for the checks that follow them
---@field private trials_left integer?
---@field private weight_left number
---@field private slowest number seconds that a call of `try` has taken
---@field private subjects table<switchcl.Product, switchcl.Subject>
---@field private explained table the last product that was asked about, and its arrays
local Session = {}
Session.__index = Session

---@param common table
---@return switchcl.GemmSession
function Session.new(common)
  local worker = Worker.new(common.device, common.timeout)
  return setmetatable({ device = common.device, common = common, worker = worker,
    ahead = Ahead.new(worker.opening, common.jobs), subjects = setmetatable({}, { __mode = "k" }),
    explained = {}, searches = {}, slowest = 0 }, Session)
end

function Session:close()
  self.worker:close()
  self.ahead:close()
end

--- Sets what the next stages, and the checks of their winners, may spend between them.
---@param seconds number?
---@param trials integer?
function Session:allow(seconds, trials)
  self.deadline = seconds and core.now() + SEARCH_SHARE * seconds
  self.due, self.trials_left, self.searches = seconds and core.now() + seconds, trials, {}
end

--- Says what the weights of the stages to come add up to.
---@param weight number
function Session:expect(weight)
  self.weight_left = weight
end

--- Whether the searches have room for more than that many trials, were each as slow as the slowest.
---@param trials integer
---@return boolean
function Session:affords(trials)
  return core.now() + trials * self.slowest < (self.deadline or math.huge)
    and (self.trials_left or math.huge) > trials
end

---@return boolean
function Session:is_spent()
  return not self:affords(0)
end

---@return boolean
function Session:is_overdue()
  return core.now() >= (self.due or math.huge)
end

--- As cl.explain_gemm, but nil, message, kind if the plan does not suit.
---@param product switchcl.Product
---@param request { kernel: string?, backend: string?, flip_a: boolean?, flip_b: boolean? }
---@return switchcl.GemmChoice?, string?, switchcl.Kind?
function Session:explain(product, request)
  local last = self.explained
  if last.product ~= product or last.flip_a ~= request.flip_a or last.flip_b ~= request.flip_b then
    last = { product = product, flip_a = request.flip_a, flip_b = request.flip_b,
      operands.make(self.device, "empty", product, request) }
    self.explained = last
  end
  return errors.attempt(core.explain_gemm, last[1], last[2],
    operands.options(product, last[3], request.kernel, request.backend))
end

---@private
---@param product switchcl.Product
function Session:use(product)
  self.subjects[product] = self.subjects[product] or subject(product)
  self.worker:use(self.subjects[product])
end

--- GEMM gives its compiler two minutes, so a plan that is late here is not given a second chance.
---@private
---@param product switchcl.Product
---@param plans switchcl.GemmPlan[]
---@param within number? seconds, if fewer than the timeout
---@return table<integer, switchcl.Outcome>
function Session:compile(product, plans, within)
  local tasks, failures, seconds = {}, {}, math.min(self.common.timeout, within or math.huge)
  for i, plan in ipairs(plans) do tasks[i] = { product = product, plan = plan } end
  for i, late in pairs(self.ahead:compile(tasks, seconds, within)) do
    failures[i] = late and { status = "timeout",
      reason = ("it did not compile and run within %s"):format(text.duration(seconds)) } or nil
  end
  return failures
end

---@param product switchcl.Product
---@param kernel string
---@return switchcl.Outcome
function Session:try(product, kernel)
  self:use(product)
  local began = core.now()
  local outcome = assert(self.worker:try({ kernel = kernel }, 0, self.due))
  self.slowest = math.max(self.slowest, core.now() - began)
  return outcome
end

---@private
---@param weight number
---@return table
function Session:take_share(weight)
  local share = weight / math.max(self.weight_left, weight)
  self.weight_left = self.weight_left - weight
  return { seconds = self.deadline and (self.deadline - core.now()) * share,
    trials = self.trials_left and math.ceil(self.trials_left * share) }
end

--- Nil if the device can run none of it.
---@private
---@param stage switchcl.Stage
---@return switchcl.Space?
function Session:space_of(stage)
  local no_odd = self.device:verdict "odd-unroll" == false
  return (errors.attempt(Space.new, stage.params, function(params)
    for _, value in pairs(no_odd and params or {}) do
      if value > 1 and value % 2 == 1 then return false end
    end
    return (not stage.where or stage.where(params))
      and self:explain(stage.product, { kernel = stage.kernel(params) })
  end))
end

--- Returns the stage's trials that were ok, best first.
---@param stage switchcl.Stage
---@return switchcl.Trial[]
function Session:search(stage)
  local product, common, budget = stage.product, self.common, self:take_share(stage.weight)
  local space = not self:is_spent() and self:space_of(stage)
  if not space then return {} end
  local start, title = {}, ("%s %s %s"):format(stage.name, product.dtype, operands.size(product))
  for _, params in ipairs(stage.start or {}) do start[#start + 1] = space:point(params) end
  local identity = { ["version of switchcl"] = core.version,
    product = ("%s to %s, %s math"):format(title, product.out, product.math or "exact") }
  self:use(product)
  local result = search {
    title = title, device = self.device, space = space, start = start, worker = self.worker,
    ahead = self.ahead, identity = identity, checked = true, budget = budget,
    strategy = common.strategy, seed = common.seed, progress = common.progress,
    journal = common.journal and ("%s-%s.jsonl"):format(common.journal, (title:gsub(" ", "-"))),
    configure = function(params) return { kernel = stage.kernel(params) } end,
    compile = function(plans, within) return self:compile(product, plans, within) end,
  }
  self.searches[#self.searches + 1] = result
  self.trials_left = self.trials_left and self.trials_left - #result.trials
  return result:ranking()
end

---@class switchcl.Duel
---@field wins boolean whether the challenger is faster beyond noise, or the holder does not work
---@field time number? the challenger's
---@field holder_time number?

---@param product switchcl.Product
---@param challenger string
---@param holder string
---@return switchcl.Duel
function Session:duel(product, challenger, holder)
  if challenger == holder then return { wins = false } end
  self:use(product)
  local samples, failed = self.worker:race({ { kernel = challenger }, { kernel = holder } }, ROUNDS,
    function(so_far) return measure.has_lost(so_far[1], so_far[2]) end)
  if not samples then
    local time = failed == 2 and self:try(product, challenger).time or nil
    return { wins = time ~= nil, time = time }
  end
  return { wins = measure.is_clearly_faster(samples[1], samples[2]),
    time = timing.median(samples[1]), holder_time = timing.median(samples[2]) }
end

--- Checks kernels with every transposition and with both factors, at sizes that fit no tile and at
--- sizes that let fast paths run. GEMM does not use a plan where it does not suit, nor does this.
---@param product switchcl.Product
---@param kernels string[]
---@return string? problem
function Session:find_fault(product, kernels)
  -- The family `vector` suits only a few rows, and would else pass unchecked.
  local few = product.m > 1 and product.m <= 4 and { product.m, 197, 263 } or nil
  for _, sizes in ipairs { { 131, 197, 263 }, { 256, 128, 384 }, few } do
    local m, n = product.m == 1 and 1 or sizes[1], product.n == 1 and 1 or sizes[2]
    local other, plans = operands.resized(product, m, n, sizes[3]), {}
    other.scaled, other.batch = true, product.batch and 3
    for _, kernel in ipairs(kernels) do
      for _, flips in ipairs(FLIPS) do
        local plan = { kernel = kernel, flip_a = flips.flip_a, flip_b = flips.flip_b }
        plans[#plans + 1] = self:explain(other, plan) and plan or nil
      end
    end
    self:use(other)
    local failures = self:compile(other, plans)
    for i, plan in ipairs(plans) do
      local outcome = failures[i] or assert(self.worker:try(plan, 0, self.due))
      if outcome.status ~= "ok" then
        return ("at %s%s%s: %s"):format(operands.size(other),
          plan.flip_a and ", a transposed" or "", plan.flip_b and ", b transposed" or "",
          outcome.reason)
      end
    end
  end
end

return Session
