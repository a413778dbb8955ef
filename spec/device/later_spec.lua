-- Transfers and builds that end later.
local cl = require "switchcl"
local devices = require "spec.support.devices"
local expect = require "spec.support.expect"
local faults = require "spec.support.faults"
local keep = require("spec.support.portable").keep
local profiles = require "spec.support.profiles"
local watched = require "spec.support.watched"

local function poll(pending)
  faults.eventually(function() return pending.done end)
  return pending
end

describe("work that ends later:", function() watched.each(it, "spec.device.later_cases") end)

describe("a later transfer", function()
  devices.each(function(label, get_device)
    it("moves arrays, views and nothing " .. label, function()
      local a, memory = get_device():zeros({ 2, 2 }, "u8"), cl.memory(4)
      a:write_later "abcd"
      local before, flipped = a:read_later(memory), a:t():read_later()
      assert.equal("wxyz", a:t():write_later("wxyz"):wait())
      assert.equal(memory, poll(before):wait())
      assert.same({ "abcd", "acbd", "wyxz" },
        { memory:to_bytes(), flipped:wait():to_bytes(), a:to_bytes() })
      assert.same({ { 97, 99 }, { 98, 100 } }, flipped:to_table())
      local empty = get_device():empty(0)
      assert.same({ true, {} }, { empty:write_later("").done, empty:read_later():to_table() })
    end)
  end)

  it("keeps its result when the device closes, and is done if it had none", function()
    local device, gate = watched.gated {}
    local a = device:ones(1, "i32")
    local early = poll(a:read_later())
    gate.held(a)
    local late = a:read_later()
    device:close()
    assert.same({ { 1 }, true }, { early:to_table(), late.done })
    expect.error("closed", function() late:wait() end)
  end)

  it("is done after a crash, which each wait then raises", function()
    local device, gate = watched.gated {}
    local a = keep(device):zeros(64, "i32")
    local crash = assert(device:build(faults.case "kernel_segfault")):kernel "k"
    gate.held(device:zeros(1, "i32"))
    crash(faults.RANGE, a)
    local first, second = a:read_later(), a:read_later()
    gate.open()
    poll(first)
    for _ = 1, 2 do expect.error("crash", function() first:wait() end, "'k'") end
    expect.error("lost", function() poll(second):to_table() end)
    assert.same({ 1 }, device:ones(1):read_later():to_table())
  end)

  it("that is closed or only polled leaves a crash to the next wait", function()
    for _, meet in ipairs { poll, function(read) read:close() end } do
      local device, gate = watched.gated {}
      local a = keep(device):zeros(64, "i32")
      local crash = assert(device:build(faults.case "kernel_segfault")):kernel "k"
      gate.held(device:zeros(1, "i32"))
      crash(faults.RANGE, a)
      local read = a:read_later()
      gate.open()
      meet(read)
      expect.error("crash", function() device:finish() end, "'k'")
      device:finish()
    end
  end)

  it("that raises its own crash again leaves a later one to the next wait", function()
    local device = keep(assert(cl.open "oclgrind"))
    local function crashed_read()
      local a = device:zeros(64, "i32")
      a:to_table()
      faults.host.signal(device.worker, faults.host.SIGSTOP, 0)
      faults.host.join()
      local read = a:read_later()
      faults.kill(device.worker)
      return poll(read)
    end
    local first = crashed_read()
    expect.error("crash", function() first:wait() end)
    crashed_read()
    expect.error("crash", function() first:wait() end)
    expect.error("crash", function() device:finish() end)
  end)

  it("or a build survives a crash of other work, which the next wait reports", function()
    local device = keep(assert(cl.open "oclgrind"))
    device:zeros(1):to_table()
    faults.kill(device.worker)
    local program = assert(device:build_later "kernel void k(global int *o) { *o = 4; }":wait())
    expect.error("crash", function() device:finish() end)
    assert.equal(4, faults.run(device, program:kernel "k"))
  end)

  it("that nobody asks leaves a crash to the next transfer", function()
    local device = keep(assert(cl.open "oclgrind"))
    local a = device:zeros(1, "u8")
    faults.kill(device.worker)
    expect.error("crash", function() faults.eventually(function() a:write_later "x" end) end)
  end)

  it("is held to the device's timeout while it is only polled", function()
    local device, gate = watched.gated { timeout = 1.5 }
    local a = keep(device):zeros(1, "i32")
    gate.held(a)
    local read = poll(a:read_later())
    expect.error("timeout", function() read:wait() end, "1.5 s", "'held'")
  end)

  it("reports a command that failed only in its event, or leaves that to the next wait", function()
    local device = keep(profiles.open("rdna", { drop = "clEnqueueCopyBuffer" }))
    local a = device:ones(4)
    expect.error("device", function() poll(a:copy():read_later()):wait() end, "clEnqueueCopyBuffer")
    device:finish()
    poll(a:copy():read_later())
    expect.error("device", function() device:finish() end, "clEnqueueCopyBuffer")
    device:finish()
  end)
end)

describe("a build in the background", function()
  local SOURCE = "typedef int whole; kernel void set(global whole *o) { *o = VALUE; }"

  devices.each(function(label, get_device)
    it("gives what a build does " .. label, function()
      local device = get_device()
      local good = device:build_later(SOURCE, { defines = { VALUE = 3 } })
      local bad, missing = device:build_later(SOURCE), device:build_later '#include "nonesuch.h"'
      local a = device:zeros(1, "i32")
      poll(good):wait():close()
      local set = good:wait():kernel "set"
      set({ global = 1 }, a)
      assert.same({ 3, "set(global whole *o)" }, { a:get(1), set.signature })
      for pending, word in pairs { [bad] = "VALUE", [missing] = "nonesuch.h" } do
        local program, message, kind = pending:wait()
        assert.same({ nil, "build" }, { program, kind })
        expect.text(message, word)
      end
    end)
  end, { "rusticl", "oclgrind" })

  it("is held to its timeout while it is only polled, and loses no array", function()
    local device, gate = watched.gated({}, "oclgrind")
    local a = keep(device):array { 5 }
    local _, message, kind = poll(device:build_later(gate.source, { timeout = 0.3 })):wait()
    assert.same({ "timeout", 5 }, { kind, a:get(1) })
    expect.text(message, "0.3 s")
  end)

  it("is stopped when its device closes, as are those that wait their turn", function()
    local device, gate = watched.gated({}, "oclgrind")
    local running = device:build_later(gate.source)
    gate.await_build()
    local waiting = device:build_later(SOURCE)
    device:build_later(SOURCE):close()
    device:close()
    for _, pending in ipairs { running, waiting } do
      assert.is_true(pending.done)
      expect.error("closed", function() pending:wait() end)
    end
  end)
end)
