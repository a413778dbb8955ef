local faults = require "spec.support.faults"
local mock = require "spec.support.mock"
local sanitized = require "spec.harden.sanitized"
local shell = require "spec.support.shell"

local function host(name, arguments, env)
  local program = shell.quote(shell.build .. "/tsan/spec/" .. name)
  return sanitized.run("tsan", program .. " " .. arguments, env)
end

describe("under ThreadSanitizer,", function()
  it("threads load drivers at once, and share a device", function()
    assert.equal("54 of 54 right\n", host("many_threads", "false pocl oclgrind oclgrind-rt"))
  end)

  it("threads start workers at once, and share a device", function()
    assert.equal("18 of 18 right\n", host("many_threads", "true oclgrind"))
  end)

  it("threads share a device whose worker is killed, and which is then closed", function()
    assert.equal("0 wrong\n", host("contention", shell.quote(faults.library "oclgrind"),
      { OCL_ICD_VENDORS = mock "listed", SWITCHCL_WELL_KNOWN = 0 }))
  end)

  it("threads wait and are called back on one isolated runtime", function()
    assert.equal("", host("plain_queues", "isolated:pocl callbacks waiting_threads"))
  end)

  it("threads begin and end profiles, while devices work and close", function()
    assert.equal("", host("profiles", "threads"))
  end)

  it("forwarded calls reach their runtimes while the choice changes", function()
    assert.equal(("Oclgrind\n"):rep(3), host("routing", "oclgrind isolated:oclgrind oclgrind-rt"))
  end)

  it("several lua_States compute at once", function()
    local script = [[
      local device = assert(require("switchcl").open { runtime = "oclgrind", isolate = ... == "1" })
      local a = device:array { { 1, 2 }, { 3, 4 } }
      return (a * a:t()):to_table()[2][2] ]]
    assert.equal(("25.0\n"):rep(4), host(shell.STATES, shell.quote(script) .. " 0 0 1 1"))
  end)

  it("a device builds in the background while two of its queues work", function()
    local script = [[
      local device = assert(require("switchcl").open "oclgrind")
      local queue, a, builds = device:queue(), device:zeros(1, "i32"), {}
      for i = 1, 3 do
        builds[i] = device:build_later(("kernel void k(global int *o) { *o += %d; }"):format(i))
      end
      builds[2]:close()
      while not (builds[1].done and builds[3].done) do queue:run(a.read_later, a:copy()):wait() end
      for _, i in ipairs { 1, 3 } do builds[i]:wait():kernel "k"({ global = 1 }, a) end
      print(a:get(1)) ]]
    assert.equal("4\n", sanitized.run("tsan", "lua5.4 -e " .. shell.quote(script)))
  end)

  -- Without a cache, the threads run ahead of the compilers.
  it("threads with a queue each share an array, compilers, builds and a profile", function()
    assert.equal("6060 after 18 launches\n",
      host("crowded_queues", "pocl", { SWITCHCL_CACHE_MB = 0, SWITCHCL_COMPILERS = 2 }))
  end)

  it("the tuner compiles in several threads", function()
    local script = [[
      local cl = require "switchcl"
      print(#cl.tune { device = cl.open "oclgrind", jobs = 3, params = { N = { 1, 2, 3 } },
        source = "kernel void k() {}", kernel = "k", launch = { global = 1 }, args = {} }.trials) ]]
    assert.equal("3\n", sanitized.run("tsan", "lua5.4 -e " .. shell.quote(script)))
  end)

  if sanitized.THOROUGH then
    for _, name in ipairs { "loader/discover", "embed/portable", "embed/share", "isolate/listing",
      "isolate/recovery", "isolate/transfer" } do
      sanitized.spec(it, "tsan", "spec/" .. name .. "_spec.lua")
    end
  end
end)
