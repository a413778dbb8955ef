--- How long a configuration takes, by the device's events.
local core = require "switchcl.core"
local errors = require "switchcl.errors"
local text = require "switchcl.tune.text"
local times = require "switchcl.tune.times"
local timing = require "switchcl.timing"

local SAMPLES, ENOUGH_SAMPLES, ENOUGH_SECONDS = 7, 3, 0.5
local HOPELESS, LOSING = 3, 1.3 -- times the best so far: after one sample, and after ENOUGH_SAMPLES
local MAX_LAUNCHES, LONG_WAIT = 1024, 0.25
local SHORT_WAIT, LEAST_SHARE = 2e-3, 0.05 -- of a longer wait, which a true time should explain

--- One configuration, ready on a worker's device.
---@class switchcl.Candidate
---@field reset fun() puts the arguments back as they were given
---@field launch fun()
---@field check fun(): string?, switchcl.Status? what is wrong with the result of one launch
---@field further (fun(): switchcl.Candidate)[]? the same at the sizes that a winner must also pass

local measure = {}

---@param device switchcl.Device
---@param candidate switchcl.Candidate
---@param launches integer
---@return number seconds by the device's clock
---@return number wait by the host's
local function time_launches(device, candidate, launches)
  candidate.reset()
  device:finish()
  local began = core.now()
  local event = device:time(function()
    for _ = 1, launches do candidate.launch() end
  end)
  local seconds = event:seconds()
  event:close()
  return seconds, core.now() - began
end

--- A launch that is shorter than a tick of the device's clock is repeated until it shows. So is one
--- for which the host waited far longer than that clock says. If the wait then grows with the
--- launches, the clock is wrong; if not, the host was busy or the device is far away.
---@param device switchcl.Device
---@param candidate switchcl.Candidate
---@return number seconds
function measure.once(device, candidate)
  local launches, last_wait, doubted = 1, 0, nil
  while true do
    local seconds, wait = time_launches(device, candidate, launches)
    if times.is_possible(seconds / launches) then
      if wait < SHORT_WAIT or seconds >= LEAST_SHARE * wait then
        -- Repeats add the gaps between launches, which are shorter than any wait that is doubted.
        local each = seconds / launches
        return doubted and each < SHORT_WAIT / 2 and doubted or each
      end
      doubted = doubted or seconds / launches
      if wait < 2 * last_wait then return doubted end
    end
    if launches == MAX_LAUNCHES or math.min(wait, last_wait) > LONG_WAIT then
      errors.raise("argument", "%d launches took %s by the device's clock, and %s by the host's; "
        .. "is the global size 0, or that clock faulty?", launches,
        seconds == 0 and "no time" or text.duration(seconds), text.duration(wait))
    end
    launches, last_wait = launches * 4, wait
  end
end

--- The samples of a candidate that has been warmed up.
---@param device switchcl.Device
---@param candidate switchcl.Candidate
---@param best number? the time to beat
---@param due number? when to take no more, by core.now
---@return number[]
function measure.samples(device, candidate, best, due)
  local samples, least, total = {}, math.huge, 0
  repeat
    local seconds = measure.once(device, candidate)
    samples[#samples + 1], least, total = seconds, math.min(least, seconds), total + seconds
    local behind = least / (best or math.huge)
    -- One short sample can be all noise, and more cost next to nothing.
    local hopeless = behind > HOPELESS and total > ENOUGH_SECONDS / 20
    local settled = #samples >= ENOUGH_SAMPLES and (behind > LOSING or total > ENOUGH_SECONDS)
  until hopeless or settled or #samples == SAMPLES or core.now() >= (due or math.huge)
  return samples
end

--- Whether the first of two series that are measured in turns has lost more than one round.
---@param samples number[]
---@param others number[]
---@return boolean
function measure.has_lost(samples, others)
  local losses = 0
  for i, seconds in ipairs(samples) do losses = losses + (seconds < others[i] and 0 or 1) end
  return losses > 1
end

--- Whether the first of two series that were measured in turns is faster beyond noise: by 2% in
--- the median, and in all rounds but one, which chance gives once in 50 with nine rounds.
---@param samples number[]
---@param others number[]
---@return boolean
function measure.is_clearly_faster(samples, others)
  return not measure.has_lost(samples, others)
    and timing.median(samples) < 0.98 * timing.median(others)
end

return measure
