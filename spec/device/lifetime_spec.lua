local cl = require "switchcl"
local devices = require "spec.support.devices"
local expect = require "spec.support.expect"
local shell = require "spec.support.shell"

local ADD = [[kernel void add(global int *y, global int *x) {
  y[get_global_id(0)] += x[get_global_id(0)];
}]]

local function objects(dev)
  local program = assert(dev:build(ADD))
  local kernel, array = program:kernel "add", dev:zeros(4, "i32")
  return array, program, kernel, kernel({ global = 4, event = true }, array, array)
end

local function expect_closed(array, program, kernel, event)
  for _, use in ipairs {
    function() array:to_table() end,
    function() array:view { shape = 1, strides = 1 } end,
    function() array:copy() end,
    function() array:assign(1) end,
    function() cl.gemm(array, array) end,
    function() program:kernel "add" end,
    function() kernel({ global = 4 }, array, array) end,
    function() event:seconds() end,
  } do
    expect.error("closed", use)
  end
  assert.equal("array (closed)", tostring(array))
  for _, object in ipairs { array, program, kernel, event } do
    object:close()
    object:close()
    expect.text(tostring(object), "closed")
  end
end

devices.each(function(label, device, runtime, isolate)
  local open = ("local dev = assert(cl.open { runtime = %q, isolate = %s })\n"):format(runtime,
    isolate)

  describe("objects " .. label, function()
    it("cannot be used once closed", function()
      local array, program, kernel, event = objects(device())
      local leave_block = load "local _ <close> = ..." or array.close
      leave_block(array)
      expect.error("closed", function() kernel({ global = 4 }, array, array) end, "*y)")
      program:close()
      kernel:close()
      event:close()
      expect_closed(array, program, kernel, event)
    end)

    it("cannot be used once their device is closed", function()
      local dev = assert(cl.open { runtime = runtime, isolate = isolate })
      local array, program, kernel, event = objects(dev)
      dev:close()
      dev:close()
      assert.matches("closed$", tostring(dev))
      expect.error("closed", function() dev:zeros(1) end, dev.name)
      expect.error("closed", function() dev:build(ADD) end)
      expect.error("closed", function() dev:finish() end)
      expect.error("closed", function() device():zeros(1):to(dev) end)
      expect_closed(array, program, kernel, event)
    end)

    it("keep their device alive", function()
      local array, _, kernel = objects(assert(cl.open { runtime = runtime, isolate = isolate }))
      collectgarbage()
      collectgarbage()
      kernel({ global = 4 }, array:assign(3), array)
      assert.same({ 6, 6, 6, 6 }, array:to_table())
    end)

    it("may be closed or dropped while queued work needs them", function()
      local sum, program = objects(device())
      for i = 1, 300 do
        local kernel, x = program:kernel "add", device():empty(4 + i, "i32"):assign(i)
        kernel({ global = 4 }, sum, x)
        if i % 2 == 0 then
          x:close()
          kernel:close()
        end
        if i % 50 == 0 then collectgarbage() end
      end
      program:close()
      assert.same({ 45150, 45150, 45150, 45150 }, sum:to_table())
    end)

    it("do not pile up in a loop that drops them", function()
      -- Of 4 MiB each. Oclgrind is slow to fill them, and its smaller memory sets lower limits.
      local count = ("local count = %d\n"):format(runtime:find "^oclgrind" and 96 or 384)
      local output, status = shell.lua(open .. count .. [[
        local function peak()
          local status = io.open(("/proc/%s/status"):format(dev.worker or "self")):read "*a"
          return math.floor(status:match "VmHWM:%s*(%d+)" / 1024)
        end
        dev:zeros(4, "c128"):to_table()
        local before = peak()
        for i = 1, count do dev:zeros(2 ^ 18 + i % 2, "c128") end
        dev:finish()
        print(peak() - before)]])
      assert.equal(0, status, output)
      assert.is_true(tonumber(output) < 256, output .. " MiB")
    end)

    for _, ending in ipairs { "", "os.exit(0)" } do
      it(("let a script end with work queued, by %q"):format(ending), function()
        -- PoCL compiles again for each group size, on a thread of its own.
        local script = ([[
          local x, add = dev:zeros(24, "i32"), dev:build(%q):kernel "add"
          for group = 2, 4 do add({ global = 24, group = group }, x, x) end
        ]]):format(ADD)
        assert.same({ "", 0 },
          { shell.lua(open .. script .. ending, { POCL_CACHE_DIR = shell.folder() }) })
      end)
    end
  end)
end)
