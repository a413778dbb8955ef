local P = require "spec.harden.misuse.parameters"
local api = require "spec.harden.misuse.api"
local cl = require "switchcl"
local core = require "switchcl.core"

-- Lua itself chooses the arguments of these.
local IMPLICIT = { __gc = true, __close = true, __index = true, __tostring = true }

local public = {}
local function gather(prefix, functions)
  for name, value in pairs(functions) do
    if type(value) == "function" and not IMPLICIT[name] then public[prefix .. name] = value end
    if type(value) == "table" and prefix == "cl." then gather(prefix .. name .. ".", value) end
  end
end
gather("cl.", cl)
gather("probes.", require "switchcl.probes")
gather("memory.", { to_bytes = cl.memory(1).to_bytes })
local Result = require "switchcl.tune.result"
gather("tuning.", { report = Result.report, save = Result.save })
for name, value in pairs(core) do
  if type(value) == "table" and value.metatable then
    gather(name .. ".", value.methods)
    gather(name .. ".", value.metatable)
  end
end

local function sorted_keys(set, except)
  local keys = {}
  for key in pairs(set) do keys[#keys + 1] = not (except and except[key]) and key or nil end
  table.sort(keys)
  return keys
end

-- Calls it with good values, but for one.
local function call(name, position, bad)
  local entry, arguments = api[name], {}
  for i, kind in ipairs(entry) do
    arguments[i] = P.value(i == position and { good = bad } or kind)
  end
  return pcall(public[name], table.unpack(arguments, 1, #entry))
end

-- What is amiss with the answer to a bad value; nil if nothing is.
local function judge(case, accepted, message)
  if accepted then return "it was accepted" end
  local kind, cause = tostring(message):match "^switchcl: (%l+): (.*)"
  if not kind or kind == "crash" or kind == "device" then return message end
  if case.keys then -- the error lists the real ones
    local known = cause:match "known keys: (.*)" or cause:match "it has: (.*)"
    if not known then return "no keys are listed in: " .. message end
    for key in known:gmatch "[%w_]+" do
      if not case.keys[key] then return ("add the option '%s' to misuse/api.lua"):format(key) end
    end
  end
  for _, words in ipairs { table.unpack(case, 2, 6) } do
    if cause:find(words, 1, true) then return nil end
  end
  return ("'%s' is not in: %s"):format(case[2], message)
end

describe("misuse", function()
  lazy_setup(function() cl.use(P.dev) end)

  it("is tried on every public function", function()
    assert.same({}, sorted_keys(public, api), "add these to spec/harden/misuse/api.lua")
    assert.same({}, sorted_keys(api, public), "these are not public")
  end)

  local groups = {}
  for _, name in ipairs(sorted_keys(api)) do
    local prefix = name:match "^(.*)%."
    groups[prefix] = groups[prefix] or {}
    table.insert(groups[prefix], public[name] and name)
  end

  for _, prefix in ipairs(sorted_keys(groups)) do
    it(("of %s.* gets an error that names its cause"):format(prefix), function()
      local faults = {}
      for _, name in ipairs(groups[prefix]) do
        if not api[name].uncalled then assert(call(name)) end
        for position, kind in ipairs(api[name]) do
          for _, case in ipairs(kind) do
            local fault = judge(case, call(name, position, case[1]))
            faults[#faults + 1] = fault and ("%s, argument %d, %s: %s"):format(name, position,
              case.label or tostring(case[1]):match "[^\n]*":sub(1, 40), fault)
          end
        end
      end
      assert(#faults == 0, table.concat(faults, "\n"))
    end)
  end
end)
