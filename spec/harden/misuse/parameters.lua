-- Kinds of parameter. Each has a `good` value, and a list of bad ones: { value, words, ... }, where
-- the error must hold one of the words to count as naming its cause.
local cl = require "switchcl"

local P = {}

function P.kind(good, ...)
  local kind = { good = good }
  for _, cases in ipairs { ... } do table.move(cases, 1, #cases, #kind + 1, kind) end
  return kind
end

function P.with(kind, good) return P.kind(good, kind) end

-- The same, but values of the types named are not bad.
function P.without(kind, types)
  local lenient = { good = kind.good }
  for _, case in ipairs(kind) do
    if case.label or not types:find(type(case[1])) then lenient[#lenient + 1] = case end
  end
  return lenient
end

function P.optional(kind, good) return P.with(P.without(kind, "nil"), good) end

-- The same, but these words too name any cause.
function P.mentioning(words, kind)
  local lenient = { good = kind.good }
  for i, case in ipairs(kind) do
    lenient[i] = { case[1], words, label = case.label, keys = case.keys, table.unpack(case, 2, 6) }
  end
  return lenient
end

local SAMPLES = { boolean = true, number = 3, string = "text", table = { 1 }, userdata = io.stdout,
  ["function"] = print }

-- A value of each type that is not among those named, and nil.
function P.other_than(types)
  local cases = { { nil, "nil", "no value" } }
  for name, value in pairs(SAMPLES) do
    if not types:find(name) then cases[#cases + 1] = { value, name, "FILE*", tostring(value) } end
  end
  return cases
end

-- A table of options, with a kind for each key. The case of a misspelt key also holds the `keys`.
function P.options(keys)
  local function fill(key, value)
    local options = {}
    for name, kind in pairs(keys) do options[name] = P.value(kind) end
    if key then options[key] = value end
    return options
  end
  local kind = P.kind(P.fresh(fill), P.other_than "table")
  for name, option in pairs(keys) do
    local misspelt = name .. name:sub(-1)
    kind[#kind + 1] = { P.fresh(fill, misspelt, 1), misspelt, label = misspelt, keys = keys }
    for _, case in ipairs(option) do
      kind[#kind + 1] = { P.fresh(function() return fill(name, P.value { good = case[1] }) end),
        label = name .. " = " .. tostring(case.label or case[1]), keys = case.keys,
        table.unpack(case, 2, 6) }
    end
  end
  return kind
end

-- Stands for what `make(...)` returns at the time of the call.
local Fresh = {}
function P.fresh(make, ...) return setmetatable({ make, table.pack(...) }, Fresh) end

function P.value(kind)
  local good = kind.good
  if getmetatable(good) ~= Fresh then return good end
  return good[1](table.unpack(good[2], 1, good[2].n))
end

-- ---- Numbers and text

local NEGATIVE = { { -3, "-3", "negative", "positive", "at least" } }
P.FRACTIONAL = { { 1.5, "1.5" }, { 2.0 ^ 70, "e+21" }, { 0 / 0, "nan" }, { math.huge, "inf" } }

P.boolean = P.kind(false, P.other_than "boolean")
P.truth = P.kind(true) -- as in Lua's own library, any value is true or false
P.number = P.kind(1, P.other_than "number")
P.integer = P.kind(1, P.number, P.FRACTIONAL)
P.count = P.kind(1, P.integer, NEGATIVE)
P.seconds = P.kind(60, P.number, NEGATIVE, { { 0 / 0, "positive" } })
P.scalar = P.kind(1, P.other_than "number", { { { re = 1, img = 2 }, "table" } })
P.callback = P.kind(function() return true end, P.other_than "function")
P.handle = P.kind(nil, P.other_than "")

function P.string(good) return P.kind(good, P.other_than "string") end
function P.text(good) return P.kind(good, P.string(), { { "a\0b", "NUL" } }) end
function P.choice(good) return P.kind(good, P.string(), { { "nonesuch", "nonesuch" } }) end
P.dtype = P.choice "f32"

-- ---- Lists

local cyclic, deep = {}, { 1 }
cyclic[1] = cyclic
for _ = 1, 100000 do deep = { deep } end
P.CYCLIC, P.DEEP = cyclic, deep

-- One integer, or a list of them.
function P.integers(good, item)
  local kind = P.kind(good, P.other_than "number table", {
    { cyclic, "table" }, { deep, "table" }, { { 1, 1, 1, 1, 1, 1, 1, 1, 1 }, "at most" },
    { { 1, [3] = 1 }, "list", "nil", label = "a list with a gap" },
    { { 1, size = 1 }, "list", "size", label = "a list with a name in it" } })
  for _, case in ipairs(item or P.integer) do
    if case[1] ~= nil then
      local label = ("{ %s }"):format(tostring(case[1]))
      kind[#kind + 1] = { { case[1] }, label = label, table.unpack(case, 2, 6) }
    end
  end
  return kind
end

P.shape = P.kind({ 2, 2 }, P.integers(nil, P.count), NEGATIVE, P.FRACTIONAL, {
  { { 2 ^ 40, 2 ^ 40 }, "overflow" }, { math.maxinteger, "overflow" } })

P.NESTED = {
  { { { 1, 2 }, { 3 } }, "ragged" }, { { { 1, 2 }, 3 }, "ragged" },
  { { 1, { 2 } }, "ragged", "[2]: expected a number" }, { cyclic, "cyclic" },
  { { { 1 }, cyclic }, "cyclic", "[2][1]: expected a number" }, { deep, "deep" },
  { { 1, "2" }, "string" }, { { 1, [3] = 3 }, "gap", "nil" }, { { 1e39 }, "1e+39" },
}

-- ---- Objects

local function open() return assert(cl.open { runtime = "oclgrind", isolate = false }) end
P.dev = open()
local other_device = open()

-- `make(device)` gives an object.
function P.object(make)
  local closed = make(P.dev)
  closed:close()
  return P.kind(P.fresh(make, P.dev), P.other_than "", { { closed, "closed" } })
end

-- For the first argument of `close` and the like, which take a closed object too.
function P.open_or_closed(kind) return P.kind(kind.good, P.other_than "") end

P.closable_device = P.object(open)
P.device = P.with(P.closable_device, P.dev)

function P.array(shape, dtype)
  return P.object(function(device) return device:ones(shape or { 2, 2 }, dtype) end)
end

-- An array that must be on the same device as another argument.
function P.second_array(shape, dtype)
  local kind = P.array(shape, dtype)
  local foreign = other_device:ones(shape or { 2, 2 }, dtype)
  return P.kind(kind.good, kind, { { foreign, "copy it across" } })
end

return P
