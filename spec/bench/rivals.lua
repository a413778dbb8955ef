-- Benchmarks whose rivals are whole processes.
local shell = require "spec.support.shell"
local timing = require "switchcl.timing"

local rivals = {}

-- The number that a process printed last.
function rivals.figure(output, status)
  return assert(status == 0 and tonumber(output:match "(%S+)%s*$"), output)
end

-- Calls the functions in turns, and returns the median of each one's results.
function rivals.medians(rounds, functions)
  local samples, medians = {}, {}
  for round = 1, rounds do
    for i, measure in ipairs(functions) do
      samples[i] = samples[i] or {}
      samples[i][round] = measure()
    end
  end
  for i = 1, #functions do medians[i] = timing.median(samples[i]) end
  return table.unpack(medians)
end

-- A function that runs a script, and returns the number that it prints.
function rivals.script(script, env)
  return function() return rivals.figure(shell.lua(script, env and env())) end
end

return rivals
