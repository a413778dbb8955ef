-- A line for each function, method, operator and field of the Lua module, with its type.
local cl = require "switchcl"
local keep = require("spec.support.portable").keep
local probes = require "switchcl.probes"

-- The tuner's results are plain tables, whose other keys are its own.
local DOCUMENTED = {
  tuning = " best trials checked strategy seconds resumed report save __tostring ",
  trial = " params status time samples ",
}
local IMPLICIT = { __gc = true, __index = true, __name = true }

local function is_public(kind, key)
  return not IMPLICIT[key] and (not DOCUMENTED[kind] or DOCUMENTED[kind]:find(" " .. key .. " "))
end

local function working_runtime()
  for _, runtime in ipairs(cl.runtimes()) do
    if runtime.name == "oclgrind" then return runtime end
  end
  error "Oclgrind is missing"
end

-- One of each kind of thing that the module gives out.
local function specimens(device)
  local source = "kernel void k(global float *x) { *x = 1; }"
  local program, array = assert(device:build(source)), device:array { { 1 } }
  local kernel, struct, runtime = program:kernel "k", cl.struct("S", "int x;"), working_runtime()
  local tuning = cl.tune { device = device, source = source, kernel = "k", params = { A = { 1 } },
    launch = { global = 1 }, args = { array }, progress = false }
  local image = device:image(device:ones { 1, 1, 4 }, { order = "rgba" })
  local profile = cl.profile(function() kernel({ global = 1 }, array) end)
  return {
    ["cl.fft"] = cl.fft, ["cl.linalg"] = cl.linalg, image = image, sampler = device:sampler {},
    queue = device:queue(), memory = device:pinned(4), transfer = array:read_later(),
    pending_build = device:build_later(source), profile = profile, profile_row = profile.rows[1],
    profile_totals = profile.totals,
    cl = cl, ["cl.blas"] = cl.blas, probes = probes, device = device, array = array,
    program = program, kernel = kernel, event = kernel({ global = 1, event = true }, array),
    expression = cl.elementwise "x + 1", struct = struct, struct_field = struct.fields[1],
    struct_value = struct { x = 1 }, struct_array = device:structs(1, struct), runtime = runtime,
    device_info = runtime.devices[1], store = cl.store(), gemm_family = cl.gemm_families()[1],
    gemm_choice = cl.explain_gemm(array, array), tuning = tuning, trial = tuning.best,
  }
end

-- An object cannot list its keys, so each word of `text` is tried as one.
return function(text)
  local device = keep(assert(cl.open { runtime = "oclgrind", timeout = 300 }))
  local keys, facts = {}, {}
  for word in text:gmatch "[%a_][%w_]*" do keys[word] = true end
  for kind, object in pairs(specimens(device)) do
    for key in pairs(keys) do
      local holder = key:find "^__" and (getmetatable(object) or {}) or object
      local found, value = pcall(function() return holder[key] end)
      if found and value ~= nil and is_public(kind, key) then
        facts[#facts + 1] = ("%s.%s: %s"):format(kind, key, type(value))
      end
    end
  end
  table.sort(facts)
  return facts
end
