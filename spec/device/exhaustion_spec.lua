-- Real drivers that run out of room sooner than their device's size says, and room that returns.
local cl = require "switchcl"
local expect = require "spec.support.expect"
local faults = require "spec.support.faults"
local portable = require "spec.support.portable"
local shell = require "spec.support.shell"

local MAKERS = {
  ["large arrays"] = "device:zeros(4000000)",
  ["small arrays"] = "device:zeros(20000)",
  ["tiny arrays"] = "device:zeros(200)",
  ["shared virtual memory"] = 'device:svm(100000, "f32")',
}

-- What the driver's process takes depends on its threads, so the limit is set once it has started.
local SCRIPT = [[
  local expect = require "spec.support.expect"
  pcall(collectgarbage, "generational")
  local device = assert(cl.open { runtime = "pocl", isolate = %s })
  local first = device:array { 42 }
  local unused, kept = faults.kernel(device, "k" .. math.random(2 ^ 30)), {}
  local sums = device:zeros(64, "i32")
  local process = device.worker or faults.host.pid()
  local taken = io.open("/proc/" .. process .. "/status"):read("*a"):match "VmSize:%%s*(%%d+)"
  assert(os.execute(("prlimit --pid %%d --as=%%d"):format(process, (taken + 200000) * 1024)))
  local function make() return %s end
  expect.error("memory", function()
    for i = 1, 1000000 do kept[i] = make() end
  end)
  assert(first[1] == 42)
  unused(faults.RANGE, sums) -- which PoCL compiles only now
  assert(sums[1] == 1)
  local count = #kept
  kept = nil
  for _ = 1, count + 10 do make() end
]]

for _, isolate in ipairs { true, false } do
  describe("PoCL under a limit on memory, with isolate = " .. tostring(isolate), function()
    for name, maker in pairs(MAKERS) do
      it("refuses " .. name .. ", keeps the rest, and works on", function()
        faults.script(SCRIPT:format(isolate, maker))
      end)
    end
  end)
end

describe("Oclgrind's limit on the number of buffers", function()
  it("makes garbage be collected, and else is an error that loses nothing", function()
    -- Without the specs' collector, which would take minutes over so many arrays.
    local output, status = shell.run("$SWITCHCL_LUA -e " .. shell.quote [[
      local device = assert(require("switchcl").open "oclgrind")
      local first, kept = device:array { 42 }, {}
      collectgarbage "stop"
      for i = 1, 140000 do device:empty(1 + math.floor(i / 20000), "u8") end
      local _, message = pcall(function()
        for i = 1, 70000 do kept[i] = device:empty(1, "f64") end
      end)
      print(#kept > 60000, first[1], message)]])
    assert.equal(0, status, output)
    assert.matches(portable.printed "^true\t42.0\tswitchcl: memory: ", output)
  end)
end)

describe("arrays that were lost with their driver", function()
  it("leave their room to new ones, though they are still held", function()
    local device = portable.keep(assert(cl.open "oclgrind"))
    local function most() return device:empty(device.global_memory * 3 / 4, "u8") end
    local lost = most()
    faults.kill(device.worker)
    expect.error("crash", function() device:finish() end)
    local new = most()
    expect.error("memory", most, ("already take %d of"):format(#new))
    expect.error("lost", function() lost:get(1) end)
    assert.equal(7, new:slice(1):assign(7):get())
  end)
end)
