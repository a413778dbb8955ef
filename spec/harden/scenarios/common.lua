-- What the files of scenarios share. ../scenarios.lua explains them.
local compat = require "switchcl.compat"
local errors = require "switchcl.errors"
local shell = require "spec.support.shell"

local common = {
  all = {},
  folder = shell.folder(),
  ISOLATED = { place = "isolated" },
  IN_PROCESS = { place = "in process" },
  LONG = { place = "in process", slow = true, long = true },
}

function common.scenario(name, prepare, traits)
  table.insert(common.all, setmetatable({ name = name, prepare = prepare }, { __index = traits }))
end

function common.scoped(body)
  return function() return compat.scope(body) end
end

function common.build(device, source, options)
  return errors.check(device:build(source, options))
end

function common.matrix(device, dtype)
  return device:array({ { 1, 2, 3 }, { 4, 5, 6 }, { 7, 8, 10 } }, dtype)
end

-- For a call that must fail with these words. Any other error is passed on.
function common.refusal(words, action, ...)
  local ok, message = pcall(action, ...)
  if ok or not message:find(words, 1, true) then error(ok and "it was accepted" or message, 0) end
  return words
end

return common
