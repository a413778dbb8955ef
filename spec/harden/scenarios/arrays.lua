-- Arrays and structs.
local cl = require "switchcl"
local common = require "spec.harden.scenarios.common"
local errors = require "switchcl.errors"

local scenario, matrix, scoped = common.scenario, common.matrix, common.scoped
local build = common.build
local IN_PROCESS = common.IN_PROCESS

scenario("making arrays", function(device)
  return function()
    return { matrix(device):to_table(), device:zeros(3, "c64"):to_table(),
      device:from_bytes("abcd", { 2, 2 }, "u8"):to_bytes(), device:random(4, "f32", 1):to_table(),
      device:empty(2 ^ 14):assign(2):view({ shape = 2, strides = 9 }):to_table() }
  end
end)

scenario("copying and printing", function(device)
  local a = matrix(device)
  return function()
    local copy = a:t():copy()
    copy:assign(copy:t())
    copy:view({ shape = 2, strides = 4 }):assign(("ff"):pack(11, 12))
    return { tostring(copy), copy.shape, copy:t():to_table() }
  end
end)

scenario("using a second queue, and transfers that end later", function(device)
  return scoped(function(keep)
    local queue, a = keep(device:queue()), device:empty(4, "u8")
    device:after(keep(queue:run(a.write_later, a, "abcd")))
    local read = keep(a:copy():read_later())
    queue:run(device.mark, device):wait()
    return { type(read.done), read:to_table() }
  end)
end)

scenario("pinning memory", function(device)
  local a = device:from_bytes("abcd", 4, "u8")
  return function() return a:read_into(device:pinned(4)):to_bytes() end
end)

scenario("moving between devices", function(device, opening)
  local a, other = matrix(device), errors.check(cl.open(opening))
  return function() return a:to(other):t():to(device):to_table() end
end, IN_PROCESS)

scenario("sharing handles", function(device)
  local a = matrix(device)
  return scoped(function(keep)
    local guest = keep(errors.check(cl.wrap_queue(device:handles().queue)))
    return guest:wrap(a:handle(), 4):to_table()
  end)
end, IN_PROCESS)

-- ---- Structs

local Pair = cl.struct("Pair", "int a, b;")

scenario("describing structs", function()
  return function()
    local Outer = cl.struct("Outer", "Pair pairs[2]; float3 v; global Outer *next;", Pair)
    return { Outer.source, Outer.fields, Outer { pairs = { Pair { a = 1 }, {} } }:to_table() }
  end
end, IN_PROCESS)

scenario("using host memory", function(device)
  return function()
    local memory = cl.memory(36)
    matrix(device):read_into(cl.memory(memory.pointer, 36))
    return device:from_bytes(cl.memory(memory, 8, 4), 2):to_table()
  end
end)

scenario("passing structs", function(device)
  return function()
    local program = build(device, Pair.source .. [[
      kernel void k(global Pair *all, Pair more) { all[get_global_id(0)].b += more.a; } ]])
    local all = device:structs({ { a = 1 }, { a = 2 } }, Pair):set(2, { b = 5 })
    program:kernel "k"({ global = 2 }, all, Pair { a = 3 })
    return { all:slice(2):to_table(), all:get(1), all:field "b":to_table() }
  end
end)

local Node = cl.struct("Node", "global int *value; global Node *next;")

local function ring(device)
  local first = device:structs(1, Node)
  local second = device:structs({ { value = device:svm(1, "i32"):assign(7), next = first } }, Node)
  return first:set(1, { next = second })
end

scenario("linking structs", function(device)
  return function()
    local value = ring(device):get(1).next:get(1).value:to_table()
    collectgarbage()
    device:finish()
    return value
  end
end, { runtime = "pocl" })

scenario("following pointers in a kernel", function(device)
  local kernel = build(device, Node.source .. [[
    kernel void k(global Node *node) { ++*node->next->value; } ]]):kernel "k"
  return function()
    local first = ring(device)
    kernel({ global = 1 }, first)
    return first:get(1).next:get(1).value:to_table()
  end
end, { runtime = "pocl", slow = true })
