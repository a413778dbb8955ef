-- Ctrl-C. None of these waits would end by itself before the script's own limit.
local faults = require "spec.support.faults"
local portable = require "spec.support.portable"
local shell = require "spec.support.shell"

-- `interrupt(f)` sends SIGINT while f waits. The interpreter handles only one in a script.
local PRELUDE = [[
  local function interrupt(action)
    faults.host.signal(faults.host.pid(), faults.host.SIGINT, 0.5)
    local ok, message = pcall(action)
    faults.host.join()
    assert(not ok and message:find "interrupted", message)
  end
  local device = faults.open { env = {} }
  local array = device:zeros({ 64 }, "i32")
  local endless = assert(device:build(faults.case "kernel_hang")):kernel "k"
  local bytes = ("x"):rep(4096):rep(4096)
]]

local WAITS = {
  finish = "endless(faults.RANGE, array) device:finish()",
  ["a read"] = "endless(faults.RANGE, array) array:to_table()",
  ["an event"] = "endless({ global = { 8 }, event = true }, array):seconds()",
  ["a write"] = 'endless(faults.RANGE, array) device:from_bytes(bytes, { #bytes }, "u8")',
  ["a stream of launches"] = "while true do endless(faults.RANGE, array) end",
  -- Except on LuaJIT, the interpreter raises its own error only in the main thread.
  ["a coroutine"] = [[coroutine.wrap(function()
    endless(faults.RANGE, array)
    local _, message = pcall(device.finish, device)
    if jit and message:find "interrupted!$" then error(message) end
    if not message:find "^switchcl: timeout: .*was interrupted" then os.exit(2) end
  end)()]],
  ["a question"] = "return device.has_svm",
  ["a flood of replies"] = 'faults.run(device, flood)',
}

-- A worker answers questions even while a kernel runs.
local BEFORE = { ["a question"] = 'os.execute("kill -STOP " .. device.worker)' }

-- LuaJIT's hook runs in every coroutine, so nothing is left for the module to do.
local AT_ONCE = [[
  local array = assert(cl.open "oclgrind"):array({ 42 }, "i32")
  local ok, message = pcall(coroutine.wrap(function()
    faults.host.signal(faults.host.pid(), faults.host.SIGINT, 0)
    faults.host.join()
    array:to_table()
  end))
  assert(not ok and message:find "interrupted!$" and array[1] == 42, message)]]

describe("Ctrl-C", function()
  for name, wait in pairs(WAITS) do
    it("interrupts " .. name .. ", and the device works afterwards", function()
      faults.script(PRELUDE .. ([[
        local flood = faults.kernel(device, "lie_flood")
        %s
        interrupt(function() %s end)
        assert(select(2, pcall(array.to_table, array)):find "^switchcl: lost: ")
        faults.check_gemm(device)]]):format(BEFORE[name] or "", wait), faults.env())
    end)
  end

  it("is raised at once if it comes just before a wait, and loses no array", function()
    faults.script(PRELUDE .. [[
      local worker = device.worker
      endless(faults.RANGE, array)
      local ok, message = pcall(faults.host.interrupted, device.finish, device)
      assert(not ok and message:find "interrupted!$", message)
      assert(device.worker == worker)]], faults.env())
  end)

  it("ends the next wait if it comes while a coroutine runs, and then the main thread", function()
    if portable.IS_LUAJIT then return faults.script(AT_ONCE) end
    faults.script(PRELUDE .. [[
      local inside
      local ok, outside = pcall(coroutine.wrap(function()
        endless(faults.RANGE, array)
        faults.host.signal(faults.host.pid(), faults.host.SIGINT, 0)
        faults.host.join()
        inside = select(2, pcall(device.finish, device))
      end))
      assert(inside:find "^switchcl: timeout: .*was interrupted", inside)
      assert(not ok and outside:find "interrupted!$", outside)]], faults.env())
  end)

  it("interrupts the closing of arrays that the worker is too far behind to take", function()
    faults.script(PRELUDE .. [[
      local arrays, target = {}, device:empty(2 * 2 ^ 20, "u8")
      for i = 1, 40000 do
        arrays[i] = device:empty(1, "u8")
        arrays[i]:handle() -- which keeps it out of the pool
      end
      device:finish()
      endless(faults.RANGE, array)
      target:assign(bytes:sub(1, 2 * 2 ^ 20))
      -- The worker starts the kernel only once it has no more commands to take.
      local ticks = faults.process(device.worker).ticks
      faults.eventually(function() return faults.process(device.worker).ticks > ticks + 20 end)
      interrupt(function() for _, each in ipairs(arrays) do each:close() end end)]], faults.env())
  end)

  for _, isolate in ipairs { true, false } do
    it("ends a coroutine's quick calls, once, with isolate = " .. tostring(isolate), function()
      if portable.IS_LUAJIT then return faults.script(AT_ONCE) end
      faults.script(([[
        local array = assert(cl.open { runtime = "oclgrind", isolate = %s }):array({ 42 }, "i32")
        local inside, saved
        local ok, outside = pcall(coroutine.wrap(function()
          faults.host.signal(faults.host.pid(), faults.host.SIGINT, 0)
          faults.host.join()
          inside = select(2, pcall(coroutine.wrap(function()
            for _ = 1, 100 do array:to_table() end
          end)))
          saved = array[1]
        end))
        assert(inside:find "switchcl: timeout: .*was interrupted", inside)
        assert(saved == 42 and not ok and outside:find "interrupted!$", outside)]]):format(isolate))
    end)
  end

  for _, jobs in ipairs { 1, 2 } do
    it("ends a search in a coroutine, and blames no trial, with jobs = " .. jobs, function()
      local journal = shell.folder() .. "/journal.jsonl"
      faults.script(([[
        local options = require("spec.tune.support").options(assert(cl.open "pocl"), {
          source = faults.case "compiler_hang", kernel = "k", params = { WORK = { 1, 2, 3 } },
          timeout = 1000, jobs = %d, journal = %q })
        local inside
        pcall(coroutine.wrap(function()
          faults.host.signal(faults.host.pid(), faults.host.SIGINT, 2)
          inside = select(2, pcall(cl.tune, options))
        end))
        assert(inside:find(jit and "interrupted!$" or "^switchcl: timeout: .*was interrupted"))
      ]]):format(jobs, journal))
      assert.not_matches('"status"', shell.read(journal))
    end)
  end

  it("is not mistaken for a debugger's hook", function()
    faults.script([[
      local device = faults.open { env = {} }
      local dawdle = faults.kernel(device, "dawdle")
      debug.sethook(function() end, "crl", 1)
      assert(faults.run(device, dawdle) == 1)
      assert(coroutine.wrap(faults.run)(device, dawdle) == 1)]], faults.env())
  end)

  it("returns to the prompt of an interactive interpreter, as often as it is pressed", function()
    local interrupt = "faults.host.signal(faults.host.pid(), faults.host.SIGINT, 0.5) "
    local hang = 'faults.run(device, device:build(faults.case "kernel_hang"):kernel "k")'
    local input = shell.write(shell.folder() .. "/input", table.concat({
      'faults = require "spec.support.faults" device = require("switchcl").open "oclgrind"',
      interrupt .. hang,
      interrupt .. "coroutine.wrap(function() " .. hang .. " end)()",
      'faults.check_gemm(device) print("still " .. "here")\n',
    }, "\n"))
    local output, status = shell.run("timeout 300 $SWITCHCL_LUA -i < " .. shell.quote(input))
    assert.equal(0, status)
    assert.matches("interrupted.*interrupted.*still here", output)
  end)

  it("interrupts a build, and loses no array", function()
    faults.script(PRELUDE .. [[
      local pocl = assert(cl.open "pocl")
      local kept = pocl:array({ 5 }, "i32")
      interrupt(function() pocl:build(faults.case "compiler_hang", { timeout = 1000 }) end)
      assert(kept:to_table()[1] == 5)]], faults.env())
  end)

  it("interrupts opening and listing", function()
    local env = faults.env()
    env.OCL_ICD_FILENAMES = faults.UNRELIABLE
    for _, call in ipairs { "cl.open { runtime = faults.UNRELIABLE,", "cl.runtimes {" } do
      faults.script(PRELUDE .. ([[
        interrupt(function() %s timeout = 1000, env = { UNRELIABLE_FAULT = "load-hang" } } end)
        assert(array:to_table()[1] == 0)]]):format(call), env)
    end
  end)
end)
