--- Wall-clock timing of work on a device, launches from Lua included.
local compat = require "switchcl.compat"
local core = require "switchcl.core"

local timing = {}

---@param values number[]
---@return number
function timing.median(values)
  local sorted = compat.move(values, 1, #values, 1, {})
  table.sort(sorted)
  return (sorted[math.ceil(#sorted / 2)] + sorted[math.floor(#sorted / 2) + 1]) / 2
end

--- Times rivals in turns, so that a noisy machine treats them alike.
--- `finish` waits for what `run` has queued; `rest` is called after a turn, and is not timed.
---@param rivals { run: function, finish: function, rest: function? }[]
---@param rounds integer
---@param seconds number how long to keep one rival busy in each round, at least
---@return number[] medians seconds for each call of `run`
function timing.compare(rivals, rounds, seconds)
  local function measure(rival, calls)
    local start = core.now()
    for _ = 1, calls do rival.run() end
    rival.finish()
    local elapsed = core.now() - start
    if rival.rest then rival.rest() end
    return elapsed / calls
  end
  local calls, samples, medians = {}, {}, {}
  for i, rival in ipairs(rivals) do
    measure(rival, 1)
    calls[i], samples[i] = 1, {}
  end
  -- A few short calls are mostly the wait for their result, and the machine may stall in any turn.
  -- So the count of calls follows the fastest turn so far, and the first turns only set it.
  local function take_turn(i)
    local each = measure(rivals[i], calls[i])
    calls[i] = math.max(calls[i], math.ceil(seconds / math.max(each, 1e-6)))
    return each
  end
  for i = 1, #rivals do
    if take_turn(i) < seconds / 20 then take_turn(i) end
  end
  for round = 1, rounds do
    for i = 1, #rivals do samples[i][round] = take_turn(i) end
  end
  for i = 1, #rivals do medians[i] = timing.median(samples[i]) end
  return medians
end

return timing
